#!/usr/bin/env bash
# Takes the two WikiEvents models that recipes/train.sh left in runs/ on to the bundled ones, in runs/everyday.
#   bash recipes/everyday/train.sh NEWS_FOLDER WIKIEVENTS_FOLDER
set -euo pipefail
runs=runs/everyday
data=$runs/data

stage() {
  local name=$1 from=$2 train=$3 storage=$4
  npx docevents train --from "$from" --train "$data/$train.jsonl" --dev "$data/dev.jsonl" --out "$runs/$name" \
    --schema schemas/wikievents.json --settings "recipes/everyday/$name.json" --storage "$storage"
}

npx tsx recipes/everyday/join.ts "$1" "$2" $data
stage teacher runs/news-base-links both-train adapters
stage teacher-linked $runs/teacher both-train adapters
npx tsx recipes/everyday/mix.ts "$2/train.jsonl" $data/train.jsonl >$data/mix.jsonl
stage news-base $runs/teacher-linked mix adapters

npx tsx recipes/everyday/unlabelled.ts "$1" $data >$data/unlabelled.jsonl
npx docevents extract $data/unlabelled.jsonl --model $runs/teacher --out $data/taught.jsonl
cat $data/both-train.jsonl $data/taught.jsonl >$data/all.jsonl

stage student runs/news-fp32 both-train fp32
stage distilled $runs/student all fp32
stage linked $runs/distilled both-train fp32
stage news $runs/linked both-train int8

#!/usr/bin/env bash
# Trains news-generative into runs/everyday: on all of the data, then on WikiEvents and a fifth of the everyday labels.
#   bash recipes/everyday/generative.sh NEWS_FOLDER WIKIEVENTS_FOLDER
set -euo pipefail
runs=runs/everyday
data=$runs/data
wikievents=$2

stage() {
  npx docevents train --train "$data/$2.jsonl" --dev "$wikievents/dev.jsonl" --out "$runs/$1" \
    --schema schemas/wikievents.json --settings "recipes/everyday/$1.json" --storage adapters "${@:3}"
}

npx tsx recipes/everyday/join.ts "$1" "$wikievents" $data
{
  npx docevents convert "$wikievents/train.jsonl" --format jsonl
  awk 'NR % 5 == 0' $data/train.jsonl
} >$data/mostly-wikievents.jsonl

stage writer both-train
stage news-generative mostly-wikievents --from $runs/writer

#!/usr/bin/env bash
# Trains one of the WikiEvents models, stage by stage, into runs/.
#   bash recipes/train.sh news|news-base WIKIEVENTS_FOLDER
set -euo pipefail
name=$1
data=$2

stage() {
  npx docevents train --train "$data/train.jsonl" --dev "$data/dev.jsonl" --schema schemas/wikievents.json \
    --settings "recipes/$name/$1.json" --out "runs/$name-$1" --storage adapters "${@:2}"
}

stage mentions
stage links --from "runs/$name-mentions"
if [ "$name" = news ]; then
  stage all --from runs/news-links
  npx tsx recipes/average.ts runs/news runs/news-all runs/news-links
fi

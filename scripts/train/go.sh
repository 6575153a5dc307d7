#!/usr/bin/env bash
# Trains one more generation of Go's network, from the embedded weights, in a folder of your choice.
# It leaves new.bin there, and plays it against the embedded weights. Run it again to resume.
# GAMES is a folder of SGF files. Those of the folder EXCEPT, if one is given, are not learned from.
set -euo pipefail

usage='usage: scripts/train/go.sh FOLDER GAMES SEED [EXCEPT]'
trainer=${TRAINER:-target/release/outflank-train}
embedded=crates/engines/src/go/network.bin
folder=${1:?$usage}
games=${2:?$usage}
seed=${3:?$usage}

[[ -e $folder/records.done ]] || "$trainer" go records "$games" --out "$folder" ${4:+--except "$4"}
touch "$folder/records.done"

"$trainer" go fit records:19=0.55 records:9=0.015 selfplay:19:0=0.22 selfplay:13:0=0.02 \
  selfplay:9:24=0.17 selfplay:7:24=0.0125 selfplay:11:24=0.0125 \
  --records "$folder" --from $embedded --out "$folder/new.bin" \
  --steps "${STEPS:-50000}" --rate 0.0012 --seed "$seed" --checkpoint "$folder/fit.checkpoint"
for size in 9 19; do
  "$trainer" go duel "$folder/new.bin" --size $size --rounds 50
done

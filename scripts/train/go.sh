#!/usr/bin/env bash
# Trains one more generation of Go's two networks, from the embedded weights, in a folder of your choice.
# It leaves small.bin and large.bin there, and plays them against the embedded weights. Run it again to resume.
# GAMES is a folder of SGF files. Those of the folder EXCEPT, if one is given, are not learned from.
set -euo pipefail

usage='usage: scripts/train/go.sh FOLDER GAMES SEED [EXCEPT]'
trainer=${TRAINER:-target/release/outflank-train}
folder=${1:?$usage}
games=${2:?$usage}
seed=${3:?$usage}

# train NETWORK SIZE RATE STEPS SOURCE...: fits one network, and then plays its match on that size of board.
train() {
  "$trainer" go fit "${@:5}" --records "$folder" --from "crates/engines/src/go/$1.bin" --out "$folder/$1.bin" \
    --steps "${STEPS:-$4}" --rate "$3" --seed "$seed" --checkpoint "$folder/$1.checkpoint"
  "$trainer" go duel "$folder/$1.bin" --size "$2" --rounds 100
}

[[ -e $folder/records.done ]] || "$trainer" go records "$games" --out "$folder" ${4:+--except "$4"}
touch "$folder/records.done"

train small 9 0.0016 24000 selfplay:9:24=0.91 records:9=0.005 selfplay:7:24=0.03 selfplay:8:24=0.015 \
  selfplay:10:24=0.025 selfplay:6:24=0.01 selfplay:5:24=0.005
train large 19 0.0009 44000 records:19=0.42 continued:19:24=0.33 selfplay:11:24=0.13 selfplay:9:24=0.07 \
  selfplay:13:24=0.05

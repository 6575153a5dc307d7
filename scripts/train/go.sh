#!/usr/bin/env bash
# Trains one more generation of Go's network, from the embedded weights, in a folder of your choice.
# It leaves new.bin there, and plays it against the embedded weights. Run it again to resume.
# GAMES is a folder of SGF files.
set -euo pipefail

usage='usage: scripts/train/go.sh FOLDER GAMES SEED'
trainer=${TRAINER:-target/release/outflank-train}
embedded=crates/engines/src/go/network.bin
folder=${1:?$usage}
games=${2:?$usage}
seed=${3:?$usage}

# once NAME ARGUMENT...: runs a command of the trainer, unless an earlier run finished it.
once() {
  [[ -e $folder/$1.done ]] || "$trainer" go "${@:2}" --out "$folder" --seed "$seed"
  touch "$folder/$1.done"
}

once records records "$games" --one-in 3
once 9 selfplay --weights $embedded --size 9 --games 7000 --searched 0.1 --kept 0.3
once 13 selfplay --weights $embedded --size 13 --games 800 --searched 0.03 --kept 0.2
once 19 selfplay --weights $embedded --size 19 --games 1500 --searched 0 --kept 0.12

own=$folder/selfplay-$seed
"$trainer" go fit \
  "$folder/records-19.samples=0.92" "$own-9.samples=0.04" "$own-19.samples=0.033" "$own-13.samples=0.007" \
  --held-back "$folder/held-back-19.samples" --from $embedded --out "$folder/new.bin" \
  --steps 100000 --rate 0.0015 --seed "$seed" --checkpoint "$folder/fit.checkpoint"
for size in 9 19; do
  "$trainer" go duel "$folder/new.bin" $embedded --size $size --rounds 50
done

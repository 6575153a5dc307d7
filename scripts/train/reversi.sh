#!/usr/bin/env bash
# Trains one more generation of Reversi's network, from the embedded weights, in a folder of your choice.
# It leaves new.bin there, and plays it against the embedded weights. Run it again to resume.
# Give each generation another SEED, or it repeats the last one's random openings.
set -euo pipefail

usage='usage: scripts/train/reversi.sh FOLDER SEED'
trainer=$(realpath "${TRAINER:-target/release/outflank-train}")
embedded=$(realpath crates/engines/src/reversi/data/weights.bin)
seed=${2:?$usage}
mkdir -p "${1:?$usage}"
cd "$1"

# play FOLDER SEED BATCHES GAMES DEPTH SOLVE: plays games whose labels are exact from SOLVE empty squares.
play() {
  "$trainer" reversi selfplay --weights "$embedded" --out "$1" --seed "$2" \
    --batches "$3" --games "$4" --depth "$5" --solve "$6"
}

# Most of the error is noise in rare patterns, so many quick games are worth more than a few deep ones.
play held-out "${seed}00" 2 5000 5 14
play 14 "$seed" 130 5000 4 14
play 16 "${seed}16" 6 5000 5 16
play 18 "${seed}18" 2 5000 6 18
play 20 "${seed}20" 1 2000 6 20
play 22 "${seed}22" 1 400 6 22

[[ -e new.bin ]] || "$trainer" reversi fit 14 16 18 20 22 --from "$embedded" --held-out held-out \
  --rate 0.0006 --epochs 1 --checkpoint fit.checkpoint --out new.bin
"$trainer" reversi duel new.bin "$embedded" --rounds 5000 --nodes 8000 --sprt 10

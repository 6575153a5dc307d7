#!/usr/bin/env bash
# Trains Reversi's evaluation from nothing, in a folder of your choice, and leaves it in 22.bin there.
# It takes about an hour on one core, and 2 GB of disk and of memory. Run it again to resume.
set -euo pipefail

trainer=$(realpath "${TRAINER:-target/release/outflank-train}")
mkdir -p "${1:?usage: scripts/train/reversi.sh FOLDER}"
cd "$1"

# play GENERATION WEIGHTS BATCHES DEPTH SOLVE: a batch is 5,000 games.
play() { "$trainer" reversi selfplay --out "$1" --seed "$1" --weights "$2.bin" --batches "$3" --depth "$4" --solve "$5"; }
# fit WEIGHTS ARGUMENT...
fit() { [[ -e $1.bin ]] || "$trainer" reversi fit --out "$1.bin" "${@:2}"; }

# Each early generation carries what is known of the endgame some plies further back.
fit 0
play 1 0 6 1 10
fit 1 1
play 2 1 16 2 10
fit 2 2
play 3 2 24 3 12
fit 3 3
play 4 3 50 4 12
fit 4 3 4
play 5 4 28 4 14
fit 5 5 --epochs 3
play 6 5 12 4 14
fit 6 6 --from 5.bin --epochs 2 --rate 0.001
for generation in {7..14}; do
  play "$generation" $((generation - 1)) 4 4 14
  fit "$generation" "$generation" --from $((generation - 1)).bin --epochs 2 --rate 0.0007
done

# From here the error is noise in rare patterns, so many quick games are worth more than a few deep ones.
fit 20 {6..13} --epochs 3 --rate 0.002
play 21 20 100 3 12
fit 21 {8..14} 21 --epochs 3 --rate 0.002
play 22 21 120 3 12
fit 22 {8..14} 21 22 --epochs 3 --rate 0.002

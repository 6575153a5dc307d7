#!/usr/bin/env bash
# Checks that the rules need no other crate of the workspace, and that the trainer needs no HTTP stack.
# It also checks that `cargo run` at the root means the service, since the workspace has two binaries.
set -euo pipefail
cd "$(dirname "$0")/../.."

# forbid PACKAGE PATTERN: fails if building the package builds another crate whose whole name fits the pattern.
forbid() {
  local tree found
  tree=$(cargo tree --locked --package "$1" --all-features --edges no-dev --prefix none)
  # The first line is the package itself.
  found=$(awk -v pattern="^($2)\$" 'NR > 1 && $1 ~ pattern { print $1 }' <<<"$tree" | sort --unique | xargs)
  if [[ $found ]]; then
    echo "$1 must not depend on: $found. To see why it does, run: cargo tree -p $1 --all-features --invert NAME" >&2
    return 1
  fi
}

forbid outflank-rules 'outflank|outflank-.*'
forbid outflank-train 'actix-web|reqwest|tokio'

if [[ $(cargo metadata --locked --no-deps --format-version 1) != *'"default_run":"outflank"'* ]]; then
  echo 'The root package must have default-run = "outflank".' >&2
  exit 1
fi

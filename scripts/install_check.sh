#!/usr/bin/env bash
# Installs Outflank outside the checkout, from `cargo package` and from Git, and tries each binary.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
away=$(mktemp -d)
trap 'rm -rf "$away"' EXIT
unset RUSTFLAGS
# One build folder, so that the dependencies are compiled once.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$away/target}

cargo package --manifest-path "$root/Cargo.toml" --locked --no-verify --target-dir "$away"
cd "$away"
du -h package/outflank-*.crate
mkdir crate
tar --extract --file package/outflank-*.crate --directory crate --strip-components 1
cargo install --locked --root from-crate --path crate
cargo install --locked --root from-git --git "file://$root" outflank
for source in from-crate from-git; do
  echo "$source:"
  "$root/scripts/smoke.sh" "$away/$source/bin/outflank"
done

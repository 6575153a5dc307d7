#!/usr/bin/env bash
# Installs Outflank outside the checkout, from `cargo package` and from Git, and tries each binary.
set -euo pipefail

# shellcheck source=scripts/common/service.sh
source "$(dirname "$0")/../common/service.sh"
unset RUSTFLAGS
# One build folder, so that the dependencies are compiled once.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$scratch/target}

cargo package --manifest-path "$root/Cargo.toml" --locked --no-verify --target-dir "$scratch"
cd "$scratch"
du -h package/outflank-*.crate
mkdir crate
tar --extract --file package/outflank-*.crate --directory crate --strip-components 1

cargo install --locked --root from-crate --path crate
cargo install --locked --root from-git --git "file://$root" outflank

for source in from-crate from-git; do
  echo "$source:"
  "$root/scripts/checks/smoke.sh" "$scratch/$source/bin/outflank"
done

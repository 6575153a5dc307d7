#!/usr/bin/env bash
# Installs Outflank outside the checkout, from the packaged crates and from Git, and tries each binary.
# Commit first: Cargo refuses to package uncommitted changes, and the second install clones the last commit.
set -euo pipefail

# shellcheck source=scripts/common/service.sh
source "$(dirname "$0")/../common/service.sh"
unset RUSTFLAGS
# Both installs share one build folder, so that the dependencies are compiled once.
CARGO_TARGET_DIR=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-$scratch/target}")
export CARGO_TARGET_DIR
# This is the limit of crates.io.
max_crate_bytes=10000000

cargo package --manifest-path "$root/Cargo.toml" --workspace --locked --no-verify --target-dir "$scratch"
cd "$scratch"

for archive in package/*.crate; do
  # An archive is named NAME-VERSION.crate.
  name=$(basename "${archive%%-[0-9]*}")
  bytes=$(stat --format %s "$archive")
  echo "$name packs to $bytes bytes"
  if ((bytes >= max_crate_bytes)); then
    echo "$name must pack to under $max_crate_bytes bytes" >&2
    exit 1
  fi
  mkdir -p "crates/$name"
  tar --extract --file "$archive" --directory "crates/$name" --strip-components 1
done

# The crates are not published, so the unpacked ones stand in for the registry's.
printf '\n[patch.crates-io]\n' >>crates/outflank/Cargo.toml
for folder in crates/outflank-*; do
  name=$(basename "$folder")
  if grep --quiet --line-regexp "name = \"$name\"" crates/outflank/Cargo.lock; then
    echo "$name = { path = \"../$name\" }" >>crates/outflank/Cargo.toml
  fi
done
# This records the patches in the packaged lock file, and leaves every other version as it is.
cargo update --manifest-path crates/outflank/Cargo.toml --workspace

cargo install --locked --root from-crates --path crates/outflank
cargo install --locked --root from-git --git "file://$root" outflank

for source in from-crates from-git; do
  echo "$source:"
  "$root/scripts/checks/smoke.sh" "$scratch/$source/bin/outflank"
done

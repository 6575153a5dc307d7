#!/usr/bin/env bash
# Checks what can be checked of the other platforms from x86-64 Linux.
#   arm:       runs the kernels' tests under emulation, and compares the engines' searches with this machine's.
#   arm-brief: does the same without the engines' own tests of their kernels, which take a second build of them.
#   windows:   type-checks the whole program for that system, as `macos` does for its own.
#   workflows: lints the workflows that build on each of them.
# It needs micromamba, with which it installs from conda-forge what rustup does not give it.
set -euo pipefail

# shellcheck source=scripts/common/service.sh
source "$(dirname "$0")/../common/service.sh"
cd "$root"
tools=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}/platforms")

# from_conda FOLDER PACKAGE...: installs packages in a folder of their own, unless it is there.
from_conda() {
  [[ -d $1/conda-meta ]] || micromamba create --yes --quiet --override-channels --channel conda-forge --no-deps --prefix "$@"
}

# arm [FLAG...]: the flags name more packages to test.
arm() {
  local target=aarch64-unknown-linux-gnu
  need aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu
  need /usr/aarch64-linux-gnu/lib/crt1.o libc6-dev-arm64-cross
  need qemu-aarch64 qemu-user

  # This is the oldest Rust that the engine crates promise, and conda-forge has it with this target.
  from_conda "$tools/rust" {rust,rust-std-x86_64-unknown-linux-gnu,rust-std-$target}=1.94 libzlib libgcc
  local cross=(env "RUSTC=$tools/rust/bin/rustc" "CARGO_TARGET_DIR=$tools/build"
    CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc cargo)
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64 QEMU_LD_PREFIX=/usr/aarch64-linux-gnu

  local flags=(--quiet --locked --target "$target")
  # The tests that search are left out, since emulation makes them take minutes. The searches below stand for them.
  QEMU_CPU=neoverse-n1 "${cross[@]}" test "${flags[@]}" "$@" -p outflank-compute --lib -- instruction_set layers every_kernel \
    --skip deeper_endings --skip fixed_effort --skip perft
  cargo run --quiet --locked --example searches >"$scratch/here"
  # The first of these processors has the dot product, and the second does not.
  for processor in neoverse-n1 cortex-a72; do
    QEMU_CPU=$processor "${cross[@]}" run "${flags[@]}" -p outflank-engines --example searches | diff "$scratch/here" -
  done
  echo "ok    ARM makes the same $(wc --lines <"$scratch/here") searches"
}

# type_check TARGET: lints the whole program for a target.
type_check() {
  local target=$1 version
  version=$(rustc --version | cut --delimiter ' ' --fields 2)
  # Nothing is linked, so the two libraries of C are taken as built.
  local settings=(--config="target.$target."{mimalloc,ring_core_0_17_14_}".rustc-link-lib=[]")
  if ! rustup target add "$target" 2>/dev/null; then
    from_conda "$tools/$target-$version" "rust-std-$target=$version"
    settings+=(--config "target.$target.rustflags=['--sysroot', '$tools/$target-$version']")
  fi
  cargo clippy --quiet --locked --target "$target" "${settings[@]}" -p outflank -- --deny warnings
  echo "ok    it type-checks for $target"
}

workflows() {
  PATH=$PATH:$tools/actionlint/bin
  command -v actionlint >/dev/null || from_conda "$tools/actionlint" actionlint
  actionlint
}

case ${1:-} in
  arm) arm -p outflank-engines ;;
  arm-brief) arm ;;
  workflows) workflows ;;
  windows) type_check x86_64-pc-windows-msvc ;;
  macos) type_check aarch64-apple-darwin ;;
  *) echo "usage: scripts/checks/platforms.sh arm|arm-brief|windows|macos|workflows" >&2 && exit 2 ;;
esac

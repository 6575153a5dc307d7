#!/usr/bin/env bash
# Holds the starters in Java, C, C++, Rust and Go to their languages' linters and strictest usual warnings.
set -euo pipefail

# shellcheck source=scripts/common/service.sh
source "$(dirname "$0")/../common/service.sh"
cd "$root/crates/arena/starters"

need javac default-jdk-headless
javac -Xlint:all -Werror --release 11 -d "$scratch" Bot.java

need gcc gcc
need g++ g++
warnings=(-O2 -Wall -Wextra -Wpedantic -Wshadow -Werror)
gcc -std=c11 "${warnings[@]}" -c -o "$scratch/c.o" bot.c
g++ -std=c++17 "${warnings[@]}" -c -o "$scratch/cpp.o" bot.cpp

rustfmt --version >/dev/null 2>&1 || rustup component add rustfmt
clippy-driver --version >/dev/null 2>&1 || rustup component add clippy
rustfmt --check --edition 2021 bot.rs
clippy-driver --edition 2021 --deny warnings --emit metadata --out-dir "$scratch" bot.rs

need go golang-go
gofmt -d bot.go | diff /dev/null -
go vet bot.go

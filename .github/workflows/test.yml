name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  all-checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: {python-version: "3.11"}
      - uses: actions/setup-node@v5
        with: {node-version: "20"}
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup default 1.95
      # The runner comes with these browsers, under other names than Debian's.
      - run: .ci/run
        env: {CHROMIUM: google-chrome, FIREFOX_COMMAND: firefox}

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: {python-version: "3.11"}
      - run: rustup default 1.95
      # The tests of the sandbox, and many of those that start programs, need Linux.
      - run: cargo test --locked -p outflank-compute -p outflank-rules -p outflank-engines -p outflank-pictures
      - run: cargo build --locked -p outflank
      - run: python -m scripts.checks.installed target/debug/outflank

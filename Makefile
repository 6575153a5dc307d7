# Each check runs alone, and installs the tools that it needs. `make help` lists them, and .ci/run runs them all.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help

TARGET_DIR := $(abspath $(or $(CARGO_TARGET_DIR),target))
TOOLS := $(TARGET_DIR)/tools
STARTERS := crates/arena/starters
export PATH := $(TOOLS)/bin:$(PATH)

# The checks of a running service use the debug build, unless OUTFLANK names another binary.
ifndef OUTFLANK
OUTFLANK := $(TARGET_DIR)/debug/outflank
BINARY := build
endif
override OUTFLANK := $(abspath $(OUTFLANK))
export OUTFLANK

.PHONY: help build test format lint lint-rust lint-scripts lint-starters links browser clients examples exports records arm arm-brief windows macos wheel install-check

help: ## List the tasks
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-14s %s\n", $$1, $$2 }' Makefile

build: ## Build the service and the starter bot, in the dev profile
	cargo build --locked -p outflank --bin outflank --example bot

test: ## Run every crate's tests
	cargo test --locked

format: $(TOOLS)/linters ## Format the Rust and Python code
	cargo fmt --all
	rustfmt --edition 2024 fuzz/parsers.rs tests/clients/with_rust.rs
	rustfmt --edition 2021 $(STARTERS)/bot.rs
	ruff format scripts examples tests $(STARTERS)

lint: lint-scripts lint-starters lint-rust ## Run all of the next three

lint-rust: ## Check the Rust code's format, lints and docs, and which crates depend on which
	@cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
	@cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
	cargo fmt --all --check
	rustfmt --check --edition 2024 fuzz/parsers.rs tests/clients/with_rust.rs
	scripts/checks/dependencies.sh
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	cargo check --locked -p outflank --no-default-features
	RUSTDOCFLAGS='--deny warnings' cargo doc --locked --no-deps -p outflank-rules
	RUSTDOCFLAGS='--deny warnings' cargo doc --locked --no-deps -p outflank --lib --no-default-features

lint-scripts: $(TOOLS)/linters ## Check the shell and Python scripts, and the workflows
	@source scripts/common/service.sh && need shellcheck shellcheck
	shellcheck --external-sources .ci/{run,browser,clients,examples} fuzz/run scripts/*/*.sh
	scripts/checks/platforms.sh workflows
	ruff check .
	ruff format --check scripts examples tests $(STARTERS)
	mypy
	mypy $(STARTERS)/bot.py

lint-starters: ## Check the compiled starters of `outflank new`; lint-scripts and browser check the other two
	scripts/checks/starters.sh

links: $(TOOLS)/linters ## Check the relative links and anchors of every Markdown file, offline
	lychee --offline --include-fragments --no-progress --extensions md .

browser: $(BINARY) ## Lint the web page, and drive it in Chromium and Firefox
	.ci/browser

clients: $(BINARY) $(TOOLS)/clients ## Generate clients from the spec and use them, then run Schemathesis
	.ci/clients

examples: $(BINARY) ## Have the starter bots play each other
	.ci/examples

exports: $(BINARY) $(TOOLS)/readers ## Have GNU Backgammon, sgfmill and pydraughts read the exports
	@source scripts/common/service.sh && need /usr/games/gnubg gnubg
	$(TOOLS)/bin/python -m scripts.checks.exports

records: $(BINARY) ## Replay the public game files in the folder RECORDS
	python3 -m scripts.checks.records $(or $(RECORDS),$(error Name a folder: make records RECORDS=FOLDER))

arm: ## Run the kernels' tests and the engines' searches for ARM, under emulation
	scripts/checks/platforms.sh arm

arm-brief: ## The same without the engines' own tests, as CI runs it to keep within its time
	scripts/checks/platforms.sh arm-brief

windows: ## Type-check the program for Windows; CI leaves this out, to keep within its time
	scripts/checks/platforms.sh windows

macos: ## Type-check the program for macOS; CI leaves this out, to keep within its time
	scripts/checks/platforms.sh macos

wheel: ## Build the wheel, and try it where there is no Rust; CI leaves this out
	scripts/checks/wheel.sh

install-check: ## Install from the packaged crates and from Git, and try each binary; CI leaves this out
	scripts/checks/install.sh

# The Python tools share a virtual environment. An empty file in it marks each list as installed.
$(TOOLS)/linters: .ci/requirements.txt
$(TOOLS)/clients: tests/clients/requirements.txt
$(TOOLS)/readers: scripts/checks/exports-requirements.txt
$(TOOLS)/linters $(TOOLS)/clients $(TOOLS)/readers: | $(TOOLS)/bin/pip
	$(TOOLS)/bin/pip install --quiet --requirement $^
	@touch $@

$(TOOLS)/bin/pip:
	python3 -m venv $(TOOLS)

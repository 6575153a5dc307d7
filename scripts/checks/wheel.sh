#!/usr/bin/env bash
# Builds the wheel, installs it in an empty virtual environment, and tries its command with no Rust on PATH.
set -euo pipefail

# shellcheck source=scripts/common/service.sh
source "$(dirname "$0")/../common/service.sh"
cd "$root"

python3 -m pip wheel --quiet --no-deps --wheel-dir "$scratch/wheels" .
python3 -m venv "$scratch/environment"
"$scratch/environment/bin/pip" install --quiet --no-index "$scratch"/wheels/*.whl
ls -l "$scratch/wheels"

PATH=$scratch/environment/bin:/usr/bin:/bin
if command -v cargo rustc; then
  echo "Rust is installed with the system, so this check cannot hide it" >&2
  exit 1
fi
python3 -m scripts.checks.installed outflank

# shellcheck shell=bash
# Sourced by the checks that need a running service. It gives them a scratch folder, and stops
# whatever they started when they exit.

scratch=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT

# start_service VARIABLE BINARY [FLAG...]: serves on a free loopback port, and exports its URL.
start_service() {
  local variable=$1 binary=$2 port
  shift 2
  port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(`${s.address().port}`); s.close(); })')
  "$binary" serve --bind "127.0.0.1:$port" "$@" >"$scratch/$port.log" 2>&1 &
  started+=($!)
  if ! curl --silent --fail --noproxy '*' --retry 30 --retry-delay 1 --retry-connrefused \
    --output /dev/null "http://127.0.0.1:$port/healthz"; then
    cat "$scratch/$port.log" >&2
    return 1
  fi
  export "$variable=http://127.0.0.1:$port"
}

# need COMMAND PACKAGE: installs the Debian package unless the command is there.
need() {
  command -v "$1" >/dev/null && return
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$2" >/dev/null
}

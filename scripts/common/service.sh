# shellcheck shell=bash
# The shell checks source this file. It gives them the checkout's root, the binary and a scratch folder, and
# stops whatever they started when they exit.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
OUTFLANK=$(realpath --canonicalize-missing "${OUTFLANK:-$root/target/release/outflank}")
export OUTFLANK

scratch=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf --one-file-system "$scratch"' EXIT

free_port() {
  python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# start_server PORT COMMAND...: runs the command, and waits until the port answers.
start_server() {
  local port=$1
  "${@:2}" >"$scratch/$port.log" 2>&1 &
  started+=($!)
  if ! curl --silent --noproxy '*' --max-time 10 --retry 30 --retry-delay 1 --retry-connrefused \
    --output /dev/null "http://127.0.0.1:$port/healthz"; then
    cat "$scratch/$port.log" >&2
    return 1
  fi
}

# start_service VARIABLE COMMAND...: runs an `outflank serve` command on a free port, and exports its URL.
start_service() {
  local port
  port=$(free_port)
  start_server "$port" "${@:2}" --bind "127.0.0.1:$port"
  export "$1=http://127.0.0.1:$port"
}

# need COMMAND PACKAGE: installs the Debian package unless the command, or a file with that path, is there.
need() {
  command -v "$1" >/dev/null || [[ $1 == /* && -e $1 ]] && return
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  # Checks may run side by side, and apt-get refuses to.
  as_root+=(flock /var/lib/apt)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$2" >/dev/null
}

#!/usr/bin/env bash
# Builds the Dockerfile with buildah and tries the image, with no container engine or registry.
# Both base images are a Debian made by debootstrap; the host's Rust toolchain is mounted in.
# Run it as root. An argument names a Debian mirror to use in place of debootstrap's own.
set -euo pipefail

# shellcheck source=scripts/common/service.sh
source "$(dirname "$0")/../common/service.sh"
buildah=(buildah --root "$scratch/images" --runroot "$scratch/run" --storage-driver vfs)
export BUILDAH_ISOLATION=chroot

# base_image NAME [CONFIG...]: makes an image of the Debian folder.
base_image() {
  local container
  container=$("${buildah[@]}" from scratch)
  "${buildah[@]}" copy --quiet "$container" "$scratch/debian" /
  "${buildah[@]}" config "${@:2}" "$container"
  "${buildah[@]}" commit --quiet --rm "$container" "$1"
}

debootstrap --variant=minbase --include=gcc,libc6-dev bookworm "$scratch/debian" "$@" >/dev/null
base_image debian-base --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin
base_image rust-base --env PATH=/toolchain/bin:/usr/bin --env CARGO_HOME=/cargo

# The build needs no network.
mkdir "$scratch/cargo"
cargo vendor --quiet --locked --manifest-path "$root/Cargo.toml" --respect-source-config "$scratch/cargo/vendor"
printf '[source.crates-io]\nreplace-with = "vendor"\n[source.vendor]\ndirectory = "/cargo/vendor"\n' \
  >"$scratch/cargo/config.toml"

# build FLAG...: builds the Dockerfile. The two variants share the layer that compiles Outflank.
build() {
  "${buildah[@]}" build --pull-never --layers "$@" \
    --build-arg BUILD_IMAGE=localhost/rust-base --build-arg RUN_IMAGE=localhost/debian-base \
    --volume "$(rustc --print sysroot):/toolchain:ro" --volume "$scratch/cargo:/cargo" "$root"
}
build --tag outflank

container=$("${buildah[@]}" from --pull-never outflank)
user=$("${buildah[@]}" run "$container" -- id -u)
echo "the image runs as user $user"
((user != 0))
"$root/scripts/checks/smoke.sh" "${buildah[@]}" run "$container" -- outflank

# On the image's own address, the routes that call bots need the token that the server prints.
port=$(free_port)
start_server "$port" "${buildah[@]}" run "$container" -- outflank serve --bind "0.0.0.0:$port"
token=$(sed -n 's/.*token: //p' "$scratch/$port.log")
# ask TOKEN: prints the status of a request that bears it.
ask() {
  curl --silent --noproxy '*' --max-time 60 --output /dev/null --write-out '%{http_code}' --oauth2-bearer "$1" \
    --header 'Content-Type: application/json' --data '{"bot": {"level": 0}}' "http://127.0.0.1:$port/v1/reversi/ask"
}
[[ $(ask wrong) == 401 && $(ask "$token") == 200 ]]
echo "the image needs its token"

# In the league's variant, the starter of each language is built and plays, confined.
build --target league --tag outflank-league
container=$("${buildah[@]}" from --pull-never outflank-league)
install -d -m 777 "$scratch/class"
in_league() { "${buildah[@]}" run --volume "$scratch/class:/class" "$container" -- outflank "$@"; }
languages=(python javascript java c cpp rust go)
for language in "${languages[@]}"; do
  in_league new "$language" "submissions/$language" >/dev/null
done
in_league league submissions --out league --time-ms 10000
(($(grep -c ',ok,' "$scratch/class/league/grades.csv") == ${#languages[@]}))
echo "the league's image plays every language"

#!/usr/bin/env bash
# Runs a command that is Outflank, such as an installed binary, as a server on loopback. It must
# serve its page and a move, and referee a game. The script prints the engine's speed.
set -euo pipefail

# shellcheck source=scripts/common/service.sh
source "$(dirname "$0")/../common/service.sh"
(($#)) || set -- "$OUTFLANK"

# It runs away from the checkout, so that the binary can rely on nothing in it.
cd "$scratch"
start_service URL "$@" serve --allow-bots loopback --search-threads 1

# fetch PATH [CURL_OPTION...]: prints the reply, and fails on an error status.
fetch() { curl --silent --fail-with-body --noproxy '*' --max-time 120 "$URL$1" "${@:2}"; }
# post PATH JSON: does the same with a JSON body.
post() { fetch "$1" --header 'Content-Type: application/json' --data "$2"; }

fetch /assets/main.js --output /dev/null

midgame='{"transcript": "f5d6c3d3c4f4f6f3e6e7d7g6", "level": 10, "book": false}'
post /v1/reversi/move "$midgame" | grep -oE '"(nodes|elapsed_ms)":[0-9.]+' | xargs

# Level 0 has no chance in it, so its game against itself has one score.
bot="{\"url\": \"$URL/bot/reversi?level=0\"}"
post /v1/reversi/referee "{\"black\": $bot, \"white\": $bot}" | grep -om1 '"score":{"black":46,"white":18}' | uniq

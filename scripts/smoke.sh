#!/usr/bin/env bash
# Runs a command that is Outflank, such as an installed binary, as a server on loopback. It must
# serve a move and referee a game. Prints the engine's speed.
set -euo pipefail

# shellcheck source=scripts/service.sh
source "$(dirname "$0")/service.sh"
cd "$scratch"
start_service URL "$@" serve --allow-bots loopback --search-threads 1

post() { curl --silent --fail-with-body --noproxy '*' --header 'Content-Type: application/json' "$URL$1" --data "$2"; }
post /v1/reversi/move '{"transcript": "f5d6c3d3c4f4f6f3e6e7d7g6", "level": 10, "book": false}' |
  grep -oE '"(nodes|elapsed_ms)":[0-9.]+' | xargs
bot="{\"url\": \"$URL/bot/reversi?level=0\"}"
post /v1/reversi/referee "{\"black\": $bot, \"white\": $bot}" | grep -om1 '"score":{"black":46,"white":18}' | uniq

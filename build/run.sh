#!/usr/bin/env bash
# Installs what is missing, builds ./agentforge and runs it with any arguments.
# With none, that opens the default app.
set -euo pipefail
caller=$PWD
# shellcheck source=build/needs.sh
. "$(dirname "$0")/needs.sh"

need_packages libwebkit2gtk-4.1-0 xdg-utils ca-certificates
# Warnings are also heard, through whichever player there is.
command -v paplay pw-play aplay >/dev/null || need_packages alsa-utils
need_go

say "Building ./agentforge (the first time takes a few minutes)"
go build -o agentforge .

binary=$PWD/agentforge
cd "$caller"
exec "$binary" "$@"

#!/usr/bin/env bash
# Runs the official MCP conformance suite against the host's own client:
#   build/conformance.sh                       the core suite
#   build/conformance.sh --suite backcompat    or any other arguments of "conformance client"
set -euo pipefail
# shellcheck source=build/needs.sh
. "$(dirname "$0")/needs.sh"

suite=mcpx/testdata/conformance

# The suite does not load on Node 20, which is enough for everything else.
need_newer_node() {
  if at_least "$(node_version)" 22; then return; fi
  export PATH=$cache/conformance-node/bin:$PATH
  if at_least "$(node_version)" 22; then return; fi
  command -v micromamba >/dev/null || die "this needs Node 22 or later, or micromamba to install it"
  say "Installing Node from conda-forge into $cache"
  micromamba create --quiet --yes --prefix "$cache/conformance-node" --channel conda-forge 'nodejs>=22'
  hash -r
}

need_go
need_newer_node
need_modules $suite

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch/driver" ./$suite/driver

[ $# -gt 0 ] || set -- --suite core
node --require ./$suite/loopback.cjs $suite/node_modules/.bin/conformance client --command "$scratch/driver" "$@"

#!/usr/bin/env bash
# Installs what is missing, runs every benchmark or only the parts named, and
# ends with a table of the targets. docs/performance.md gives the method.
#   build/bench.sh [size] [start] [memory] [cpu] [button] [token] [leaks] [packages]
# "window" is all of those but packages. Leave the machine alone while it runs.
set -euo pipefail
# shellcheck source=build/needs.sh
. "$(dirname "$0")/needs.sh"

tags=purego,gtk3
declare -A window=([start]=Start [memory]=Memory [cpu]=TrayCPU [button]=Button [token]=Token [leaks]='Turns|Panels|Trips')

bench_size() { stat -c %s "$scratch/agentforge" | awk '{ printf "BenchmarkSize 1 %.1f MB\n", $1 / 1e6 }'; }

bench_window() { go test -tags $tags -run '^$' -bench "^Benchmark($1)\$" -benchtime 1x -timeout 30m ./build/bench; }

bench_packages() {
  grep -rl --include='*_test.go' --exclude-dir=node_modules --exclude-dir=bench '^func Benchmark' . | xargs dirname | sort -u |
    xargs go test -tags $tags -p 1 -run '^$' -bench . -timeout 30m
}

[ $# -gt 0 ] || set -- window packages
parts=()
for part; do
  case $part in
    window) parts+=(size start memory cpu button token leaks) ;;
    size | start | memory | cpu | button | token | leaks | packages) parts+=("$part") ;;
    *) die "no part is called '$part'; there are size, start, memory, cpu, button, token, leaks, window and packages" ;;
  esac
done

need_packages libwebkit2gtk-4.1-0 xvfb openbox dbus xdotool imagemagick fonts-inter stockfish
command -v chromium >/dev/null || need_packages chromium
need_go
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
say "Building the program as build/release.sh does"
go build -trimpath -tags $tags,production,devtools -ldflags '-s -w' -o "$scratch/agentforge" .

failed=()
for part in "${parts[@]}"; do
  say "$part"
  began=$SECONDS
  case $part in
    packages) bench_packages ;;
    size) bench_size ;;
    *) AGENTFORGE_TEST_BINARY=$scratch/agentforge bench_window "${window[$part]}" ;;
  esac | tee -a "$scratch/results" || failed+=("$part")
  say "$part took $((SECONDS - began)) s"
done

echo
awk -f build/bench/table.awk build/bench/targets.txt "$scratch/results"
[ ${#failed[@]} = 0 ] || die "failed: ${failed[*]}"

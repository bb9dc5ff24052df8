#!/usr/bin/env bash
# Runs apps' evals against a real small model, on llama.cpp's server on loopback.
#   build/eval.sh [APP...] [-- FLAG...]   default: every built-in app; the flags go to `agentforge eval`
#   build/eval.sh --serve                 only starts the model, and says how to use it
# It needs micromamba. The first run downloads about 1 GB into the user's cache.
# EVAL_MODEL (a SmolLM2 checkpoint), EVAL_PORT, EVAL_THREADS and EVAL_REPLY (tokens) change the defaults.
set -euo pipefail
caller=$PWD
# shellcheck source=build/needs.sh
. "$(dirname "$0")/needs.sh"

checkpoint=${EVAL_MODEL:-HuggingFaceTB/SmolLM2-360M-Instruct}
port=${EVAL_PORT:-18471}
name=${checkpoint##*/}-Q4_0
store=$cache/eval
context=8192

need_llama() {
  if [ -x "$store/llama/bin/llama-server" ]; then return; fi
  command -v micromamba >/dev/null || die "install micromamba, which fetches llama.cpp from conda-forge"
  say "Installing llama.cpp into $store"
  micromamba create -q -y -p "$store/llama" -c conda-forge 'llama.cpp=*=cpu*'
}

need_model() {
  if [ -f "$store/$name.gguf" ]; then return; fi
  need_packages curl python3-venv
  say "Downloading and converting $checkpoint"
  local file work=$store/$name.work
  mkdir -p "$work"
  for file in config.json tokenizer.json tokenizer_config.json model.safetensors; do
    curl -fsSL -o "$work/$file" "https://huggingface.co/$checkpoint/resolve/main/$file"
  done
  python3 -m venv "$work/python"
  "$work/python/bin/pip" install -q gguf==0.19.0
  "$work/python/bin/python" build/eval/togguf.py "$work" "$work/full.gguf"
  "$store/llama/bin/llama-quantize" "$work/full.gguf" "$work/small.gguf" Q4_0 >"$work/log" 2>&1 || die "llama-quantize failed; see $work/log"
  mv "$work/small.gguf" "$store/$name.gguf"
  rm -r "$work"
}

start_model() {
  say "Starting $name on port $port"
  "$store/llama/bin/llama-server" --model "$store/$name.gguf" --alias "$name" --host 127.0.0.1 --port "$port" \
    --threads "${EVAL_THREADS:-1}" --ctx-size $context --parallel 1 --seed 1 --no-warmup >"$scratch/llama.log" 2>&1 &
  server=$!
  until grep -q 'is listening' "$scratch/llama.log" && curl -fs -o /dev/null "http://127.0.0.1:$port/health"; do
    kill -0 "$server" 2>/dev/null || die "llama-server ended: $(tail -n 5 "$scratch/llama.log")"
    sleep 1
  done
}

write_settings() {
  cat >"$scratch/settings.toml" <<END
[providers.llamacpp]
base_url = "http://127.0.0.1:$port/v1"

[models]
orchestrator = "llamacpp/$name"

[model_options."llamacpp/$name"]
context_tokens = $context
max_tokens = ${EVAL_REPLY:-150}

[requests]
timeout = "30m"
END
}

run_evals() {
  local apps=() folder app status=0
  while [ $# -gt 0 ] && [ "$1" != -- ]; do
    apps+=("$1")
    shift
  done
  shift || true
  if [ ${#apps[@]} = 0 ]; then
    for folder in apps/*/evals; do apps+=("$(basename "$(dirname "$folder")")"); done
  fi
  cd "$caller"
  for app in "${apps[@]}"; do
    say "$app"
    AGENTFORGE_HOME=$scratch AGENTFORGE_MODEL=llamacpp/$name "$scratch/agentforge" eval "$app" --min 0 "$@" || status=1
  done
  return $status
}

scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server" 2>/dev/null || true; rm -rf "$scratch"' EXIT

need_llama
need_model
write_settings
if [ "${1:-}" = --serve ]; then
  start_model
  say "Ready. Until you press Ctrl-C: AGENTFORGE_HOME=$scratch agentforge ask APP TEXT"
  wait "$server"
else
  need_go
  go build -tags purego,gtk3 -o "$scratch/agentforge" .
  start_model
  run_evals "$@"
fi

#!/usr/bin/env bash
# Runs apps' evals against a real small model, on Ollama on loopback.
#   build/eval.sh [APP...] [-- FLAG...]   default: every built-in app; the flags go to `agentforge eval`
#   build/eval.sh --serve                 only starts the model, and says how to use it
# It needs micromamba. The first run downloads about 1 GB into the user's cache.
# The evals run with no network but loopback: they approve every call, and a small model invents web addresses.
# EVAL_MODEL (a SmolLM2 checkpoint), EVAL_PORT, EVAL_THREADS and EVAL_REPLY (tokens) change the defaults.
set -euo pipefail
caller=$PWD
# shellcheck source=build/needs.sh
. "$(dirname "$0")/needs.sh"

checkpoint=${EVAL_MODEL:-HuggingFaceTB/SmolLM2-360M-Instruct}
port=${EVAL_PORT:-18471}
name=${checkpoint##*/}
name=${name,,}:q8_0
store=$cache/eval
context=8192

# conda-forge's llama.cpp uses no AVX and takes a second for each token, where
# its Ollama picks the code for the processor.
need_ollama() {
  if [ -x "$store/ollama/bin/ollama" ]; then return; fi
  command -v micromamba >/dev/null || die "install micromamba, which fetches Ollama from conda-forge"
  say "Installing Ollama into $store"
  micromamba create -q -y -p "$store/ollama" -c conda-forge 'ollama=*=cpu*'
}

ollama=(env "HOME=$store" "OLLAMA_HOST=127.0.0.1:$port" OLLAMA_NO_CLOUD=1 OLLAMA_KEEP_ALIVE=-1 OLLAMA_FLASH_ATTENTION=0
  "OLLAMA_CONTEXT_LENGTH=$context" "$store/ollama/bin/ollama")

start_server() {
  say "Starting Ollama on port $port"
  : >"$scratch/ollama.log"
  "${ollama[@]}" serve >"$scratch/ollama.log" 2>&1 &
  server=$!
  until grep -q 'Listening on' "$scratch/ollama.log"; do
    kill -0 "$server" 2>/dev/null || die "Ollama ended: $(tail -n 5 "$scratch/ollama.log")"
    sleep 1
  done
}

# download leaves the checkpoint in the scratch folder, as model.gguf.
download() {
  need_packages curl python3-venv
  say "Downloading and converting $checkpoint"
  local file
  for file in config.json tokenizer.json tokenizer_config.json model.safetensors; do
    curl -fsSL -o "$scratch/$file" "https://huggingface.co/$checkpoint/resolve/main/$file"
  done
  python3 -m venv "$scratch/python"
  "$scratch/python/bin/pip" install -q gguf==0.19.0
  "$scratch/python/bin/python" build/eval/togguf.py "$scratch" "$scratch/model.gguf"
}

# need_model makes the model, or makes it again from itself, with this run's threads.
need_model() {
  local from=$name flags=()
  if ! "${ollama[@]}" show "$name" >/dev/null 2>&1; then
    download
    from=$scratch/model.gguf flags=(--quantize q8_0)
  fi
  printf 'FROM %s\nPARAMETER num_thread %s\nPARAMETER seed 1\n' "$from" "${EVAL_THREADS:-1}" >"$scratch/Modelfile"
  "${ollama[@]}" create "$name" -f "$scratch/Modelfile" "${flags[@]}" >"$scratch/create.log" 2>&1 ||
    die "Ollama could not take the model: $(tail -n 1 "$scratch/create.log")"
  rm -f "$scratch"/model.*
}

write_settings() {
  cat >"$scratch/settings.toml" <<END
[providers.ollama]
base_url = "http://127.0.0.1:$port/v1"

[models]
orchestrator = "ollama/$name"

[model_options."ollama/$name"]
context_tokens = $context
max_tokens = ${EVAL_REPLY:-400}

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
    AGENTFORGE_HOME=$scratch AGENTFORGE_MODEL=ollama/$name "$EVAL_OFFLINE_BINARY" eval "$app" --min 0 "$@" || status=1
  done
  return $status
}

scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server" 2>/dev/null || true; rm -rf "$scratch"' EXIT

# offline runs this script again in a network namespace of its own, now that all is downloaded.
offline() {
  local script=$PWD/build/eval.sh
  need_packages iproute2
  need_go
  go build -o "$scratch/agentforge" .
  kill "$server"
  server=
  cd "$caller"
  EVAL_OFFLINE_BINARY=$scratch/agentforge unshare --map-root-user --net bash "$script" "$@"
}

[ -z "${EVAL_OFFLINE_BINARY:-}" ] || ip link set lo up
need_ollama
start_server
need_model
write_settings
if [ "${1:-}" = --serve ]; then
  say "Ready. Until you press Ctrl-C: AGENTFORGE_HOME=$scratch agentforge ask APP TEXT"
  wait "$server"
elif [ -n "${EVAL_OFFLINE_BINARY:-}" ]; then
  run_evals "$@"
else
  offline "$@"
fi

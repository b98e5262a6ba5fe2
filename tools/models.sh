# shellcheck shell=sh disable=SC2034,SC2154
# Pretrained models for the examples and tests. They come from huggingface.co, or from $HF_ENDPOINT.

# fetch_model MODEL FILE... [-- FILE...]: prints the model's folder. MODEL is a folder, as the caller
# of ./dev would write it, or a name such as openai-community/gpt2, whose files are downloaded once.
# It need not have the files after `--`. Shards may stand in for model.safetensors.
fetch_model() (
  cd "${CALLER:-.}" || exit
  if [ -d "$1" ]; then realpath -- "$1"; else download_model "$@"; fi
)

download_model() {
  model=$1 && shift
  echo "$model" | grep -qxE '([[:alnum:]][[:alnum:]._-]*/)?[[:alnum:]][[:alnum:]._-]*' ||
    die "$model is neither a folder nor the name of a model"
  endpoint=${HF_ENDPOINT:-https://huggingface.co}
  folder=$cache/models/$model
  is_optional=false
  for file in "$@"; do
    case $file in
      --) is_optional=true ;;
      model.safetensors) fetch_file "$file" || fetch_shards || lacks "$file" ;;
      *) fetch_file "$file" || "$is_optional" || lacks "$file" ;;
    esac
  done
  echo "$folder"
}

# Nothing is kept of what a mistyped or unfinished model lacks, so the next run asks again.
lacks() { rm -f "$folder/.absent" && die "$endpoint has no $1 of $model"; }

# fetch_file FILE: fails if the model has no such file, and notes that, so that later runs need no
# network. A download that was interrupted carries on from where it stopped.
fetch_file() {
  [ -f "$folder/$1" ] && return
  grep -qsxF -- "$1" "$folder/.absent" && return 1
  need curl:curl >&2
  url=${endpoint%/}/$model/resolve/main/$1
  if [ "$(curl --silent --head --location --output /dev/null -w '%{http_code}' "$url")" = 404 ]; then
    mkdir -p "$folder" && echo "$1" >>"$folder/.absent"
    return 1
  fi
  say "downloading $1 of $model"
  curl --fail --location --retry 3 --progress-bar --create-dirs --continue-at - \
    --output "$folder/$1.part" "$url" || die "could not download $1 of $model from $endpoint"
  mv "$folder/$1.part" "$folder/$1" || exit
}

fetch_shards() {
  index=model.safetensors.index.json
  fetch_file "$index" || return
  need jq:jq >&2
  shards=$(jq --raw-output '[.weight_map[]] | unique[] | ltrimstr("./")' "$folder/$index")
  if echo "$shards" | grep -qvxE '[[:alnum:]][[:alnum:]._-]*'; then
    die "$index of $model does not list files that lie beside it"
  fi
  for shard in $shards; do fetch_file "$shard" || lacks "$shard"; done
}

# The files that each example reads.
fetch_gpt2() {
  fetch_model "$1" config.json model.safetensors -- generation_config.json tokenizer.json \
    tokenizer_config.json special_tokens_map.json added_tokens.json vocab.json merges.txt
}

# A second argument names other weights, such as an ONNX file.
fetch_bert() {
  fetch_model "$1" config.json "${2:-model.safetensors}" -- modules.json 1_Pooling/config.json \
    2_Normalize/config.json sentence_bert_config.json config_sentence_transformers.json \
    tokenizer.json tokenizer_config.json special_tokens_map.json added_tokens.json vocab.txt
}

smollm=HuggingFaceTB/SmolLM2-135M-Instruct
fetch_chat() {
  fetch_model "$1" config.json tokenizer.json model.safetensors -- generation_config.json \
    tokenizer_config.json chat_template.jinja
}

fetch_resnet() { fetch_model "$1" model.safetensors -- config.json; }

# need_transformers: adds to the peers, so a part that waits for those also waits for this.
need_transformers() { locked peers install_transformers; }
install_transformers() {
  install_peers
  "$peers/bin/python" -m pip show --quiet transformers 2>/dev/null && return 0
  say "installing Transformers into $peers"
  "$peers/bin/python" -m pip install --quiet --no-compile 'transformers>=5,<6'
}

# need_llama: puts llama.cpp, built for this processor, and `gguf` within reach of $llama/bin/python.
llama=$cache/llama
need_llama() { locked llama install_llama; }
install_llama() {
  # pytest is the mark of a finished installation.
  [ -x "$llama/bin/pytest" ] && return 0
  need python3-venv python3-dev
  need_compiler
  say "building llama.cpp into $llama, which takes about ten minutes"
  "$python" -m venv --clear "$llama"
  CMAKE_ARGS=-DGGML_NATIVE=ON "$llama/bin/pip" install --quiet --no-cache-dir \
    --no-binary llama-cpp-python llama-cpp-python==0.3.38 gguf==0.19.0 safetensors
  "$llama/bin/pip" install --quiet pytest
}

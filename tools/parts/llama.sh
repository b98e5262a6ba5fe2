# shellcheck shell=sh
# Tenon's quantiser, the GGUF files that it writes, and the example `chat`, beside llama.cpp.
. tools/wrappers.sh
. tools/models.sh

run_release() {
  need_llama
  SMOLLM=$(fetch_chat "$smollm") && export SMOLLM
  in_wrapper rust in_examples build --quiet --package chat
  step "$llama/bin/python" -m pytest --quiet -p no:cacheprovider -o "pythonpath=$root/tests/bench" \
    tests/beside_llama
}

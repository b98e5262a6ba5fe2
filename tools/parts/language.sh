# shellcheck shell=sh
# The examples `generate` and `embed`, beside Transformers on the same weights.
. tools/wrappers.sh
. tools/models.sh

# It adds to the peers, so a part that waits for those also waits for this.
need_transformers() { locked peers install_transformers; }
install_transformers() {
  install_peers
  "$peers/bin/python" -m pip show --quiet transformers 2>/dev/null && return 0
  say "installing Transformers into $peers"
  "$peers/bin/python" -m pip install --quiet --no-compile 'transformers>=5,<6'
}

run_release() {
  need_transformers
  GPT2=$(fetch_gpt2 openai-community/gpt2)
  MINILM=$(fetch_bert sentence-transformers/all-MiniLM-L6-v2)
  in_wrapper rust in_generate build --quiet
  in_wrapper go in_embed build -o "$root/build/embed"
  export GPT2 MINILM
  step "$peers/bin/python" -m pytest --quiet -p no:cacheprovider tests/models \
    --ignore tests/models/test_classify.py
}

# shellcheck shell=sh
# The examples `generate` and `embed`, beside Transformers on the same weights.
. tools/wrappers.sh
. tools/models.sh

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

# shellcheck shell=sh
# The examples `generate`, `chat`, `embed` and `finetune`, beside Transformers on the same weights.
. tools/wrappers.sh
. tools/models.sh

install_gguf() {
  install_transformers
  "$peers/bin/python" -m pip show --quiet gguf 2>/dev/null ||
    "$peers/bin/python" -m pip install --quiet --no-compile gguf
}

run_release() {
  locked peers install_gguf
  GPT2=$(fetch_gpt2 openai-community/gpt2)
  MINILM=$(fetch_bert sentence-transformers/all-MiniLM-L6-v2)
  SMOLLM=$(fetch_chat "$smollm")
  ONNX_MINILM=$(fetch_bert Xenova/all-MiniLM-L6-v2 onnx/model.onnx)
  PAIRS=$(in_wrapper go debian_pairs)
  in_wrapper rust in_examples build --quiet --workspace
  in_wrapper go in_embed build -o "$root/build/embed"
  export GPT2 MINILM ONNX_MINILM PAIRS SMOLLM
  step "$peers/bin/python" -m pytest --quiet -p no:cacheprovider tests/models \
    --ignore tests/models/test_classify.py
}

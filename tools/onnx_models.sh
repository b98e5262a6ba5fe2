# shellcheck shell=sh disable=SC2154
# What it takes to download and export the ONNX models of tests/onnx_models.
. tools/models.sh

peers_have() { "$peers/bin/python" -m pip show --quiet "$1" 2>/dev/null; }

# The dynamo exporter needs ONNX Script, and DETR's backbone comes from timm.
install_exporters() {
  install_transformers
  peers_have torchvision && peers_have timm && peers_have onnxscript && return 0
  say "installing torchvision, timm and ONNX Script into $peers"
  # torchvision links to PyTorch, so both must come from the same place.
  if [ -d "$peers/conda-meta" ]; then
    micromamba install --quiet --yes --prefix "$peers" --channel conda-forge --freeze-installed \
      'torchvision=*=cpu*'
  fi
  "$peers/bin/python" -m pip install --quiet --no-compile torchvision timm onnxscript
}

# tests/onnx_models/files.py finds them in the cache.
fetch_models() {
  voice=en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx
  fetch_model Xenova/all-MiniLM-L6-v2 onnx/model.onnx onnx/model_quantized.onnx
  fetch_model rhasspy/piper-voices "$voice" "$voice.json"
  fetch_model onnx-community/Kokoro-82M-v1.0-ONNX onnx/model.onnx
  for name in microsoft/resnet-50 google/vit-base-patch16-224 facebook/detr-resnet-50 \
    google-bert/bert-base-uncased facebook/wav2vec2-base-960h openai/whisper-tiny \
    HuggingFaceTB/SmolLM2-135M-Instruct; do
    fetch_model "$name" config.json model.safetensors
  done
}

need_onnx_models() { locked peers install_exporters && fetch_models >/dev/null; }

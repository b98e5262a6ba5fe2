# shellcheck shell=sh
# ONNX files from the hub and from PyTorch's exporters, beside ONNX Runtime.
. tools/onnx_models.sh

run_release() {
  need_onnx_models
  build_libraries
  step "$peers/bin/python" -m pytest --quiet -p no:cacheprovider tests/onnx_models
}

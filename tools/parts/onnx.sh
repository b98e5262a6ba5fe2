# shellcheck shell=sh disable=SC2154
# The ONNX importer, on the `onnx` package's own tests and beside ONNX Runtime.
. tools/simulator.sh

onnx_tests() { "$onnx_tools/bin/python" -m pytest --quiet -p no:cacheprovider tests/onnx_ops "$@"; }

# on_simulator ARGUMENT...
on_simulator() (
  export TENON_DEVICE=cuda MALLOC_TOP_PAD_=67108864
  simulated onnx_tests -m 'not thorough' "$@"
)

run_test() {
  need_onnx_tools
  build_libraries
  step onnx_tests
  build_cuda_tests simulator || return 0
  step on_simulator -k 'test_control and not 9'
}

run_release() {
  need_onnx_tools
  build_cuda_tests simulator || return 0
  step on_simulator
}

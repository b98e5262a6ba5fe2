# shellcheck shell=sh disable=SC2154
# Quantised tensors and GGUF files, beside the `gguf` package.
. tools/simulator.sh

quantized_tests() {
  "$cache/gguf/bin/python" -m pytest --quiet -p no:cacheprovider tests/quantized "$@"
}

quantized_on_simulator() (
  export TENON_DEVICE=cuda MALLOC_TOP_PAD_=67108864
  simulated quantized_tests "$@"
)

need_gguf() { locked gguf install_venv "$cache/gguf" tests/quantized/requirements.txt; }

run_test() {
  need_gguf
  build_libraries
  step quantized_tests
  build_cuda_tests simulator || return 0
  step quantized_on_simulator -m 'not large' -k 'test_products and Q4_K'
}

run_release() {
  need_gguf
  build_cuda_tests || return 0
  step quantized_on_simulator -m 'not large'
}

# shellcheck shell=sh disable=SC2154
# Runs programs on the simulated CUDA device, which needs the CUDA Toolkit and cuDNN, and no GPU.

# build_cuda_tests [TARGET]: fails, and says so, if build/ has no CUDA back end.
build_cuda_tests() {
  configure tests || die "the build could not be set up"
  compile libraries || die "the libraries did not build"
  if ! grep -q '^build cuda-tests:' build/build.ninja; then
    say "skipped the CUDA tests: this build has no CUDA back end (see docs/cuda.md)"
    return 1
  fi
  compile "${1:-cuda-tests}" || die "the CUDA tests did not build"
}

# simulated COMMAND...: runs it with the simulator in place of NVIDIA's libraries.
simulated() (
  built=$root/build/tests/cuda
  export TENON_CUDA_DRIVER="$built/simulator/libtenon-simulator.so" \
    TENON_NVRTC="$built/simulator/libtenon-simulator-nvrtc.so" \
    TENON_CUBLASLT="$built/libraries/libtenon-simulator-cublasLt.so" \
    TENON_CUDNN="$built/libraries/libtenon-simulator-cudnn.so"
  "$@"
)

# simulated_if_built COMMAND...: for a suite that skips its CUDA tests when it finds no device.
simulated_if_built() { if build_cuda_tests simulator; then simulated "$@"; else "$@"; fi; }

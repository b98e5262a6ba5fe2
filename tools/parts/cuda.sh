# shellcheck shell=sh disable=SC2154
# The CUDA back end on the simulator, which needs the CUDA Toolkit and cuDNN, and no GPU.

# build_cuda_tests: fails, and says so, if build/ has no CUDA back end.
build_cuda_tests() {
  configure tests
  compile libraries || die "the libraries did not build"
  if ! grep -q '^build cuda-tests:' build/build.ninja; then
    say "skipped the CUDA tests: this build has no CUDA back end (see docs/cuda.md)"
    return 1
  fi
  compile cuda-tests || die "the CUDA tests did not build"
}

# simulated COMMAND...: runs it with the simulator in place of NVIDIA's libraries.
simulated() {
  simulator=$root/build/tests/cuda/simulator
  TENON_CUDA_DRIVER=$simulator/libtenon-simulator.so \
    TENON_NVRTC=$simulator/libtenon-simulator-nvrtc.so \
    "$@"
}

# The linker would warn if the library named dlopen.
refused_when_static() {
  cc -static -Wl,--fatal-warnings -Iinclude tests/cuda/static_program.c build/libtenon.a \
    -lstdc++ -lm -pthread -o build/static-program && simulated build/static-program
}

run_test() {
  build_cuda_tests || return 0
  step simulated build/tests/cuda/test-cuda
  step refused_when_static
}

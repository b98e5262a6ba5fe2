# shellcheck shell=sh disable=SC2154
# The CUDA back end on the simulator, which needs the CUDA Toolkit and cuDNN, and no GPU.
. tools/simulator.sh

# The linker would warn if the library named dlopen.
refused_when_static() {
  cc -static -Wl,--fatal-warnings -Iinclude tests/cuda/static_program.c build/libtenon.a \
    -lstdc++ -lm -pthread -o build/static-program && simulated build/static-program
}

run_test() {
  build_cuda_tests || return 0
  step build/tests/cuda/simulator/tests/test-simulator
  step simulated build/tests/cuda/test-cuda
  step refused_when_static
}

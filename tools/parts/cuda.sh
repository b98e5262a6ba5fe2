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

# find_nvdisasm: the toolkit's or conda-forge's. Not every installation of the toolkit has one.
find_nvdisasm() {
  PATH=$PATH:/usr/local/cuda/bin:$cache/nvdisasm/bin command -v nvdisasm && return 0
  command -v micromamba >/dev/null &&
    micromamba create --quiet --yes --prefix "$cache/nvdisasm" --channel conda-forge \
      cuda-nvdisasm >&2 && echo "$cache/nvdisasm/bin/nvdisasm"
}

check_conv_machine_code() (
  if TENON_NVDISASM=$(find_nvdisasm); then
    export TENON_NVDISASM
  else
    unset TENON_NVDISASM
    say "SKIPPED the convolution's SASS: nvdisasm is not here, and could not be installed"
  fi
  build/tests/cuda/test-cuda --no-skip --test-suite='machine code'
)

run_check() {
  build_cuda_tests || return 0
  step check_conv_machine_code
}

# shellcheck shell=sh disable=SC2154
# The CUDA back end on the simulator, which needs the CUDA Toolkit and cuDNN, and no GPU.
. tools/simulator.sh

# The linker would warn if the library named dlopen.
refused_when_static() {
  cc -static -Wl,--fatal-warnings -Iinclude tests/cuda/static_program.c build/libtenon.a \
    -lstdc++ -lm -pthread -o build/static-program && simulated build/static-program
}

# oracle_on_simulator ARGUMENT...: NVRTC frees its heap after each program, and without the padding
# spends a tenth of its time getting the pages back.
oracle_on_simulator() {
  simulated env TENON_DEVICE=cuda TENON_LIBRARY="$root/build/libtenon.so" MALLOC_TOP_PAD_=67108864 \
    "$python" -m pytest --quiet -p no:cacheprovider "$@"
}

# op_table SHARE: NVRTC takes most of its time, one program after another.
op_table() {
  markers='not peers and not large'
  [ "${TENON_CUDA_TESTS:-}" = all ] || markers="$markers and not thorough"
  step oracle_on_simulator -m "$markers" --share="$1" tests/oracle
}

run_test() {
  build_cuda_tests || return 0
  need python3-numpy python3-pytest
  step build/tests/cuda/simulator/tests/test-simulator
  step simulated build/tests/cuda/test-cuda
  step refused_when_static
  { op_table 1/2 >&3 | op_table 2/2; } 3>&1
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

# Between them, these tests use every kernel, and every operation, type and form of loop.
every_kernel_builds() (
  export TENON_SIMULATOR_RECORD="$root/build/cuda-programs"
  rm -rf "$TENON_SIMULATOR_RECORD"
  oracle_on_simulator tests/oracle/test_cuda_loops.py tests/oracle/test_cuda_kernels.py \
    tests/oracle/test_attention.py::test_nothing_past_the_valid_length_leaks_in &&
    simulated build/tests/cuda/test-cuda \
      --test-case='attention: tiles and their*,a small or thin product*,a kernel of our own*' &&
    "$python" tools/cubins.py "$TENON_SIMULATOR_RECORD"
)

run_release() {
  build_cuda_tests || return 0
  need python3-numpy python3-pytest
  step every_kernel_builds
  step check_conv_machine_code
}

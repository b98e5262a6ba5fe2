# shellcheck shell=sh
# The C++ suites of the release build, on an emulated x86-64 that has no AVX, nor even SSE4.
. tools/emulate.sh

run_stress() {
  need qemu-x86_64:qemu-user
  configure tests
  test_emulated build --wrapper 'qemu-x86_64 -cpu qemu64' \
    base memory kernels runtime capi abi races endurance handles inputs
}

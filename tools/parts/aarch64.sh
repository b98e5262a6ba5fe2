# shellcheck shell=sh
# The C++ suites, cross-built for AArch64 and run with NEON under qemu.
. tools/emulate.sh

run_stress() {
  need_compiler && need_for_tests
  need aarch64-linux-gnu-g++:g++-aarch64-linux-gnu qemu-aarch64:qemu-user
  [ -f build-aarch64/build.ninja ] || meson_setup build-aarch64 --cross-file tools/aarch64.ini \
    -Dexamples=false -Dcuda=disabled -Dmpi=disabled
  # The suites `abi` and `inputs` would need the target's own libffi.
  test_emulated build-aarch64 base memory kernels runtime capi races endurance handles
}

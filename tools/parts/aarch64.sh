# shellcheck shell=sh
# The C++ suites, cross-built for AArch64 and run with NEON under qemu.

run_stress() {
  need_compiler && need_for_tests
  need aarch64-linux-gnu-g++:g++-aarch64-linux-gnu qemu-aarch64:qemu-user
  [ -f build-aarch64/build.ninja ] || meson_setup build-aarch64 --cross-file tools/aarch64.ini \
    -Dexamples=false -Dcuda=disabled -Dmpi=disabled
  # In their brief forms. The suites `abi` and `inputs` would need the target's own libffi.
  unset TENON_STRESS
  step meson test -C build-aarch64 --verbose --num-processes "$jobs" --timeout-multiplier 10 \
    base memory kernels runtime capi races endurance handles
}

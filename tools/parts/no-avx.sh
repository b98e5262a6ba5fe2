# shellcheck shell=sh
# The C++ suites of the release build, on an emulated x86-64 that has no AVX, nor even SSE4.

run_stress() {
  need qemu-x86_64:qemu-user
  configure tests
  unset TENON_STRESS # Their brief forms.
  step meson test -C build --verbose --num-processes "$jobs" --timeout-multiplier 10 \
    --wrapper 'qemu-x86_64 -cpu qemu64' \
    base memory kernels runtime capi abi races endurance handles inputs
}

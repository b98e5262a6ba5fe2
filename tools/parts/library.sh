# shellcheck shell=sh
# The C++ test suites, on the release build.

run_test() {
  configure tests
  compile
  step meson test -C build --no-rebuild --verbose --num-processes "$jobs"
}

run_stress() {
  configure tests
  step meson test -C build --verbose --num-processes "$jobs" --timeout-multiplier 0 \
    races endurance handles inputs
}

# shellcheck shell=sh
# A build in which any warning is an error.

# ccache repeats the warnings of a file that it has seen. So a fresh build with the usual flags
# shows them all in seconds, where adding -Werror would compile everything again.
build_without_warnings() {
  ninja -C build-warnings -j "$jobs" -k 0 >build-warnings/log 2>&1 &&
    ! grep -q 'warning:' build-warnings/log && return 0
  grep -v '^\[[0-9]*/[0-9]*\]' build-warnings/log
  return 1
}

run_check() {
  need_compiler && need_for_examples && need_for_tests
  rm -rf build-warnings
  meson_setup build-warnings --fatal-meson-warnings
  step build_without_warnings
  rm -rf build-warnings
}

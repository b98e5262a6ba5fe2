# shellcheck shell=sh disable=SC2154
# Tests under qemu.

# test_emulated FOLDER ARGUMENT...: the suites in their brief forms, less one case. qemu itself
# aborts when the child of a process with several threads starts a thread.
test_emulated() {
  unset TENON_STRESS
  step meson test --verbose --num-processes "$jobs" --timeout-multiplier 10 \
    --test-args='--test-case-exclude=*forked?under?load*' -C "$@"
}

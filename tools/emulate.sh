# shellcheck shell=sh disable=SC2154
# Tests under qemu.

# test_emulated FOLDER ARGUMENT...: the suites in their brief forms, less a few cases. qemu itself
# aborts when the child of a process with several threads starts a thread, and would take very long
# over the products that keep a serving device busy.
test_emulated() {
  unset TENON_STRESS
  step meson test --verbose --num-processes "$jobs" --timeout-multiplier 10 \
    --test-args='--test-case-exclude=*forked?under?load* --source-file-exclude=*serving_test*' \
    -C "$@"
}

# shellcheck shell=sh
# What earlier releases promised. Each wrapper's part runs its own program in tests/compat.

prepare() {
  need python3 abidiff:abigail-tools
  build_libraries
}

run_test() {
  need python3-pytest
  prepare
  step "$python" -m pytest --quiet -p no:cacheprovider tests/compat
}

run_check() {
  prepare
  step "$python" -m tools.compat
}

run_freeze() {
  prepare
  "$python" -m tools.compat --freeze
}

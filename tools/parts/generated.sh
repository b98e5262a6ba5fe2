# shellcheck shell=sh
# The files that are generated from bindings/api.

generator() {
  need python3 clang-format:clang-format
  "$python" -m bindings.generator "$@"
}

run_generate() { generator; }
run_check() { step generator --check; }

run_test() {
  need python3-pytest
  step "$python" -m pytest --quiet -p no:cacheprovider tests/generator
}

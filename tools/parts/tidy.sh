# shellcheck shell=sh
# clang-tidy, on everything that the build compiles.

run_check() {
  need clang-tidy:clang-tidy python3
  configure examples tests
  step "$python" tools/tidy.py "$cache/tidy" "$jobs"
}

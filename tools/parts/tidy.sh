# shellcheck shell=sh
# clang-tidy, on everything that the build compiles.

run_check() {
  need clang-tidy:clang-tidy python3
  configure examples tests
  compile build.ninja # Until then, the list of files is that of the old options.
  step "$python" tools/tidy.py "$cache/tidy" "$jobs"
}

# shellcheck shell=sh
# The layout of C and C++ sources.

clang_format() {
  need clang-format:clang-format
  need_git
  sources '*.c' '*.cpp' '*.h' '*.cu' '*.cuh' | xargs clang-format "$@"
}

run_check() { step clang_format --dry-run --Werror; }
run_format() { clang_format -i; }

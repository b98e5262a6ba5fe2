# shellcheck shell=sh disable=SC2154
# Builds and tests under a sanitizer.

# sanitize FOLDER SANITIZERS [SUITE...]
sanitize() {
  folder=$1 sanitizers=$2
  shift 2
  need_compiler && need_for_tests
  # -Og with no debug information compiles fastest for the speed it runs at. Reports still name
  # functions; for lines, `meson configure FOLDER -Ddebug=true`.
  [ -f "$folder/build.ninja" ] || (
    export CXX="$root/tools/sanitized_compiler.sh c++"
    meson_setup "$folder" -Db_sanitize="$sanitizers" -Dcpp_args=-fno-sanitize-recover=all \
      -Doptimization=g -Ddebug=false -Db_ndebug=false -Db_lundef=false -Dexamples=false -Dcuda=disabled
  )
  export ASAN_OPTIONS=allocator_may_return_null=1
  export TSAN_OPTIONS=allocator_may_return_null=1:halt_on_error=1:die_after_fork=0
  export UBSAN_OPTIONS=print_stacktrace=1
  step meson test -C "$folder" --verbose --num-processes "$jobs" "$@"
}

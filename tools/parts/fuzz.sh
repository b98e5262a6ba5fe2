# shellcheck shell=sh disable=SC2154
# libFuzzer on each target of tests/stress/fuzz, under AddressSanitizer and UndefinedBehaviorSanitizer.

# fuzz TARGET SECONDS [OPTION...]: the corpus stays for next time, and a finding is left beside it.
fuzz() {
  target=$1 corpus=$root/build-fuzz/corpus/$1 seconds=$2 && shift 2
  mkdir -p "$corpus" &&
    TENON_FUZZ_TARGET=$target TENON_FUZZ_CORPUS=$corpus build-fuzz/tests/stress/fuzzer "$corpus" \
      -max_total_time="$seconds" -timeout=60 -seed="${TENON_SEED:-1}" -artifact_prefix="$corpus-" \
      -verbosity=0 -print_final_stats=1 "$@"
}

# The models among the `onnx` package's tests have every op.
seed_with_onnx_tests() {
  need_onnx_tools
  mkdir -p build-fuzz/corpus/onnx
  for model in "$onnx_tools"/lib/*/site-packages/onnx/backend/test/data/*/*/model.onnx; do
    cp "$model" "build-fuzz/corpus/onnx/$(basename "${model%/*}")"
  done
}

run_stress() {
  need_compiler && need_for_tests
  need clang++:clang libclang-rt-dev
  [ -f build-fuzz/build.ninja ] || (
    export CC=clang CXX="$root/tools/sanitized_compiler.sh clang++"
    # The last -O wins, which optimises the targets as well as the library.
    meson_setup build-fuzz -Db_sanitize=address,undefined -Doptimization=1 -Ddebug=false \
      -Dcpp_args='-O1 -fsanitize=fuzzer-no-link -fno-sanitize-recover=all -Qunused-arguments' \
      -Db_ndebug=false -Db_lundef=false -Dexamples=false -Dcuda=disabled -Dmpi=disabled
  )
  ninja -C build-fuzz -j "$jobs" tests/stress/fuzzer >&2
  export ASAN_OPTIONS=allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1
  export TENON_LIBRARY="$root/build-fuzz/libtenon.so" TENON_DESCRIPTION="$root/bindings/tenon.json"
  seconds=$(awk "BEGIN { printf \"%d\", 10 + 1190 * $TENON_STRESS }")
  for target in safetensors npy npz gguf einsum; do step fuzz "$target" "$seconds"; done
  seed_with_onnx_tests
  step fuzz onnx "$seconds" -max_len=4096
  # Sequences are long from the start. They reach so much code that weighing each feature's rarity
  # would take two thirds of the time.
  step fuzz calls "$seconds" -max_len=256 -len_control=0 -entropic=0
}

# shellcheck shell=sh
# The manual's code blocks and links.
. tools/wrappers.sh
. tools/models.sh

# It uses the wrappers' build folders, so it waits for their parts.
# runs alone

rustc_flags() {
  in_workspace build --quiet --package tenon >&2 &&
    echo "--extern tenon=$CARGO_TARGET_DIR/debug/libtenon.rlib -L $CARGO_TARGET_DIR/debug/deps"
}

ghc_flags() {
  cabal_at O0 build -v1 tenon:lib:tenon >&2 &&
    echo -package-db "$root"/build/haskell/O0/packagedb/ghc-"$(ghc --numeric-version)"
}

run_test() {
  need python3-pytest
  need_git
  build_command
  MANUAL_RUSTC_FLAGS=$(in_wrapper rust rustc_flags)
  MANUAL_GHC_FLAGS=$(in_wrapper haskell ghc_flags)
  # A folder on each line, which samples find under its last name.
  MANUAL_MODELS=$(fetch_model Xenova/all-MiniLM-L6-v2 onnx/model.onnx)
  # Shell blocks run with another home folder.
  GOCACHE=$(in_wrapper go go env GOCACHE)
  export MANUAL_RUSTC_FLAGS MANUAL_GHC_FLAGS MANUAL_MODELS GOCACHE MANUAL_GO_MODULE="$root/bindings/go"
  # Go's settings let its cache serve, and they find the built library for every language.
  step in_wrapper go "$python" -m pytest --quiet -p no:cacheprovider tests/manual
}

# shellcheck shell=sh
# The Haskell package and its examples.

# use_cabal FOLDER: keeps cabal's state there. With an empty configuration it knows no Hackage.
use_cabal() {
  export CABAL_DIR="$1"
  mkdir -p "$CABAL_DIR"
  : >"$CABAL_DIR/config"
}

prepare() {
  need ghc:ghc cabal:cabal-install libghc-vector-dev
  need_for_examples
  build_libraries
  use_cabal "$root/build/haskell/cabal"
  # Cabal does not see a package by its -uninstalled name.
  cp build/meson-uninstalled/tenon-uninstalled.pc "$CABAL_DIR/tenon.pc"
  export PKG_CONFIG_PATH="$CABAL_DIR" LD_LIBRARY_PATH="$root/build"
}

# cabal_at LEVEL COMMAND ARGUMENT...: each level of optimisation has a build folder of its own.
cabal_at() (
  level=$1 command=$2 && shift 2
  cd "$root/examples/haskell" &&
    cabal "$command" "-$level" --builddir "$root/build/haskell/$level" -j"$jobs" \
      --ghc-options=-fhide-source-paths "$@"
)

# example NAME ARGUMENT...: builds one and runs it, in the present folder.
example() {
  name=$1 && shift
  say "building $name with cabal"
  cabal_at O2 build -v1 "$name" >&2 && "$(cabal_at O2 list-bin -v0 "$name")" "$@"
}

run_demo() {
  prepare
  example fashion "$1"
}

run_example_pinn() {
  prepare
  cd "$CALLER" && example pinn "$@"
}

suite() { cabal_at "$1" test -v1 --test-show-details=direct "tenon:test:$2"; }

demo_matches_c() {
  ours=$(example fashion "$fashion_mnist" | tail -n 2) &&
    theirs=$(./dev demo c | tail -n 2) &&
    printf 'Haskell:\n%s\nC:\n%s\n' "$ours" "$theirs" &&
    echo "$ours" | grep -q '^weights checksum: ' && [ "$ours" = "$theirs" ]
}

pinn_is_within_a_hundredth() {
  example pinn "$outside/pinn.svg" |
    awk '{ print } /^largest error: 0\.00/ { met = 1 } END { exit !met }' &&
    "$python" -c 'import sys, xml.dom.minidom as xml; xml.parse(sys.argv[1])' "$outside/pinn.svg"
}

# The README's first program, as a new project that has only an installed library and the package's
# source archive.
first_program_trains_outside() (
  ./dev install "$outside/prefix" >"$outside/log" 2>&1 || { cat "$outside/log" && exit 1; }
  use_cabal "$outside/cabal"
  export PKG_CONFIG_PATH="$outside/prefix/lib/pkgconfig" LD_LIBRARY_PATH="$outside/prefix/lib"
  cp -R bindings/haskell/test/outside "$outside/project" &&
    (cd bindings/haskell && cabal sdist -v0 --builddir "$outside/sdist" -o "$outside/project") &&
    awk '/^```/ { inside = $0 == "```haskell" && !seen++; next } inside' \
      bindings/haskell/README.md >"$outside/project/Main.hs" &&
    cd "$outside/project" && cabal build -v1 &&
    ! grep -qF "$root/" "$(cabal list-bin -v0 first)" &&
    cabal run -v0 first | grep -x 'slope: 3.000'
)

run_test() {
  need dataset-fashion-mnist
  prepare
  outside=$(mktemp -d)
  trap 'rm -rf "$outside"' EXIT
  for level in O0 O2; do
    step suite "$level" plain
    step suite "$level" threaded
  done
  step demo_matches_c
  step pinn_is_within_a_hundredth
  step first_program_trains_outside
}

# type_check FOLDER MAIN: GHC's warnings, without the cost of making code.
type_check() {
  ghc -v0 -XHaskell2010 -Wall -Werror -fno-code -fwrite-interface -outputdir build/haskell/check \
    -ibindings/haskell/src:examples/haskell/common -i"$1" "$2"
}

# Whatever a later description holds must compile too.
every_kind_compiles() (
  copy=$(mktemp -d)
  trap 'rm -rf "$copy"' EXIT
  copy_checkout "$copy" && cd "$copy" && cp bindings/haskell/test/every_kind.toml bindings/api &&
    "$python" -c '
from pathlib import Path
from bindings.generator import haskell, load
for path, text in haskell.emit(load.load(Path())).items():
    Path(path).write_text(text)' &&
    type_check . Tenon && hlint bindings/haskell/src/Tenon/Functions/EveryKind.hs
)

run_check() {
  need ghc:ghc libghc-vector-dev hlint:hlint git:git python3
  step type_check bindings/haskell/test/suite Suite
  for folder in examples/haskell/*/; do
    if [ -f "${folder}Main.hs" ]; then step type_check "$folder" "${folder}Main.hs"; fi
  done
  step every_kind_compiles
  step hlint bindings/haskell examples/haskell
}

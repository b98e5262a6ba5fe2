# shellcheck shell=sh
# The Haskell package and its examples.
. tools/wrappers.sh

# use_cabal FOLDER: keeps cabal's state there. With an empty configuration it knows no Hackage.
use_cabal() {
  export CABAL_DIR="$1"
  mkdir -p "$CABAL_DIR"
  : >"$CABAL_DIR/config"
}

prepare() {
  need ghc:ghc cabal:cabal-install libghc-vector-dev
  need_for_examples
  use_built_library
  use_cabal "$root/build/haskell/cabal"
  # Cabal does not see a package by its -uninstalled name.
  cp build/meson-uninstalled/tenon-uninstalled.pc "$CABAL_DIR/tenon.pc"
  export PKG_CONFIG_PATH="$CABAL_DIR"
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

run_example_gp() {
  prepare
  cd "$CALLER" && example gp "$@"
}

run_example_hmc() {
  prepare
  example hmc
}

run_bench() {
  prepare
  example dense
}

suite() { cabal_at "$1" test -v1 --test-show-details=direct "tenon:test:$2"; }

is_xml() { "$python" -c 'import sys, xml.dom.minidom as xml; xml.parse(sys.argv[1])' "$1"; }

pinn_is_within_a_hundredth() {
  example pinn "$outside/pinn.svg" |
    awk '{ print } /^largest error: 0\.00/ { met = 1 } END { exit !met }' &&
    is_xml "$outside/pinn.svg"
}

gp_finds_the_noise() {
  example gp "$outside/gp.svg" |
    awk '{ print } /^noise: 0\.0[6-9]/ { met = 1 } END { exit !met }' && is_xml "$outside/gp.svg"
}

hmc_is_within_a_tenth() {
  example hmc | awk '{ print } /^largest error: 0\.0/ { met = 1 } END { exit !met }'
}

unpack_wrapper() {
  cabal sdist -v0 --output-directory "$outside/packed" &&
    unpack "$outside"/packed/tenon-*.tar.gz "$outside/haskell"
}

# The README's first program, set up as the README says, then the one that every release must keep
# working.
trains_with_an_installed_library() (
  use_cabal "$outside/cabal" && use_installed_library haskell &&
    cp -R "$root/bindings/haskell/test/outside" "$outside/first" && cd "$outside/first" &&
    first_program haskell >Main.hs && finds_the_slope cabal run -v0 first &&
    cp "$root/tests/compat/haskell/Resume.hs" . && resumes_training cabal run -v0 resume
)

run_test() {
  prepare
  step suite O0 plain
  step simulated_if_built suite O0 threaded
}

# Each of these builds the package again, with optimisation.
run_release() {
  need dataset-fashion-mnist
  prepare
  go_outside
  step suite O2 plain
  step simulated_if_built suite O2 threaded
  step demo_matches_c
  step pinn_is_within_a_hundredth
  step gp_finds_the_noise
  step hmc_is_within_a_tenth
  step trains_with_an_installed_library
}

# type_check FOLDER MAIN: GHC's warnings, without the cost of making code.
type_check() {
  ghc -v0 -XHaskell2010 -Wall -Werror -fno-code -fwrite-interface -outputdir build/haskell/check \
    -ibindings/haskell/src:examples/haskell/common -i"$1" "$2"
}

lint_every_kind() (
  generate_every_kind && cd "$outside/every_kind" &&
    cp bindings/haskell/test/awkward_names.toml bindings/api &&
    "$python" -m bindings.generator >/dev/null && type_check . Tenon &&
    cd bindings/haskell/src/Tenon/Functions && hlint EveryKind.hs AwkwardNames.hs
)

run_check() {
  need ghc:ghc libghc-vector-dev hlint:hlint
  go_outside
  step type_check bindings/haskell/test/suite Suite
  for folder in examples/haskell/*/; do
    if [ -f "${folder}Main.hs" ]; then step type_check "$folder" "${folder}Main.hs"; fi
  done
  step lint_every_kind
  step hlint bindings/haskell examples/haskell
}

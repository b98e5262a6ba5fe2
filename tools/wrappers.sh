# shellcheck shell=sh disable=SC2154
# What the parts for the wrappers share. `outside` is a temporary folder, which `go_outside` makes.
. tools/release.sh
. tools/simulator.sh

# in_wrapper LANGUAGE COMMAND...: runs a command with the functions of that wrapper's part.
in_wrapper() (
  # shellcheck disable=SC1090
  . "tools/parts/$1.sh" && shift && prepare && "$@"
)

# use_built_library: lets pkg-config and the loader find the libraries in build/.
use_built_library() {
  build_libraries
  export PKG_CONFIG_PATH="$root/build/meson-uninstalled"
  export LD_LIBRARY_PATH="$root/build:$root/build/mpi"
  # Meson leaves the header's folder out of an uninstalled package.
  export CPATH="$root/include"
}

# use_installed_library LANGUAGE: installs from the source archive, of which it then keeps only the
# wrapper. The part's `unpack_wrapper` runs in the wrapper's folder, and fills $outside/LANGUAGE.
use_installed_library() {
  unset CPATH
  unpack_release "$outside/release" && install_release "$outside/release" "$outside/prefix" ||
    return
  export PKG_CONFIG_PATH="$outside/prefix/lib/pkgconfig" LD_LIBRARY_PATH="$outside/prefix/lib"
  (cd "$outside/release/bindings/$1" && unpack_wrapper) && rm -rf "$outside/release"
}

# first_program LANGUAGE: the first one in the wrapper's README.
first_program() {
  awk -v opening="\`\`\`$1" '/^```/ { inside = $0 == opening && !seen++; next } inside' \
    "$root/bindings/$1/README.md"
}

# resumes_training COMMAND...: runs the language's program in tests/compat.
resumes_training() { "$@" "$root/tests/compat/checkpoint-0.1.safetensors" | grep -x resumed; }

# The checksum and the accuracy are the last two lines.
demo_matches_c() {
  ours=$(run_demo "$fashion_mnist" | tail -n 2) && theirs=$(./dev demo c | tail -n 2) &&
    printf 'This demo:\n%s\nThe C demo:\n%s\n' "$ours" "$theirs" &&
    echo "$ours" | grep -q '^weights checksum: ' && [ "$ours" = "$theirs" ]
}

# generate_every_kind: a copy of the checkout in $outside/every_kind, generated with one more family,
# which has what the description allows and does not use yet.
generate_every_kind() {
  copy_checkout "$outside/every_kind" &&
    cp tests/wrappers/every_kind.toml "$outside/every_kind/bindings/api" &&
    (cd "$outside/every_kind" && "$python" -m bindings.generator >/dev/null)
}

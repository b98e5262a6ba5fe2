# shellcheck shell=sh disable=SC2154
# What the manual's shell blocks get in place of the commands that take minutes. Other parts of
# ./dev run each of these in full.

ended() { printf '\f\n'; }

# prose.py has checked the arguments. An installation is links to what is already built.
dev() {
  [ "$1" = install ] || return 0
  mkdir -p "$2/bin" "$2/lib/pkgconfig" && ln -sf "$root/build/libtenon.so.0" "$2/lib" &&
    ln -sf "$root/build/tools/cli/tenon" "$2/bin" &&
    sed "/^Cflags:/s|\$| -I$root/include|" "$root/build/meson-uninstalled/tenon-uninstalled.pc" \
      >"$2/lib/pkgconfig/tenon.pc"
}

ninja() { command ninja -n "$@"; }

# These two find the project's dependencies, and compile nothing.
cargo() { [ "$*" = 'run --release' ] && pkg-config tenon && command cargo tree --offline; }
cabal() {
  [ "$*" = run ] && : >"$HOME/config" && env CABAL_DIR="$HOME" cabal build --dry-run
}

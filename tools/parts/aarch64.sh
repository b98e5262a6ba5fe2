# shellcheck shell=sh disable=SC2154
# The C++ suites, cross-built for AArch64 and run with NEON under qemu.
. tools/emulate.sh

# apt with lists of its own, so that the system gains no second architecture.
apt_for_arm() {
  apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
    -o Dir::State::Lists="$PWD/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$PWD" "$@"
}

# unpack_libffi FOLDER: the target's static libffi, with a libffi.pc for it.
unpack_libffi() (
  rm -rf "$1" && mkdir -p "$1/lists/partial" && cd "$1" || exit
  apt_for_arm update && apt_for_arm download libffi-dev && dpkg-deb --extract libffi-dev_*.deb . &&
    cat >libffi.pc <<TEXT
Name: libffi
Description: libffi for AArch64
Version: $(dpkg-deb --field libffi-dev_*.deb Version)
Cflags: -I$1/usr/include/aarch64-linux-gnu
Libs: $1/usr/lib/aarch64-linux-gnu/libffi_pic.a
TEXT
)

# unpack_zlib FOLDER: the target's static zlib, in a folder that `unpack_libffi` has made.
unpack_zlib() (
  cd "$1" && apt_for_arm download zlib1g-dev && dpkg-deb --extract zlib1g-dev_*.deb . &&
    sed "s|^prefix=.*|prefix=$1/usr|" usr/lib/aarch64-linux-gnu/pkgconfig/zlib.pc >zlib.pc
)

run_stress() {
  need_compiler && need_for_tests
  need aarch64-linux-gnu-g++:g++-aarch64-linux-gnu qemu-aarch64:qemu-user
  [ -f "$cache/aarch64/libffi.pc" ] || unpack_libffi "$cache/aarch64"
  [ -f "$cache/aarch64/zlib.pc" ] || unpack_zlib "$cache/aarch64"
  [ -f build-aarch64/build.ninja ] || meson_setup build-aarch64 --cross-file tools/aarch64.ini \
    -Dpkg_config_path="$cache/aarch64" -Dexamples=false -Dcuda=disabled -Dmpi=disabled
  test_emulated build-aarch64 base memory kernels runtime capi abi races endurance handles inputs
}

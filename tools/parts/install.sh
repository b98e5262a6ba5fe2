# shellcheck shell=sh disable=SC2046
# C programs outside the checkout, against an installation from the source archive.
. tools/release.sh

trains() { "$@" | grep -x 'slope: 3.000'; }

linked_shared() {
  cc fit_line.c $(pkg-config --cflags --libs tenon) -o shared &&
    trains env LD_LIBRARY_PATH="$prefix/lib" ./shared
}

linked_fully_static() {
  cc -static fit_line.c $(pkg-config --static --cflags --libs tenon) -o static &&
    ! readelf --dynamic static | grep NEEDED && trains ./static
}

linked_beside_rival_names() {
  c++ -c rival.cpp &&
    cc -static fit_line.c rival.o $(pkg-config --static --cflags --libs tenon) -o rival &&
    trains ./rival
}

opened_at_run_time() {
  cc dlopen.c $(pkg-config --cflags tenon) -ldl -o dlopen &&
    ./dlopen "$prefix/lib/libtenon.so.0" >dlopen.txt && trains cat dlopen.txt
}

describes_itself() { cmp "$prefix/share/tenon/tenon.json" "$root/bindings/tenon.json"; }

built_as_subproject() {
  folder=subprojects/tenon/build
  CXX="$PWD/share_objects.sh c++" meson_setup "$folder" &&
    ninja -C "$folder" -j "$jobs" >ninja.log && trains "$folder/shared" && trains "$folder/static"
}

run_test() {
  need git:git
  outside=$(mktemp -d)
  trap 'rm -rf "$outside"' EXIT
  prefix=$outside/prefix
  unpack_release "$outside/release" "$outside/host/subprojects/tenon"
  cp tests/abi/out_of_tree/* examples/c/fit_line.c "$outside/host"
  install_release "$outside/release" "$prefix"
  rm -rf "$outside/release"

  cd "$outside/host" || exit
  export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
  step linked_shared
  step linked_fully_static
  step linked_beside_rival_names
  step opened_at_run_time
  step describes_itself
  rm -rf "$prefix"
  step built_as_subproject
}

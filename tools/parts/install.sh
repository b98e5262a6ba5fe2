# shellcheck shell=sh disable=SC2046
# C programs outside the checkout, against an installation from the source archive.
. tools/release.sh

linked_shared() {
  cc fit_line.c $(pkg-config --cflags --libs tenon) -o shared &&
    finds_the_slope env LD_LIBRARY_PATH="$prefix/lib" ./shared
}

linked_fully_static() {
  cc -static fit_line.c $(pkg-config --static --cflags --libs tenon) -o static &&
    ! readelf --dynamic static | grep NEEDED && finds_the_slope ./static
}

linked_beside_rival_names() {
  c++ -c rival.cpp &&
    cc -static fit_line.c rival.o $(pkg-config --static --cflags --libs tenon) -o rival &&
    finds_the_slope ./rival
}

opened_at_run_time() {
  cc dlopen.c $(pkg-config --cflags tenon) -ldl -o dlopen &&
    ./dlopen "$prefix/lib/libtenon.so.0" >dlopen.txt && finds_the_slope cat dlopen.txt
}

describes_itself() { cmp "$prefix/share/tenon/tenon.json" "$root/bindings/tenon.json"; }

command_finds_its_library() {
  env -u LD_LIBRARY_PATH "$prefix/bin/tenon" inspect "$root/tests/onnx_ops/affine.onnx" |
    grep -F 'f32[batch,2]'
}

built_as_subproject() {
  folder=subprojects/tenon/build
  CXX="$PWD/share_objects.sh c++" meson_setup "$folder" &&
    ninja -C "$folder" -j "$jobs" >ninja.log &&
    finds_the_slope "$folder/shared" && finds_the_slope "$folder/static"
}

# compiles_with LEVEL FILE: the subproject's build gives that file that level of optimisation.
compiles_with() {
  grep "\"command\": .* -c [^ ]*/$2\"" subprojects/tenon/build/compile_commands.json | grep -q -- " $1 "
}

optimised_in_a_debug_parent() { compiles_with -O0 fit_line.c && compiles_with -O3 matmul.cpp; }

run_test() {
  go_outside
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
  step command_finds_its_library
  rm -rf "$prefix"
  step built_as_subproject
  step optimised_in_a_debug_parent
}

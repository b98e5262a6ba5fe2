# shellcheck shell=sh disable=SC2154
# The table of op cases, through the shared library: beside NumPy, then beside PyTorch and JAX.

run_test() {
  need python3-numpy python3-pytest
  oracle "$python" 'not peers'
}

run_release() {
  need_peers
  oracle "$peers/bin/python" peers
}

# oracle PYTHON MARKERS
oracle() {
  build_libraries
  step env TENON_LIBRARY="$root/build/libtenon.so" \
    "$1" -m pytest --quiet -p no:cacheprovider -m "$2" tests/oracle
}

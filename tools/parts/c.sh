# shellcheck shell=sh
# The C demo.

build_demo() {
  configure examples
  compile examples/c/fashion
}

run_demo() {
  build_demo
  build/examples/c/fashion "$1"
}

run_test() {
  need python3-pytest dataset-fashion-mnist
  build_demo
  compile examples/c/cnn
  step "$python" -m pytest -q tests/demo
}

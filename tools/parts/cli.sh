# shellcheck shell=sh
# The `tenon` command.

run_test() {
  need_onnx_tools
  build_command
  step "$onnx_tools/bin/python" -m pytest --quiet -p no:cacheprovider tests/cli
}

# shellcheck shell=sh
# The files that are generated from bindings/api, the polynomials' coefficients, and ONNX's ops.

generator() {
  need python3 clang-format:clang-format
  "$python" -m bindings.generator "$@"
}

coefficients=kernels/cpu/coefficients.h
coefficients_are_current() { "$python" tools/fit_polynomials.py | diff "$coefficients" -; }
special=lib/ops/special_coefficients.h
special_functions_are_current() { "$python" tools/fit_special_functions.py | diff "$special" -; }
onnx_ops_are_current() { "$python" tools/onnx_ops.py | diff docs/onnx-ops.md -; }

run_generate() {
  generator
  "$python" tools/onnx_ops.py >docs/onnx-ops.md
  coefficients_are_current >/dev/null || "$python" tools/fit_polynomials.py >"$coefficients"
  special_functions_are_current >/dev/null || "$python" tools/fit_special_functions.py >"$special"
}

run_check() {
  step generator --check
  step coefficients_are_current
  step special_functions_are_current
  step onnx_ops_are_current
}

run_test() {
  need python3-pytest clang-format:clang-format
  need_git
  step "$python" -m pytest --quiet -p no:cacheprovider tests/generator
}

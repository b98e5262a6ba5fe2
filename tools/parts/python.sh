# shellcheck shell=sh
# ruff for all Python, and mypy for all but the tests.

run_check() {
  need_python_tools
  need_git
  step "$python_tools/bin/ruff" format --check
  step "$python_tools/bin/ruff" check
  step type_check
}

type_check() {
  sources '*.py' ':!tests' | xargs "$python_tools/bin/mypy" --cache-dir "$cache/mypy"
}

run_format() {
  need_python_tools
  "$python_tools/bin/ruff" check --select I --fix --quiet
  "$python_tools/bin/ruff" format --quiet
}

# shellcheck shell=sh
# Each folder of the library includes only what it may.

run_check() {
  need python3
  step "$python" tools/layers.py
}

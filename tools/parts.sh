# shellcheck shell=sh
# Finds and runs the parts of ./dev.
#
# A part is one file, tools/parts/NAME.sh, which defines any of these functions:
#
#   run_demo FOLDER   trains on the Fashion-MNIST files in FOLDER, an absolute path
#   run_example_NAME  runs the example NAME with the user's arguments, given in the folder $CALLER
#   run_test          runs tests, each program through `step`
#   run_check         runs linters and slow checks, each through `step`
#   run_bench         of a wrapper: prints the microseconds that the row dense_b1 takes through it
#   run_format        rewrites the sources in the house style
#
# It runs in the repository's root, in a shell of its own with `set -eu` and tools/common.sh.

parts_with() { grep -l "^run_$1()" tools/parts/*.sh | sed 's|.*/||; s|\.sh$||'; }
examples() { sed -n 's/^run_example_\([a-z0-9_]*\)().*/\1/p' tools/parts/*.sh; }
chosen_parts() { if [ $# -gt 1 ]; then shift && echo "$@"; else parts_with "$1"; fi; }
has_part() { parts_with "$1" | grep -qxF -- "$2"; }
require_part() { has_part "$1" "$2" || die "$1 has no part $2, only: $(parts_with "$1" | xargs)"; }

# run_part ACTION NAME [ARGUMENT...]
run_part() {
  require_part "$1" "$2"
  sh -euc '. tools/common.sh; . "tools/parts/$2.sh"; action=$1; shift 2; "run_$action" "$@"' dev "$@"
}

# total FILE: prints the sum of a tally's lines, and fails if any test did.
total() {
  awk '{ passed += $1; failed += $2 }
       END { printf "%d passed, %d failed\n", passed, failed; exit failed > 0 }' "$1"
}

# count_parts ACTION [NAME...]: runs the parts, or all of them, and prints a line for each and the
# total. The lines are also added to the file $TENON_REPORT, if there is one.
count_parts() {
  action=$1 && shift
  for part in "$@"; do require_part "$action" "$part"; done
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  trap 'exit 130' INT TERM
  export TENON_TALLY="$work/tally"
  for part in $(chosen_parts "$action" "$@"); do
    say "$action $part"
    : >"$TENON_TALLY"
    start=$(date +%s)
    run_part "$action" "$part" || echo 0 1 >>"$TENON_TALLY"
    awk -v name="$action $part $(($(date +%s) - start))" \
      '{ passed += $1; failed += $2 } END { print passed + 0, failed + 0, name }' \
      "$TENON_TALLY" >>"$work/report"
  done
  cat "$work/report" >>"${TENON_REPORT:-/dev/null}"
  summarise "$work/report"
}

summarise() {
  echo
  awk '{ printf "%-6s %-10s %5d s %6d ok%s\n", $3, $4, $5, $1, $2 ? ", " $2 " FAILED" : "" }' "$1"
  total "$1"
}

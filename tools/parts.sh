# shellcheck shell=sh
# Finds and runs the parts of ./dev.
#
# A part is one file, tools/parts/NAME.sh, which defines any of these functions:
#
#   run_demo FOLDER   trains on the Fashion-MNIST files in FOLDER, an absolute path
#   run_example_NAME  runs the example NAME with the user's arguments, given in the folder $CALLER
#   run_test          runs tests, each program through `step`
#   run_check         runs linters, each through `step`
#   run_release       runs checks that need large downloads or long builds, each through `step`
#   run_stress        runs tests at a length that CI has no time for, each through `step`
#   run_bench         of a wrapper: prints how many microseconds an 8 by 8 dense layer takes
#   run_format        rewrites the sources in the house style
#
# It runs in the repository's root, in a shell of its own with `set -eu` and tools/common.sh.
# Another part may be running beside it, unless it has the line "# runs alone".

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

# count_part ACTION NAME FOLDER: runs a part, and adds a line for it to FOLDER/report.
count_part() {
  say "$1 $2"
  export TENON_TALLY="$3/$2.tally"
  : >"$TENON_TALLY"
  start=$(date +%s)
  run_part "$1" "$2" || echo 0 1 >>"$TENON_TALLY"
  awk -v name="$1 $2 $(($(date +%s) - start))" \
    '{ passed += $1; failed += $2 } END { print passed + 0, failed + 0, name }' \
    "$TENON_TALLY" >>"$3/report"
}

runs_alone() { grep -qx '# runs alone' "tools/parts/$1.sh"; }

# count_unclaimed ACTION FOLDER: runs the parts that no other lane has begun, and prints each whole.
count_unclaimed() {
  for part in $(parts_with "$1"); do
    if runs_alone "$part" || ! mkdir "$2/$part" 2>/dev/null; then continue; fi
    count_part "$1" "$part" "$2" >"$2/$part/log" 2>&1
    locked output cat "$2/$part/log"
  done
}

# Most parts keep only one processor busy for much of their time, so they run in two lanes.
count_every_part() {
  configure examples tests
  # Unlike a job in the background, both sides of a pipe stop when the user interrupts.
  { count_unclaimed "$@" >&3 | count_unclaimed "$@"; } 3>&1
  for part in $(parts_with "$1"); do
    if runs_alone "$part"; then count_part "$1" "$part" "$2"; fi
  done
}

# count_parts ACTION [NAME...]: runs the parts, or all of them, and prints a line for each and the
# total. The lines are also added to the file $TENON_REPORT, if there is one.
count_parts() {
  action=$1 && shift
  for part in "$@"; do require_part "$action" "$part"; done
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  trap 'exit 130' INT TERM
  [ $# -gt 0 ] || count_every_part "$action" "$work"
  for part in "$@"; do count_part "$action" "$part" "$work"; done
  [ $# -gt 0 ] || [ "$(wc -l <"$work/report")" -eq "$(parts_with "$action" | wc -l)" ] ||
    die "a part did not finish"
  cat "$work/report" >>"${TENON_REPORT:-/dev/null}"
  summarise "$work/report"
}

summarise() {
  echo
  awk '{ printf "%-7s %-10s %5d s %6d ok%s\n", $3, $4, $5, $1, $2 ? ", " $2 " FAILED" : "" }' "$1"
  total "$1"
}

# shellcheck shell=sh
# The linter for every shell script.

run_check() {
  need shellcheck:shellcheck
  need_git
  # Parts use variables that tools/common.sh sets before they are read (SC2154).
  step shellcheck --exclude=SC2154 tools/parts/*.sh
  step other_scripts
}

other_scripts() { sources dev .ci/run '*.sh' ':!tools/parts' | xargs shellcheck; }

# shellcheck shell=sh
# What the libraries export, and what they need at run time.

declared() { cc -E -P include/tenon.h | grep -oE '\btn_[a-z0-9_]+\(' | tr -d '(' | sort -u; }

# exports_the_header NM_OPTION LIBRARY
exports_the_header() {
  declared >build/declared-symbols
  nm --defined-only "$@" | awk 'NF == 3 && $2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort |
    diff build/declared-symbols -
}

needs_only_the_system() {
  readelf --dynamic build/libtenon.so | grep NEEDED >build/needed-libraries &&
    ! grep -vE '\[(libc|libm|libstdc\+\+|libgcc_s|ld-linux[a-z0-9_-]*)\.so' build/needed-libraries
}

has_dynamic_entry() { readelf --dynamic build/libtenon.so | grep -q "$1"; }

# A static destructor would pull state from under threads that are still inside the library.
registers_no_destructor() { ! nm --undefined-only build/libtenon.a | grep -E 'atexit'; }

run_check() {
  build_libraries
  step exports_the_header --dynamic build/libtenon.so
  step exports_the_header --extern-only build/libtenon.a
  step needs_only_the_system
  step has_dynamic_entry 'soname: \[libtenon\.so\.0\]'
  step has_dynamic_entry NODELETE
  step registers_no_destructor
}

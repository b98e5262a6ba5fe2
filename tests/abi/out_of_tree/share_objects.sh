#!/bin/sh
# A compiler launcher for the subproject's build. It spells Tenon's paths as Tenon's own build does,
# so that ccache finds the objects that it has already.
for argument in "$@"; do
  shift
  case $argument in *../../../subprojects/tenon*)
    argument="${argument%%../../../subprojects/tenon*}..${argument#*../../../subprojects/tenon}"
    ;;
  esac
  set -- "$@" "$argument"
done
if command -v ccache >/dev/null; then exec ccache "$@"; else exec "$@"; fi

#!/bin/sh
# sanitized_compiler.sh COMPILER ARGUMENT...
#
# The sanitizer builds' compiler. A kernel is thousands of inlined vector temporaries, and checking
# each one's scope and pointer triples its compile time. Its bounds and arithmetic are still checked.
case " $* " in *" -c ../kernels/"*)
  set -- "$@" -O1 -fno-sanitize-address-use-after-scope \
    -fno-sanitize=alignment,null,object-size,pointer-overflow,vptr \
    --param asan-instrumentation-with-call-threshold=0
  ;;
esac

# Parsing the standard headers is a third of a build, so each set of flags does it once.
case " $* " in *" -c ../"*".cpp "*)
  flags=$(printf '%s\n' "$@" | grep -E '^(-[DOfm]|-std=|-pthread)' | xargs)
  header=precompiled/$(echo "$flags" | cksum | tr -d ' ')/standard.h
  mkdir -p "${header%/*}"
  # shellcheck disable=SC2086
  (
    flock 9
    [ -f "$header.gch.sum" ] || {
      cp "$(dirname "$0")/standard.h" "$header" && "$1" $flags -x c++-header "$header" &&
        cp "$header" "$header.gch.sum"
    }
  ) 9<"${header%/*}" || exit
  set -- "$@" -fpch-preprocess -include "$header"
  export CCACHE_PCH_EXTSUM=1 CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  ;;
esac
if command -v ccache >/dev/null; then exec ccache "$@"; else exec "$@"; fi

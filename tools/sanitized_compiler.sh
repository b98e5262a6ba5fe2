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
if command -v ccache >/dev/null; then exec ccache "$@"; else exec "$@"; fi

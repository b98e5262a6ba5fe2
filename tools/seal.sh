#!/bin/sh
# seal.sh ARCHIVE OBJECT OBJCOPY CXX...
#
# Joins an archive into one object in which only tn_* is global. A host that links it statically
# can then have its own Highway, xxHash or anything else, of any version, with no clash.
set -eu
archive=$1 object=$2 objcopy=$3
shift 3

# Without its section groups, the object's inline functions are never swapped for the host's.
"$@" -r -nostdlib -Wl,--force-group-allocation -Wl,--whole-archive "$archive" -o "$object"
# GNU "unique" symbols can be made local only by way of weak.
nm "$object" | awk '$2 == "u" { print $3 } END { print "#" }' >"$object.unique"
"$objcopy" --weaken-symbols="$object.unique" "$object"
"$objcopy" --wildcard --keep-global-symbol='tn_*' "$object"

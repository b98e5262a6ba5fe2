// Memory for a back end's caches, which counts against a pool's limit without passing through it.
#pragma once

#include "memory/pool.h"

namespace tenon {

// Gives what `source` does, or null if the pool has no room. Nothing may be allocated from the
// result once the pool has closed.
Pool::Source counted_against(Pool& pool, Pool::Source source);

}  // namespace tenon

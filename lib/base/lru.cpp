#include "base/lru.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace tenon {

uint64_t hash_words(std::span<const int64_t> words) {
  return XXH3_64bits(words.data(), words.size_bytes());
}

}  // namespace tenon

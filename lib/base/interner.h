// Gives each distinct list of words a number.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "base/lru.h"

namespace tenon {

class Interner {
 public:
  using Words = std::vector<int64_t>;

  // The number that came with these words the first time, which may be now.
  int32_t first(const Words& words, int32_t number) {
    return numbers_.try_emplace(words, number).first->second;
  }

 private:
  struct Hash {
    size_t operator()(const Words& words) const { return hash_words(words); }
  };

  std::unordered_map<Words, int32_t, Hash> numbers_;
};

}  // namespace tenon

// How much heap a container keeps, for the caches' byte counts.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace tenon {

// An allocator adds a word to each block and rounds it up to 16 bytes.
constexpr size_t heap_block(size_t bytes) { return bytes == 0 ? 0 : (bytes + 8 + 15) / 16 * 16; }

template <class T>
size_t heap_bytes(const std::vector<T>& values) {
  return heap_block(values.capacity() * sizeof(T[1]));
}

inline size_t heap_bytes(const std::string& text) {
  return text.capacity() < sizeof(std::string) / 2 ? 0 : heap_block(text.capacity() + 1);
}

}  // namespace tenon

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

// Of any number of parts: vectors with their elements, optional parts, and objects that have a
// `heap_bytes` of their own. Anything else counts as 0.
template <class Part, class... Rest>
size_t heap_bytes_of(const Part& part, const Rest&... rest) {
  size_t bytes = (size_t{0} + ... + heap_bytes_of(rest));
  if constexpr (requires { part.heap_bytes(); }) {
    bytes += part.heap_bytes();
  } else if constexpr (requires { part.has_value(); }) {
    if (part) bytes += heap_bytes_of(*part);
  } else if constexpr (requires { heap_bytes(part); }) {
    bytes += heap_bytes(part);
    for (const auto& element : part) bytes += heap_bytes_of(element);
  }
  return bytes;
}

}  // namespace tenon

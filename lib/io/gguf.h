// GGUF files: a header of typed metadata, and tensors that may be stored in blocks.
#pragma once

#include <array>

#include "io/file.h"
#include "io/store.h"

namespace tenon::io {

namespace gguf {

inline constexpr std::string_view kMagic = "GGUF";
inline constexpr std::string_view kAlignmentKey = "general.alignment";
inline constexpr std::string_view kSplitKeyPrefix = "split.";

struct PlainType {
  uint32_t number;
  DType dtype;
};

inline constexpr auto kPlainTypes = std::to_array<PlainType>({{0, DType::kF32},
                                                              {1, DType::kF16},
                                                              {24, DType::kI8},
                                                              {25, DType::kI16},
                                                              {26, DType::kI32},
                                                              {27, DType::kI64},
                                                              {28, DType::kF64},
                                                              {30, DType::kBf16}});

// What the tensors' offsets are multiples of. Throws unless it is a u32, and a power of 2.
uint32_t alignment_in(const Store::TypedMetadata& metadata);

}  // namespace gguf

inline bool is_gguf(const Source& source) {
  return source.text(0, gguf::kMagic.size()) == gguf::kMagic;
}

// If the file is one of several parts, it reads them all.
void read_gguf(const Work& work, const Source& source, Store& store);

void store_save_gguf(const Work& work, const Store& store, std::string_view path);

}  // namespace tenon::io

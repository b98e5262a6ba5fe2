#include "kernels/cpu/philox.h"

#include <doctest/doctest.h>

#include <array>
#include <vector>

#include "kernels/cpu/levels.h"

namespace tenon::cpu {
namespace {

using Block = std::array<uint32_t, 4>;

struct KnownAnswer {
  uint64_t key;
  uint64_t stream;
  uint64_t block;
  Block words;
};

// The values that Philox's authors publish for 4x32 with 10 rounds.
constexpr std::array<KnownAnswer, 3> kKnownAnswers = {{
    {0, 0, 0, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
    {UINT64_MAX, UINT64_MAX, UINT64_MAX, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
    {0x299f31d0a4093822,
     0x0370734413198a2e,
     0x85a308d3243f6a88,
     {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
}};

TEST_CASE("Philox gives the published answers in every lane and tail, and writes no further") {
  for (Simd level : kLevels) {
    if (!is_supported(level)) continue;
    for (const KnownAnswer& known : kKnownAnswers) {
      for (int64_t before = 0; before < 70; ++before) {
        std::vector<Block> blocks(before + 2);
        philox_kernel(level)(known.key, known.stream, known.block - before,
                             reinterpret_cast<std::byte*>(blocks.data()),
                             (before + 1) * kPhiloxBlockBytes);
        CHECK(blocks[before] == known.words);
        CHECK(blocks.back() == Block{});
      }
    }
  }
}

}  // namespace
}  // namespace tenon::cpu

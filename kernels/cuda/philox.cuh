// Philox 4x32-10. A thread makes one block of 16 bytes, whose number is the low half of its
// counter.
#pragma once

#include "grid.cuh"

namespace tenon::cuda {

struct RandomBits {
  using Block = Lanes<u32, 4>;

  __device__ void run() const {
    i64 number = thread_index();
    i64 left = bytes - number * sizeof(Block);
    if (left <= 0) return;
    auto block = bit_cast<Block>(Lanes<u64, 2>{static_cast<u64>(number), key_and_stream[1]});
    auto key = bit_cast<Lanes<u32, 2>>(key_and_stream[0]);
    TENON_UNROLL
    for (int round = 0; round < 10; ++round) {
      u64 first = u64{block[0]} * 0xD2511F53;
      u64 second = u64{block[2]} * 0xCD9E8D57;
      block = {static_cast<u32>(second >> 32) ^ block[1] ^ key[0], static_cast<u32>(second),
               static_cast<u32>(first >> 32) ^ block[3] ^ key[1], static_cast<u32>(first)};
      key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
    }
    if (left >= sizeof(Block)) {
      result[number] = block;
      return;
    }
    auto* tail = reinterpret_cast<u8*>(result + number);
    TENON_UNROLL
    for (int i = 0; i < sizeof(Block); ++i) {
      if (i < left) tail[i] = block[i / 4] >> (i % 4 * 8);
    }
  }

  Block* result;
  const u64* key_and_stream;
  i64 bytes;
};

}  // namespace tenon::cuda

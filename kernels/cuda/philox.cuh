// Philox 4x32-10. A thread makes one block of 16 bytes, whose number is the low half of its
// counter.
#pragma once

#include "grid.cuh"

namespace tenon::cuda {

struct RandomBits {
  using Block = Lanes<u32, 4>;

  __device__ void run() const {
    i64 row = keys == 1 ? 0 : thread_index() / blocks;
    i64 number = thread_index() - row * blocks;
    i64 left = bytes - number * sizeof(Block);
    if (left <= 0 || row >= keys) return;
    const u64* key_and_stream = states + 2 * row;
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
    u8* tail = result + row * bytes + number * sizeof(Block);
    if (left >= sizeof(Block) && row * bytes % sizeof(Block) == 0) {
      *reinterpret_cast<Block*>(tail) = block;
      return;
    }
    TENON_UNROLL
    for (int i = 0; i < sizeof(Block); ++i) {
      if (i < left) tail[i] = block[i / 4] >> (i % 4 * 8);
    }
  }

  u8* result;
  const u64* states;  // A key and a stream for each row of the result.
  i64 bytes;          // Of a row.
  i64 blocks;         // Of a row.
  i64 keys;
};

}  // namespace tenon::cuda

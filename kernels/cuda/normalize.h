// The parameter of the softmax and norm kernels. Both sides include this.
#pragma once

namespace tenon::cuda {

// Contiguous rows, each with a team of threads.
struct Rows {
  // Of a row, by each thread. With its other registers, a block of the most threads still fits.
  static constexpr int kHeldBytes = 64;

  long long count;
  int length;
  int team_bits;
};

}  // namespace tenon::cuda

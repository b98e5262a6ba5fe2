// The parameter of the softmax and norm kernels. Both sides include this.
#pragma once

namespace tenon::cuda {

// Contiguous rows, each with a team of threads.
struct Rows {
  // By each thread. With its other registers, a block of the most threads still fits.
  static constexpr int held_vectors(int width) { return width == 1 ? 8 : 4; }

  long long count;
  int length;
  int team_bits;
};

}  // namespace tenon::cuda

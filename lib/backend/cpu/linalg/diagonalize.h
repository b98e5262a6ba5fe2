// The second half of `eigh` and `svd`: the implicit QR iteration on a real band of two diagonals.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "backend/cpu/linalg/method.h"

namespace tenon::cpu::linalg {

// A symmetric tridiagonal matrix, or an upper bidiagonal one, whose largest element is not far from
// 1. It is iterated in f64, and to R's precision.
template <class R>
class Band {
 public:
  enum class Kind : bool { kTridiagonal, kBidiagonal };

  Band(Scratch& scratch, Kind kind, int64_t size);

  // Leaves the values on the diagonal, and their order in `order`: ascending eigenvalues, or
  // singular values that descend in magnitude. The rotations from the two sides are also applied to
  // the rows of two blocks, which may have no columns. A symmetric matrix uses only the first.
  // Returns whether it converged.
  bool diagonalize(const Team& team, const Block<R>& left, const Block<R>& right = {});

  double* diagonal;
  double* beside;
  int64_t* order;

 private:
  static constexpr int64_t kSweeps = 32;

  // Some sweeps down the band, whose rotations are applied together. Row i of a side's block holds
  // those of sweep i, at the columns from its first to before its last.
  struct Sweeps {
    std::array<Block<Rotation<R>>, 2> sides;
    std::array<int64_t, kSweeps> firsts;
    std::array<int64_t, kSweeps> lasts;
    int64_t count = 0;
  };

  void iterate(Sweeps& sweeps);
  int64_t deflate();
  void sweep_tridiagonal(int64_t first, Rotation<R>* rotations);
  void sweep_bidiagonal(int64_t first, Rotation<R>* left, Rotation<R>* right);
  void sweep_without_shift(int64_t first, Rotation<R>* left, Rotation<R>* right);
  void apply(const Team& alone, const Sweeps& sweeps, size_t side, const Block<R>& strip) const;

  Kind kind_;
  int64_t size_;
  int64_t last_;       // The values after this one have converged.
  int64_t tries_ = 0;  // The sweeps since one last did.
  double norm_ = 0;
  double floor_ = 0;  // An element that is no larger counts as 0.
  std::array<Sweeps, 2> sweeps_;
};

// The first half of both passes over the rest of the matrix once for each row, in groups of rows
// that stay in the first-level cache. A piece has every so many groups, and a sum of its own.
inline constexpr int64_t kMostPassPieces = 16;
inline int64_t pass_pieces(int64_t bytes) {
  constexpr int64_t kLeastBytes = int64_t{96} << 10;
  return std::bit_floor(
      static_cast<uint64_t>(std::clamp<int64_t>(bytes / kLeastBytes, 1, kMostPassPieces)));
}

}  // namespace tenon::cpu::linalg

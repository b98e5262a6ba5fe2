#include "backend/cpu/fft/line_fft.h"

#include <cstring>

namespace tenon::cpu {
namespace {

// A convolution's transforms go forward, whichever way the line's does.
bool splits_inverse(const FftSplit& split, int64_t length, bool is_inverse) {
  return is_inverse && split.rows * split.columns == length;
}

}  // namespace

LineFft::LineFft(const FftMachine& machine, int64_t length, const FftSplit& split, bool is_inverse,
                 double scale)
    : machine_(machine),
      length_(length),
      scale_(scale),
      first_(machine, split.rows, splits_inverse(split, length, is_inverse)),
      second_(machine, split.columns, splits_inverse(split, length, is_inverse)),
      first_tiles_(divide_up(split.columns, machine.kernels.lanes)),
      second_tiles_(divide_up(split.rows, machine.kernels.lanes)),
      by_lane_(machine, 2 * split.columns * machine.kernels.lanes),
      by_tile_(machine, 2 * split.columns * (second_tiles_ - 1)),
      chirp_(machine, split_length() == length ? 0 : 2 * length),
      filter_(machine, split_length() == length ? 0 : 2 * split_length()) {
  int64_t lanes = machine.kernels.lanes;
  auto factor = [&, conjugates = splits_inverse(split, length, is_inverse)](int64_t turns) {
    std::complex<double> root = root_of_unity(turns, split_length());
    return conjugates ? std::conj(root) : root;
  };
  for (int64_t j = 0; j < split.columns; ++j) {
    for (int64_t lane = 0; lane < lanes; ++lane) {
      std::complex<double> root = factor(j * lane);
      by_lane_.set(2 * j * lanes + lane, root.real());
      by_lane_.set((2 * j + 1) * lanes + lane, root.imag());
    }
    for (int64_t tile = 1; tile * lanes < split.rows; ++tile) {
      by_tile_.set_pair((tile - 1) * split.columns + j, factor(j * tile * lanes));
    }
  }
  if (split_length() != length) make_convolution(is_inverse);
}

// 2 j k is j^2 + k^2 - (k - j)^2, so the transform is a convolution between two chirps. The filter
// is symmetric, so the transform of its conjugate is the conjugate of its own, which `run` needs.
void LineFft::make_convolution(bool is_inverse) {
  for (int64_t j = 0; j < length_; ++j) {
    std::complex<double> chirp = root_of_unity(j * j % (2 * length_), 2 * length_);
    if (is_inverse) chirp = std::conj(chirp);
    chirp_.set_pair(j, chirp);
    filter_.set_pair(j, chirp);
    if (j > 0) filter_.set_pair(split_length() - j, chirp);
  }
  FftTable room(machine_, (middle_bytes() + scratch_bytes()) / machine_.real_bytes);
  run_split({filter_.data(), filter_.data()}, scale_ / static_cast<double>(split_length()),
            room.data(), FftTeam(room.data() + middle_bytes()));
}

// Its tiles have an element between them, which keeps them out of one another's cache sets.
int64_t LineFft::middle_bytes() const {
  return whole_lines(second_tiles_ * (second_.length() + 1) * machine_.element_bytes);
}

int64_t LineFft::workspace_bytes() const {
  return middle_bytes() +
         (split_length() == length_ ? 0 : 2 * machine_.real_bytes * split_length());
}

int64_t LineFft::scratch_bytes() const {
  return std::max(first_.tile_bytes() + first_.spare_bytes(), second_.spare_bytes());
}

void LineFft::run_split(const Ends& ends, double scale, std::byte* middle,
                        const FftTeam& team) const {
  constexpr int64_t kLargestFetchedLine = 128 << 10;
  const int64_t lanes = machine_.kernels.lanes;
  const int64_t element_bytes = machine_.element_bytes;
  const int64_t rows = first_.length();
  const int64_t columns = second_.length();
  auto columns_of = [&](std::byte* matrix, int64_t height, int64_t width, int64_t tile) {
    return Lines{matrix + tile * element_bytes,         height, 2 * width, 1, /*is_real=*/false,
                 std::min(lanes, width - tile * lanes), 2};
  };
  // If two lines would fill the cache, each tile fetches only the next tile.
  bool is_long = 2 * machine_.real_bytes * split_length() > kLargestFetchedLine;

  auto first_half = [&](int64_t begin, int64_t end, std::byte* scratch) {
    TileWork work = {
        .tile = scratch, .spare = scratch + first_.tile_bytes(), .ahead = {ends.next_from}};
    for (int64_t tile = begin; tile < end; ++tile) {
      Lines from = columns_of(ends.from, rows, columns, tile);
      work.from = &from;
      if (is_long) work.ahead[0] = machine_.upcoming(from, element_bytes);
      first_.run(work);
      int64_t column = tile * lanes;
      const std::byte* by_tile = rows > lanes ? by_tile_.at(2 * column) : nullptr;
      machine_.kernels.twist(
          {rows, from.count, second_.places() + column, by_lane_.at(2 * column * lanes), by_tile,
           columns, middle, columns + 1},
          scratch);
    }
  };
  auto second_half = [&](int64_t begin, int64_t end, std::byte* scratch) {
    TileWork work = {.tile = nullptr, .spare = scratch, .scale = scale, .ahead = {ends.next_to}};
    for (int64_t tile = begin; tile < end; ++tile) {
      Lines to = columns_of(ends.to, columns, rows, tile);
      work.tile = middle + tile * (columns + 1) * element_bytes;
      work.to = &to;
      if (is_long) work.ahead[0] = machine_.upcoming(to, element_bytes);
      second_.run(work);
    }
  };
  team.share(first_tiles_, rows * element_bytes, first_half);
  team.share(second_tiles_, columns * element_bytes, second_half);
}

void LineFft::run(const Ends& ends, std::byte* workspace, const FftTeam& team) const {
  if (split_length() == length_) return run_split(ends, scale_, workspace, team);
  const int64_t pair_bytes = 2 * machine_.real_bytes;
  auto multiply = [&](const std::byte* x, bool conjugates, const FftTable& factors, std::byte* y,
                      int64_t count) {
    team.share(count, pair_bytes, [&](int64_t begin, int64_t end, std::byte* /*scratch*/) {
      machine_.kernels.multiply(x + begin * pair_bytes, conjugates, factors.at(2 * begin),
                                y + begin * pair_bytes, end - begin);
    });
  };
  // Between two conjugations, the second transform is an inverse.
  std::byte* padded = workspace + middle_bytes();
  multiply(ends.from, /*conjugates=*/false, chirp_, padded, length_);
  std::memset(padded + length_ * pair_bytes, 0, (split_length() - length_) * pair_bytes);
  run_split({padded, padded}, 1, workspace, team);
  multiply(padded, /*conjugates=*/true, filter_, padded, split_length());
  run_split({padded, padded, ends.next_from, ends.next_to}, 1, workspace, team);
  multiply(padded, /*conjugates=*/true, chirp_, ends.to, length_);
}

}  // namespace tenon::cpu

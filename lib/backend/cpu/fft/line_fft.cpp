#include "backend/cpu/fft/line_fft.h"

#include <cstring>

namespace tenon::cpu {

LineFft::LineFft(const FftMachine& machine, int64_t length, const FftSplit& split, bool is_inverse,
                 double scale)
    : machine_(machine),
      length_(length),
      is_inverse_(is_inverse),
      scale_(scale),
      first_(machine, split.rows),
      second_(machine, split.columns),
      by_lane_(machine, 2 * split.rows * machine.kernels.lanes),
      by_tile_(machine, 2 * split.rows * divide_up(split.columns, machine.kernels.lanes)),
      chirp_(machine, split_length() == length ? 0 : 2 * length),
      filter_(machine, split_length() == length ? 0 : 2 * split_length()) {
  int64_t lanes = machine.kernels.lanes;
  for (int64_t k = 0; k < split.rows; ++k) {
    for (int64_t lane = 0; lane < lanes; ++lane) {
      std::complex<double> root = root_of_unity(k * lane, split_length());
      by_lane_.set(2 * k * lanes + lane, root.real());
      by_lane_.set((2 * k + 1) * lanes + lane, root.imag());
    }
    for (int64_t tile = 1; tile * lanes < split.columns; ++tile) {
      by_tile_.set_pair(tile * split.rows + k, root_of_unity(k * tile * lanes, split_length()));
    }
  }
  if (split_length() != length) make_convolution();
}

// 2 j k is j^2 + k^2 - (k - j)^2, so the transform is a convolution between two chirps.
void LineFft::make_convolution() {
  for (int64_t j = 0; j < length_; ++j) {
    std::complex<double> chirp = root_of_unity(j * j % (2 * length_), 2 * length_);
    if (is_inverse_) chirp = std::conj(chirp);
    chirp_.set_pair(j, chirp);
    filter_.set_pair(j, std::conj(chirp));
    if (j > 0) filter_.set_pair(split_length() - j, std::conj(chirp));
  }
  FftTable room(machine_, (middle_bytes() + scratch_bytes()) / machine_.real_bytes);
  run_split(filter_.data(), filter_.data(), /*is_inverse=*/false,
            scale_ / static_cast<double>(split_length()), room.data(),
            FftTeam(room.data() + middle_bytes()));
}

// Its tiles have an element between them, which keeps them out of one another's cache sets.
int64_t LineFft::middle_bytes() const {
  return whole_lines(divide_up(first_.length(), machine_.kernels.lanes) * (second_.length() + 1) *
                     machine_.element_bytes);
}

int64_t LineFft::workspace_bytes() const {
  return middle_bytes() +
         (split_length() == length_ ? 0 : 2 * machine_.real_bytes * split_length());
}

int64_t LineFft::scratch_bytes() const {
  return std::max(machine_.tile_bytes(first_.length()) + first_.spare_bytes(),
                  second_.spare_bytes());
}

void LineFft::run_split(std::byte* from, std::byte* to, bool is_inverse, double scale,
                        std::byte* middle, const FftTeam& team) const {
  const FftKernels& kernels = machine_.kernels;
  const int64_t lanes = kernels.lanes;
  const int64_t element_bytes = machine_.element_bytes;
  const int64_t rows = first_.length();
  const int64_t columns = second_.length();
  auto columns_of = [&](std::byte* matrix, int64_t height, int64_t width, int64_t tile) {
    return Lines{matrix + tile * element_bytes,         height, 2 * width, 1, /*is_real=*/false,
                 std::min(lanes, width - tile * lanes), 2};
  };
  team.share(divide_up(columns, lanes), rows * element_bytes,
             [&](int64_t begin, int64_t end, std::byte* scratch) {
               for (int64_t tile = begin; tile < end; ++tile) {
                 Lines lines = columns_of(from, rows, columns, tile);
                 kernels.load(lines, first_.places(), scratch);
                 first_.run(scratch, is_inverse, scratch + machine_.tile_bytes(rows));
                 kernels.twist({rows, by_lane_.at(0),
                                tile == 0 ? nullptr : by_tile_.at(2 * tile * rows), is_inverse,
                                lines.count, second_.places() + tile * lanes, middle, columns + 1},
                               scratch);
               }
             });
  team.share(divide_up(rows, lanes), columns * element_bytes,
             [&](int64_t begin, int64_t end, std::byte* scratch) {
               for (int64_t tile = begin; tile < end; ++tile) {
                 std::byte* own = middle + tile * (columns + 1) * element_bytes;
                 second_.run(own, is_inverse, scratch);
                 kernels.store(own, scale, columns_of(to, columns, rows, tile));
               }
             });
}

void LineFft::run(std::byte* from, std::byte* to, std::byte* workspace, const FftTeam& team) const {
  if (split_length() == length_) return run_split(from, to, is_inverse_, scale_, workspace, team);
  const int64_t pair_bytes = 2 * machine_.real_bytes;
  auto multiply = [&](const std::byte* x, const FftTable& factors, std::byte* y, int64_t count) {
    team.share(count, pair_bytes, [&](int64_t begin, int64_t end, std::byte* /*scratch*/) {
      machine_.kernels.multiply(x + begin * pair_bytes, factors.at(2 * begin),
                                y + begin * pair_bytes, end - begin);
    });
  };
  std::byte* padded = workspace + middle_bytes();
  multiply(from, chirp_, padded, length_);
  std::memset(padded + length_ * pair_bytes, 0, (split_length() - length_) * pair_bytes);
  run_split(padded, padded, /*is_inverse=*/false, 1, workspace, team);
  multiply(padded, filter_, padded, split_length());
  run_split(padded, padded, /*is_inverse=*/true, 1, workspace, team);
  multiply(padded, chirp_, to, length_);
}

}  // namespace tenon::cpu

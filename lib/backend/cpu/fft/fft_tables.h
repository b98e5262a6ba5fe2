// The tables of a transform's steps, which are made when its plan is.
#pragma once

#include <complex>
#include <vector>

#include "base/heap.h"
#include "kernels/cpu/fft.h"
#include "kernels/cpu/prefetcher.h"

namespace tenon::cpu {

// exp(-2 pi i k / n), which is exact at the quarter turns.
std::complex<double> root_of_unity(int64_t k, int64_t n);

// The kernels of one level and type, with the sizes of what they work on.
struct FftMachine {
  FftMachine(Simd level, DType dtype)
      : kernels(fft_kernels(level, dtype)),
        real_bytes(size_of(dtype)),
        element_bytes(2 * real_bytes * kernels.lanes) {}

  // What lies `bytes` on from a tile's lines, if those are in one piece or side by side.
  Upcoming upcoming(const Lines& lines, int64_t bytes) const {
    uintptr_t first = as_number(lines.data) + bytes;
    int64_t reals = lines.length * lines.stride;
    if (lines.are_rows() && lines.line_stride >= 0 && lines.line_stride <= reals) {
      return {first, first + ((lines.count - 1) * lines.line_stride + reals) * real_bytes,
              element_bytes};
    }
    if (!lines.are_paired_columns() || lines.stride <= 0) return {};
    return {first, first + reals * real_bytes, lines.stride * real_bytes};
  }

  const FftKernels& kernels;
  int64_t real_bytes;
  int64_t element_bytes;  // Of a tile.
};

// Aligned reals of a machine's type, which start as zeros.
class FftTable {
 public:
  FftTable(const FftMachine& machine, int64_t count);

  void set(int64_t index, double value);
  void set_pair(int64_t index, std::complex<double> value);
  std::byte* data() { return reinterpret_cast<std::byte*>(lines_.data()); }
  const std::byte* at(int64_t index) const {
    return reinterpret_cast<const std::byte*>(lines_.data()) + index * real_bytes_;
  }
  size_t heap_bytes() const { return heap_bytes_of(lines_); }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  int64_t real_bytes_;
  std::vector<Line> lines_;
};

// The transform of a tile, whose length must fit one.
class TileFft {
 public:
  TileFft(const FftMachine& machine, int64_t length, bool is_inverse);
  TileFft(const TileFft&) = delete;
  TileFft& operator=(const TileFft&) = delete;

  int64_t length() const { return all_.length; }
  const int32_t* places() const { return all_.places; }
  int64_t tile_bytes() const { return tile_bytes_; }  // With room for one more element.
  int64_t spare_bytes() const;
  size_t heap_bytes() const { return heap_bytes_of(table_, passes_, places_, sources_); }

  void run(TileWork& work) const { machine_.kernels.transform(all_, work); }

 private:
  FftMachine machine_;
  int64_t tile_bytes_;
  FftTable table_;
  std::vector<FftPass> passes_;
  std::vector<int32_t> places_ = {0};
  std::vector<int32_t> sources_;
  TilePasses all_ = {};
};

// An Untangling, with its factors.
class UntanglingTable {
 public:
  UntanglingTable(const FftMachine& machine, int64_t half, bool is_inverse);

  Untangling step() const { return {half_, is_inverse_, table_.at(0), table_.at(half_ / 2 + 1)}; }
  size_t heap_bytes() const { return table_.heap_bytes(); }

 private:
  int64_t half_;
  bool is_inverse_;
  FftTable table_;
};

}  // namespace tenon::cpu

#include "backend/cpu/fft/fft_tables.h"

#include <cstring>
#include <numbers>
#include <numeric>

#include "backend/cpu/fft/fft_method.h"
#include "base/multiples.h"

namespace tenon::cpu {
namespace {

// The twiddles of all the passes are fewer than the elements, and each pass has its roots.
int64_t pairs_of_passes(int64_t length) {
  Ints radices = fft_radices(length);
  return std::accumulate(radices.begin(), radices.end(), length);
}

}  // namespace

std::complex<double> root_of_unity(int64_t k, int64_t n) {
  int64_t quarters = (4 * k + n / 2) / n;
  double angle =
      std::numbers::pi / 2 * static_cast<double>(4 * k - quarters * n) / static_cast<double>(n);
  std::complex<double> root = {std::cos(angle), -std::sin(angle)};
  if (quarters % 2 == 1) root = {root.imag(), -root.real()};
  return quarters % 4 >= 2 ? -root : root;
}

int64_t FftMachine::tile_bytes(int64_t length) const {
  return round_up(length, kernels.lanes) * element_bytes;
}

FftTable::FftTable(const FftMachine& machine, int64_t count)
    : real_bytes_(machine.real_bytes), lines_(divide_up(count * real_bytes_, sizeof(Line))) {}

void FftTable::set(int64_t index, double value) {
  auto single = static_cast<float>(value);
  std::byte* to = data() + index * real_bytes_;
  real_bytes_ == sizeof(single) ? std::memcpy(to, &single, sizeof(single))
                                : std::memcpy(to, &value, sizeof(value));
}

void FftTable::set_pair(int64_t index, std::complex<double> value) {
  set(2 * index, value.real());
  set(2 * index + 1, value.imag());
}

TileFft::TileFft(const FftMachine& machine, int64_t length)
    : machine_(machine), table_(machine, 2 * pairs_of_passes(length)) {
  constexpr int64_t kNearBytes = 32 << 10;
  int64_t span = 1;
  int64_t next = 0;
  for (int64_t radix : fft_radices(length)) {
    passes_.push_back({radix, span, table_.at(2 * (next + radix)), table_.at(2 * next)});
    for (int64_t q = 0; q < radix; ++q) table_.set_pair(next++, root_of_unity(q, radix));
    std::vector<int32_t> places(span * radix);
    for (int64_t j = 0; j < span; ++j) {
      for (int64_t q = 0; q < radix; ++q) {
        places[j * radix + q] = static_cast<int32_t>(places_[j] + q * span);
        if (j > 0 && q > 0) table_.set_pair(next++, root_of_unity(j * q, radix * span));
      }
    }
    places_ = std::move(places);
    span *= radix;
    if (span * machine.element_bytes <= kNearBytes) near_length_ = span;
  }
  places_.push_back(static_cast<int32_t>(length));
}

int64_t TileFft::spare_bytes() const {
  return passes_.empty() ? 0 : passes_[0].radix * machine_.element_bytes;
}

// Each pass follows as soon as a block of its own is ready, while that is still in a cache.
void TileFft::run(std::byte* tile, bool is_inverse, std::byte* spare) const {
  for (int64_t done = near_length_; done <= length(); done += near_length_) {
    for (const FftPass& pass : passes_) {
      int64_t block = pass.radix * pass.span;
      if (block > near_length_ && done % block != 0) break;
      int64_t count = std::max(block, near_length_);
      machine_.kernels.pass(pass, is_inverse, tile + (done - count) * machine_.element_bytes, count,
                            spare);
    }
  }
}

UntanglingTable::UntanglingTable(const FftMachine& machine, int64_t half, bool is_inverse)
    : half_(half), is_inverse_(is_inverse), table_(machine, 2 * (half / 2 + 1)) {
  for (int64_t k = 0; k <= half / 2; ++k) {
    std::complex<double> root = root_of_unity(k, 2 * half);
    table_.set(k, root.imag());
    table_.set(half / 2 + 1 + k, is_inverse ? root.real() : -root.real());
  }
}

}  // namespace tenon::cpu

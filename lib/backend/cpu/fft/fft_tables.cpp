#include "backend/cpu/fft/fft_tables.h"

#include <algorithm>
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

TileFft::TileFft(const FftMachine& machine, int64_t length, bool is_inverse)
    : machine_(machine),
      tile_bytes_(round_up(length + 1, machine.kernels.lanes) * machine.element_bytes),
      table_(machine, 2 * pairs_of_passes(length)) {
  constexpr int64_t kNearBytes = 32 << 10;
  int64_t near_length = 1;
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
    if (span * machine.element_bytes <= kNearBytes) near_length = span;
  }
  if (is_inverse) std::reverse(places_.begin() + 1, places_.end());
  sources_.resize(length);
  for (int32_t j = 0; j < length; ++j) sources_[places_[j]] = j;
  places_.push_back(static_cast<int32_t>(length));
  all_ = {length, passes_, near_length, places_.data(), sources_.data()};
}

int64_t TileFft::spare_bytes() const {
  return passes_.empty() ? 0 : passes_[0].radix * machine_.element_bytes;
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

#include "kernels/cpu/scan.h"

#include <array>
#include <cmath>

namespace tenon::cpu {
namespace {

// std::complex would zero each total, and call a library function for each product.
template <class T>
struct Complex {
  T real;
  T imag;

  template <class U>
  explicit operator Complex<U>() const {
    return {static_cast<U>(real), static_cast<U>(imag)};
  }
  Complex operator+(Complex other) const { return {real + other.real, imag + other.imag}; }
  Complex operator*(Complex other) const {
    return {real * other.real - imag * other.imag, real * other.imag + imag * other.real};
  }
};

enum class Kind : uint8_t { kSum, kProduct, kRecurrence, kMaximum };

template <class T, class Total, Kind kKind>
void scan(const ScanBlock& block) {
  T* to = reinterpret_cast<T*>(block.to);
  const T* from = reinterpret_cast<const T*>(block.from);
  const T* factors = reinterpret_cast<const T*>(block.factors);
  auto advance = [=](Total& total, int64_t at) {
    if constexpr (kKind == Kind::kRecurrence) total = static_cast<Total>(factors[at]) * total;
    auto value = static_cast<Total>(from[at]);
    if constexpr (kKind == Kind::kMaximum) {
      total = total > value || std::isnan(total) ? total : value;
    } else {
      total = kKind == Kind::kProduct ? total * value : total + value;
    }
    to[at] = static_cast<T>(total);
  };
  const auto [rows, columns, pitch] = std::array{block.rows, block.columns, block.pitch};
  if (columns == 1) {
    auto total = static_cast<Total>(to[0] = from[0]);
    for (int64_t row = 1; row < rows; ++row) advance(total, row * pitch);
    return;
  }
  std::array<Total, kScanColumns> totals;
  for (int64_t i = 0; i < columns; ++i) totals[i] = static_cast<Total>(to[i] = from[i]);
  for (int64_t row = 1; row < rows; ++row) {
    for (int64_t i = 0; i < columns; ++i) advance(totals[i], row * pitch + i);
  }
}

template <class T, class Total = T>
Scanner scanner_of(Combiner combiner, bool has_factors) {
  if (has_factors) return scan<T, Total, Kind::kRecurrence>;
  return combiner == Combiner::kSum ? scan<T, Total, Kind::kSum> : scan<T, Total, Kind::kProduct>;
}

Scanner maximum_scanner(DType dtype) {
  if (dtype == DType::kI64) return scan<int64_t, int64_t, Kind::kMaximum>;
  return dtype == DType::kF32 ? scan<float, float, Kind::kMaximum>
                              : scan<double, double, Kind::kMaximum>;
}

}  // namespace

Scanner scanner(Combiner combiner, bool has_factors, DType dtype) {
  if (combiner == Combiner::kMax) return maximum_scanner(dtype);
  switch (dtype) {
    case DType::kF32:
      return scanner_of<float, double>(combiner, has_factors);
    case DType::kF64:
      return scanner_of<double>(combiner, has_factors);
    case DType::kComplex64:
      return scanner_of<Complex<float>, Complex<double>>(combiner, has_factors);
    case DType::kComplex128:
      return scanner_of<Complex<double>>(combiner, has_factors);
    default:
      return scanner_of<uint64_t>(combiner, has_factors);
  }
}

}  // namespace tenon::cpu

#include "runtime/representable.h"

#include <cmath>
#include <cstring>
#include <functional>
#include <limits>

#include "base/error.h"
#include "base/scalar.h"

namespace tenon {
namespace {

// The bits of an integer type that are not its sign.
int value_bits(DType dtype) {
  return static_cast<int>(8 * size_of(dtype)) - (info(dtype).is_signed ? 1 : 0);
}

// The least magnitude that rounds to an infinity. A half is rounded by way of f32, which takes
// half a unit of f32's last place off its threshold.
double overflow_threshold(DType dtype) {
  if (dtype == DType::kF16) return 0x1.FFEp15 - 0x1p-9;
  if (dtype == DType::kBf16) return 0x1.FFp127 - 0x1p103;
  return dtype == DType::kF32 ? 0x1.FFFFFFp127 : std::numeric_limits<double>::infinity();
}

// The real numbers that a type other than bool can take.
class Range {
 public:
  explicit Range(DType dtype) : is_integer_(is_integer(dtype)) {
    if (is_integer_) {
      most_ = UINT64_MAX >> (64 - value_bits(dtype));
      least_ = info(dtype).is_signed ? -static_cast<int64_t>(most_) - 1 : 0;
    }
    beyond_ = is_integer_ ? std::ldexp(1, value_bits(dtype)) : overflow_threshold(real_type(dtype));
  }

  template <std::integral T>
  bool holds(T value) const {
    if (!is_integer_) return holds(static_cast<double>(value));
    return std::cmp_greater_equal(value, least_) && std::cmp_less_equal(value, most_);
  }
  bool holds(double value) const {
    if (!is_integer_) return !std::isfinite(value) || std::abs(value) < beyond_;
    return value < beyond_ && std::trunc(value) >= static_cast<double>(least_);
  }

 private:
  bool is_integer_;
  int64_t least_ = 0;
  uint64_t most_ = 0;
  double beyond_ = 0;
};

// `Stored` is the type of an element, or of each part of a complex one.
template <class Stored, class Decode = std::identity>
void require_each(std::span<const std::byte> elements, DType from, DType to, Decode decode = {}) {
  const Range range(to);
  const size_t parts = is_complex(from) ? 2 : 1;
  const bool drops_imaginary = is_complex(from) && !is_complex(to);
  for (size_t i = 0; i < elements.size() / sizeof(Stored); ++i) {
    Stored stored;
    std::memcpy(&stored, &elements[i * sizeof(Stored)], sizeof(Stored));
    const auto value = decode(stored);
    if (drops_imaginary && i % 2 == 1 ? value == 0 : range.holds(value)) continue;
    const char* part = parts == 1   ? ""
                       : i % 2 == 0 ? "the real part of "
                                    : "the imaginary part of ";
    fail(Code::kInvalidArgument, part, "element ", i / parts, " is the ", real_type(from), " ",
         value, ", which does not fit in ", to, "; read it as ", from, ", or cast it first");
  }
}

}  // namespace

bool is_always_representable(DType from, DType to) {
  if (from == to || from == DType::kBool || to == DType::kBool) return true;
  if (category(from) > category(to)) return false;
  if (is_integer(to)) {
    return value_bits(from) <= value_bits(to) && (info(to).is_signed || !info(from).is_signed);
  }
  double largest =
      is_integer(from) ? std::ldexp(1, value_bits(from)) : overflow_threshold(real_type(from));
  return largest <= overflow_threshold(real_type(to));
}

void require_representable(std::span<const std::byte> elements, DType from, DType to) {
  if (is_always_representable(from, to)) return;
  switch (real_type(from)) {
    case DType::kI8:
      return require_each<int8_t>(elements, from, to);
    case DType::kI16:
      return require_each<int16_t>(elements, from, to);
    case DType::kI32:
      return require_each<int32_t>(elements, from, to);
    case DType::kI64:
      return require_each<int64_t>(elements, from, to);
    case DType::kU8:
      return require_each<uint8_t>(elements, from, to);
    case DType::kU16:
      return require_each<uint16_t>(elements, from, to);
    case DType::kU32:
      return require_each<uint32_t>(elements, from, to);
    case DType::kU64:
      return require_each<uint64_t>(elements, from, to);
    case DType::kF16:
      return require_each<uint16_t>(elements, from, to, float_from_f16);
    case DType::kBf16:
      return require_each<uint16_t>(elements, from, to, float_from_bf16);
    case DType::kF32:
      return require_each<float>(elements, from, to);
    default:
      return require_each<double>(elements, from, to);
  }
}

}  // namespace tenon

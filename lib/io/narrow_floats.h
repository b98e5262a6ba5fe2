// Floats of 8 and 4 bits, which files hold and tensors do not.
#pragma once

#include <array>
#include <optional>

#include "base/dtype.h"
#include "io/file.h"

namespace tenon::io {

// It has every value of every narrow float.
inline constexpr DType kWidened = DType::kBf16;

struct NarrowFloat {
  // The codes that are no finite number.
  enum class Specials : uint8_t { kNone, kIeee, kNanIsAllOnes, kNanIsMinusZero };

  std::string_view name;  // As safetensors has it.
  int bits;
  int exponent_bits;
  int mantissa_bits;
  int bias;
  Specials specials;
};

// Null if there is none of that name.
const NarrowFloat* find_narrow_float(std::string_view name);
// The bits of a code's value as kWidened.
uint16_t widen(const NarrowFloat& format, int code);
// Nothing if so many elements would end within a byte.
std::optional<uint64_t> packed_bytes(const NarrowFloat& format, uint64_t count);

// The elements of `packed` as kWidened. Each read must take those of whole bytes.
class WideningStream final : public Stream {
 public:
  WideningStream(const NarrowFloat& format, Stream& packed);

 private:
  void fetch(std::byte* to, size_t bytes) override;

  Stream& packed_;
  int bits_;
  std::array<uint16_t, 256> values_{};  // By code.
};

}  // namespace tenon::io

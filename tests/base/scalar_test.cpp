#include "base/scalar.h"

#include <doctest/doctest.h>

#include <cmath>

namespace tenon {
namespace {

template <class T, class Number>
T stored(Number number, DType dtype) {
  T element{};
  Scalar(number).store(dtype, &element);
  return element;
}

TEST_CASE("floats saturate to integers, NaN gives 0, and integers wrap") {
  CHECK(stored<int8_t>(300.0, DType::kI8) == 127);
  CHECK(stored<uint8_t>(-1.0, DType::kU8) == 0);
  CHECK(stored<int32_t>(-2.9, DType::kI32) == -2);
  CHECK(stored<int64_t>(1e19, DType::kI64) == INT64_MAX);
  CHECK(stored<int64_t>(std::nan(""), DType::kI64) == 0);
  CHECK(stored<uint8_t>(int64_t{300}, DType::kU8) == 44);
  CHECK(stored<uint8_t>(0.25, DType::kBool) == 1);
}

TEST_CASE("f16 has the values that its format defines") {
  CHECK(float_from_f16(0x3C00) == 1);
  CHECK(float_from_f16(0xFBFF) == -65504);
  CHECK(float_from_f16(0x0001) == 0x1p-24F);
  CHECK(std::isnan(float_from_f16(f16_from_float(NAN))));
  CHECK(f16_from_float(65520) == 0x7C00);
  CHECK(f16_from_float(-0.0F) == 0x8000);
}

TEST_CASE("halves round to the nearer neighbour, and ties to the even one") {
  auto mistakes = [](uint16_t largest, auto widen, auto narrow) {
    int count = 0;
    for (uint16_t low = 0; low < largest; ++low) {
      float tie = widen(low) + (widen(low + 1) - widen(low)) / 2;
      bool right = narrow(widen(low)) == low && narrow(std::nextafter(tie, 0.0F)) == low &&
                   narrow(tie) == low + low % 2 && narrow(std::nextafter(tie, INFINITY)) == low + 1;
      count += right ? 0 : 1;
    }
    return count;
  };
  CHECK(mistakes(0x7BFF, float_from_f16, f16_from_float) == 0);
  CHECK(mistakes(0x7F7F, float_from_bf16, bf16_from_float) == 0);
}

}  // namespace
}  // namespace tenon

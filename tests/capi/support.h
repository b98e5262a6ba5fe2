// What the tests of the public ABI share.
#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "tenon.h"

template <class T>
struct doctest::StringMaker<std::vector<T>> {
  static String convert(const std::vector<T>& values) {
    String text = "{";
    for (const T& value : values) text += toString(value) + ",";
    return text + "}";
  }
};

namespace tenon::testing {

using Floats = std::vector<float>;
using Sizes = std::vector<int64_t>;

// A CPU device, closed at the end of the test.
struct OnCpu {
  OnCpu() = default;
  OnCpu(const OnCpu&) = delete;
  OnCpu& operator=(const OnCpu&) = delete;
  ~OnCpu() { tn_release(cpu); }

  int64_t stat(tn_stat which) const { return tn_get_stat(cpu, which); }

  tn_device cpu = tn_device_open("cpu");
};

inline tn_tensor floats(tn_scope scope, const Sizes& shape, const Floats& values) {
  return tn_from_host(scope, TN_F32, shape.data(), shape.size(), values.data(),
                      values.size() * sizeof(float));
}

inline tn_tensor pair(tn_scope scope) { return floats(scope, {2}, {1, 2}); }

// Each releases the error that it is given.
inline tn_code code_of(tn_error error) {
  tn_code code = tn_error_code(error);
  tn_release(error);
  return code;
}

inline std::string message_of(tn_error error) {
  std::string message = tn_error_message(error);
  tn_release(error);
  return message;
}

inline Sizes shape_of(tn_tensor x) {
  REQUIRE_EQ(tn_error_message(x), std::string());
  Sizes shape(tn_rank(x));
  REQUIRE_EQ(message_of(tn_shape(x, shape.data(), shape.size())), "");
  return shape;
}

inline Floats values_of(tn_tensor x) {
  size_t count = 1;
  for (int64_t size : shape_of(x)) count *= size;
  Floats values(count);
  REQUIRE_EQ(message_of(tn_to_host(x, TN_F32, values.data(), count * sizeof(float))), "");
  return values;
}

}  // namespace tenon::testing

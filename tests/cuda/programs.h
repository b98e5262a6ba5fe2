// Short ways to make and run programs in the tests of the back end's frame.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <initializer_list>
#include <utility>
#include <vector>

#include "tests/cuda/support.h"

namespace tenon::testing {

using Handles = std::vector<tn_tensor>;

inline tn_tensor integers(tn_scope scope, const Sizes& values) {
  int64_t count = std::ssize(values);
  return tn_from_host(scope, TN_I64, &count, 1, values.data(), values.size() * sizeof(int64_t));
}

inline tn_tensor placeholder_of(tn_scope scope, tn_dtype dtype, int64_t count) {
  return tn_placeholder(scope, dtype, &count, 1);
}

inline tn_program compile(tn_scope scope, const Handles& inputs, const Handles& outputs,
                          std::initializer_list<std::pair<tn_tensor, tn_tensor>> stores = {}) {
  tn_updates updates = tn_updates_new(scope);
  for (auto [variable, value] : stores) {
    REQUIRE_EQ(message_of(tn_updates_add(updates, variable, value)), "");
  }
  tn_program program =
      tn_compile(scope, inputs.data(), inputs.size(), outputs.data(), outputs.size(), updates);
  REQUIRE_EQ(std::string(tn_error_message(program)), "");
  return program;
}

// For a program of at most one output, which is an error if the run fails.
inline tn_tensor run(tn_scope scope, tn_program program, const Handles& inputs) {
  tn_tensor output = 0;
  auto outputs = static_cast<size_t>(tn_program_output_count(program));
  tn_error error = tn_run(scope, program, inputs.data(), inputs.size(), &output, outputs);
  if (outputs == 0) return error;
  tn_release(error);
  return output;
}

// Adds the sum of all its elements to each, so many times. That takes two kernels a time.
inline tn_tensor add_sums(tn_scope scope, tn_tensor x, int times) {
  for (int i = 0; i < times; ++i) x = tn_add(scope, x, tn_sum_all(scope, x));
  return x;
}

// What that makes of {a, b}.
inline Floats with_sums(float a, float b, int times) {
  for (int i = 0; i < times; ++i) {
    float sum = a + b;
    a += sum;
    b += sum;
  }
  return {a, b};
}

inline std::string text_of(tn_text text) {
  std::string copy(tn_text_copy(text, nullptr, 0), '\0');
  tn_text_copy(text, copy.data(), copy.size() + 1);
  return copy.c_str();
}

struct TemporaryFolder {
  TemporaryFolder() { REQUIRE(mkdtemp(path.data()) != nullptr); }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { std::filesystem::remove_all(path); }

  std::string path = std::filesystem::temp_directory_path() / "tenon-XXXXXX";
};

}  // namespace tenon::testing

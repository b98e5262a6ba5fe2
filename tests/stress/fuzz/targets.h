// What is fuzzed. libFuzzer drives these at length, and a test replays their seeds with any
// compiler.
#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::testing {

struct FuzzTarget {
  const char* name;
  // Inputs that the library accepts.
  std::vector<std::string> (*seeds)();
  // Returns whether it accepted this one. Throws on a finding that no sanitizer would report.
  bool (*run)(std::string_view input);
};

extern const FuzzTarget kSafetensors;
extern const FuzzTarget kNpy;
extern const FuzzTarget kNpz;
extern const FuzzTarget kGguf;
extern const FuzzTarget kEinsum;
extern const FuzzTarget kOnnx;
extern const FuzzTarget kCalls;
inline constexpr std::array kFuzzTargets = {&kSafetensors, &kNpy,  &kNpz,  &kGguf,
                                            &kEinsum,      &kOnnx, &kCalls};

inline void expect(bool holds, const std::string& finding) {
  if (!holds) throw std::logic_error(finding);
}

}  // namespace tenon::testing

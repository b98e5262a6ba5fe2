// How long the stress tests run, and from which seed.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <random>

namespace tenon::testing {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

inline double setting(const char* variable, double otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::strtod(text, nullptr) : otherwise;
}

// TENON_STRESS goes from 0, the default, for the brief form to 1 for the full one.
inline int64_t length(int64_t brief, int64_t full) {
  double share = setting("TENON_STRESS", 0);
  return brief + static_cast<int64_t>(share * static_cast<double>(full - brief));
}

// One of many streams of numbers, all of which TENON_SEED decides.
class Dice {
 public:
  explicit Dice(uint64_t stream = 0)
      : engine_((static_cast<uint64_t>(setting("TENON_SEED", 1)) << 32) + stream) {}

  size_t below(size_t count) { return engine_() % count; }
  bool one_in(size_t count) { return below(count) == 0; }
  template <class Items>
  auto& among(Items& items) {
    return items[below(std::size(items))];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace tenon::testing

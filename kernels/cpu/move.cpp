#include "kernels/cpu/move.h"

#include <cmath>
#include <cstring>
#include <tuple>
#include <utility>

namespace tenon::cpu {
namespace {

// A way to move elements has their size, `one` for a single element, `run` for adjacent ones, and
// `spread` for one element into many.
template <int64_t kSize>
struct Replace {
  static constexpr int64_t kBytes = kSize;

  static void one(std::byte* to, const std::byte* from) { std::memcpy(to, from, kBytes); }

  static void run(std::byte* to, const std::byte* from, int64_t count) {
    std::memcpy(to, from, count * kBytes);
  }

  static void spread(std::byte* to, const std::byte* from, int64_t count) {
    constexpr std::array<std::byte, kBytes> kZero{};
    std::array<std::byte, kBytes> value;
    one(value.data(), from);
    if (value == kZero) {
      std::memset(to, 0, count * kBytes);
    } else {
      for (int64_t i = 0; i < count; ++i) one(to + i * kBytes, value.data());
    }
  }
};

template <class T, Combiner kCombiner>
struct Combine {
  static constexpr int64_t kBytes = sizeof(T);

  static T combine(T old, T update) {
    if constexpr (kCombiner == Combiner::kSum) {
      return old + update;
    } else {
      bool beats = kCombiner == Combiner::kMax ? update > old : update < old;
      return beats || std::isnan(update) ? update : old;
    }
  }

  static void one(std::byte* to, const std::byte* from) { run(to, from, 1); }

  static void run(std::byte* to, const std::byte* from, int64_t count) {
    T* __restrict target = reinterpret_cast<T*>(to);
    const T* __restrict updates = reinterpret_cast<const T*>(from);
    for (int64_t i = 0; i < count; ++i) target[i] = combine(target[i], updates[i]);
  }

  static void spread(std::byte* to, const std::byte* from, int64_t count) {
    for (int64_t i = 0; i < count; ++i) one(to + i * kBytes, from);
  }
};

template <class Way, bool kScatters>
void move_elements(const Nest& nest, int64_t begin, int64_t end, Move move) {
  const Offsets step = nest.strides();
  auto to = [move](Offsets at) {
    return move.to + (at.to + (kScatters ? move.starts[at.start] : 0)) * Way::kBytes;
  };
  auto from = [move](Offsets at) {
    return move.from + (at.from + (kScatters ? 0 : move.starts[at.start])) * Way::kBytes;
  };
  if (step == Offsets{1, 1, 0}) {
    nest.walk(begin, end, [=](Offsets at, int64_t count) { Way::run(to(at), from(at), count); });
  } else if (step == Offsets{1, 0, 0}) {
    nest.walk(begin, end, [=](Offsets at, int64_t count) { Way::spread(to(at), from(at), count); });
  } else {
    nest.walk(begin, end, [=](Offsets at, int64_t count) {
      // Copies, since a store of bytes could change anything in memory as far as the compiler
      // knows.
      const auto [target, source, stride] = std::tuple(to, from, step);
      for (; count > 0; --count, at = at + stride) Way::one(target(at), source(at));
    });
  }
}

template <bool kScatters>
Mover replacer(int64_t element_bytes) {
  switch (element_bytes) {
    case 1:
      return move_elements<Replace<1>, kScatters>;
    case 2:
      return move_elements<Replace<2>, kScatters>;
    case 4:
      return move_elements<Replace<4>, kScatters>;
    case 8:
      return move_elements<Replace<8>, kScatters>;
    default:
      return move_elements<Replace<16>, kScatters>;
  }
}

// Sums are taken in `Wrapping`, since signed overflow is undefined.
template <class T, class Wrapping = T>
Mover combiner_of(Combiner combiner) {
  if (combiner == Combiner::kSum) return move_elements<Combine<Wrapping, Combiner::kSum>, true>;
  if (combiner == Combiner::kMax) return move_elements<Combine<T, Combiner::kMax>, true>;
  return move_elements<Combine<T, Combiner::kMin>, true>;
}

// Most index vectors have one entry, and given an array of one this keeps all in registers.
template <class Components>
std::optional<BadIndex> locate_with(const Nest& nest, int64_t begin, int64_t end,
                                    Components components, const int64_t* indices,
                                    int64_t* starts) {
  std::optional<BadIndex> bad;
  int64_t* next = starts + begin;
  nest.walk(
      begin, end,
      [&bad, &next, components, indices, step = nest.strides()](Offsets at, int64_t count) {
        if (bad) return;
        int64_t* __restrict run = std::exchange(next, next + count);
        for (int64_t i = 0; i < count; ++i, at = at + step) {
          int64_t start = at.to;
          for (size_t which = 0; which < components.size(); ++which) {
            int64_t index = indices[at.from + components[which].offset];
            if (static_cast<uint64_t>(index) >= static_cast<uint64_t>(components[which].count)) {
              bad = BadIndex{which, index};
              return;
            }
            start += index * components[which].stride;
          }
          run[i] = start;
        }
      });
  return bad;
}

}  // namespace

Mover gatherer(int64_t element_bytes) { return replacer<false>(element_bytes); }

Mover scatterer(Combiner combiner, DType dtype) {
  if (combiner == Combiner::kReplace) return replacer<true>(size_of(dtype));
  switch (dtype) {
    case DType::kBool:
      return combiner_of<uint8_t>(combiner == Combiner::kSum ? Combiner::kMax : combiner);
    case DType::kI8:
      return combiner_of<int8_t, uint8_t>(combiner);
    case DType::kU8:
      return combiner_of<uint8_t>(combiner);
    case DType::kI16:
      return combiner_of<int16_t, uint16_t>(combiner);
    case DType::kU16:
      return combiner_of<uint16_t>(combiner);
    case DType::kU32:
      return combiner_of<uint32_t>(combiner);
    case DType::kI32:
      return combiner_of<int32_t, uint32_t>(combiner);
    case DType::kI64:
      return combiner_of<int64_t, uint64_t>(combiner);
    case DType::kU64:
      return combiner_of<uint64_t>(combiner);
    case DType::kF32:
      return combiner_of<float>(combiner);
    default:
      return combiner_of<double>(combiner);
  }
}

std::optional<BadIndex> locate(const Nest& nest, int64_t begin, int64_t end,
                               std::span<const Component> components, const int64_t* indices,
                               int64_t* starts) {
  if (components.size() != 1) return locate_with(nest, begin, end, components, indices, starts);
  return locate_with(nest, begin, end, std::array{components[0]}, indices, starts);
}

}  // namespace tenon::cpu

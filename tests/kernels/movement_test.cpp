// The kernels that move, scan and sort data, beside plain loops.
#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "kernels/cpu/move.h"
#include "kernels/cpu/scan.h"
#include "kernels/cpu/sort.h"

namespace tenon::cpu {
namespace {

template <class T>
std::byte* bytes_of(std::vector<T>& values) {
  return reinterpret_cast<std::byte*>(values.data());
}

TEST_CASE("a nest visits any range of its iterations in row-major order") {
  Nest nest;
  for (Nest::Level level : {Nest::Level{2, {100}}, {3, {-20}}, {1, {7}}, {2, {4}}, {4, {1}}}) {
    nest.add(level);
  }
  std::vector<int64_t> all;
  for (int64_t i = 0; i < 48; ++i) all.push_back(i / 24 * 100 - i / 8 % 3 * 20 + i % 8);
  REQUIRE(nest.count() == 48);
  for (int64_t begin = 0; begin <= 48; ++begin) {
    for (int64_t end = begin; end <= 48; ++end) {
      std::vector<int64_t> seen;
      nest.walk(begin, end, [&](Offsets at, int64_t count) {
        for (int64_t i = 0; i < count; ++i) seen.push_back(at.to + i * nest.strides().to);
      });
      CHECK(seen == std::vector<int64_t>(all.begin() + begin, all.begin() + end));
    }
  }
}

TEST_CASE("a gather moves elements of every size, whatever their stride") {
  const std::vector<int64_t> starts = {40, 0, 13};
  for (int64_t size : {1, 2, 4, 8, 16}) {
    for (int64_t stride : {0, 1, 2}) {
      std::vector<uint8_t> from(80 * size);
      std::iota(from.begin(), from.end(), 0);
      std::vector<uint8_t> expected;
      for (int64_t i = 0; i < 57 * size; ++i) {
        int64_t element = i / size;
        expected.push_back(from[(starts[element / 19] + element % 19 * stride) * size + i % size]);
      }
      Nest nest;
      nest.add({3, {19, 0, 1}});
      nest.add({19, {1, stride, 0}});
      std::vector<uint8_t> to(expected.size());
      gatherer(size)(nest, 0, nest.count(), {bytes_of(to), bytes_of(from), starts.data()});
      CHECK(to == expected);
    }
  }
}

TEST_CASE("a scatter applies repeated indices in order, and its sums wrap") {
  auto scattered = [](Combiner combiner) {
    const std::vector<int64_t> starts = {1, 0, 1};
    std::vector<int32_t> updates = {INT32_MAX, -4, 2};
    std::vector<int32_t> x = {5, 0, 9};
    Nest nest;
    nest.add({3, {0, 1, 1}});
    scatterer(combiner, DType::kI32)(nest, 0, 3, {bytes_of(x), bytes_of(updates), starts.data()});
    return x;
  };
  CHECK(scattered(Combiner::kReplace) == std::vector<int32_t>{-4, 2, 9});
  CHECK(scattered(Combiner::kSum) == std::vector<int32_t>{1, INT32_MIN + 1, 9});
  CHECK(scattered(Combiner::kMax) == std::vector<int32_t>{5, INT32_MAX, 9});
  CHECK(scattered(Combiner::kMin) == std::vector<int32_t>{-4, 0, 9});
}

TEST_CASE("a scan writes its own columns and no others") {
  constexpr int64_t kPitch = kScanColumns + 1;
  for (int64_t columns : {int64_t{1}, int64_t{7}, kScanColumns}) {
    std::vector<float> from(3 * kPitch);
    std::iota(from.begin(), from.end(), 1.0F);
    std::vector<float> expected(from.size(), -1);
    for (int64_t i = 0; i < std::ssize(from); ++i) {
      if (i % kPitch < columns) expected[i] = from[i] + (i < kPitch ? 0 : expected[i - kPitch]);
    }
    std::vector<float> to(from.size(), -1);
    scanner(Combiner::kSum, false,
            DType::kF32)({bytes_of(to), bytes_of(from), nullptr, 3, columns, kPitch});
    CHECK(to == expected);
  }
}

TEST_CASE("every sorting method is stable, in both directions") {
  std::mt19937 random(1);
  for (auto [length, kept] :
       {std::pair{1, 1}, {63, 63}, {64, 64}, {999, 999}, {999, 40}, {999, 31}}) {
    for (bool descending : {false, true}) {
      std::vector<float> line(length);
      for (float& value : line) value = static_cast<float>(random() % 200) / 3 - 30;
      std::vector<int64_t> expected(length);
      std::iota(expected.begin(), expected.end(), 0);
      std::stable_sort(expected.begin(), expected.end(), [&](int64_t a, int64_t b) {
        return descending ? line[a] > line[b] : line[a] < line[b];
      });
      expected.resize(kept);

      SortShape shape{DType::kF32, descending, length, kept, 1};
      std::vector<int64_t> scratch(sort_scratch_bytes(shape) / 8);
      std::vector<float> values(kept);
      std::vector<int64_t> indices(kept);
      sort_line(shape, bytes_of(line), bytes_of(values), indices.data(), bytes_of(scratch));
      CHECK(indices == expected);
      CHECK(values.back() == line[expected.back()]);
    }
  }
}

}  // namespace
}  // namespace tenon::cpu

#include "kernels/cpu/sort.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <utility>

namespace tenon::cpu {
namespace {

// Below this length, clearing and summing a radix sort's counts costs more than comparing.
constexpr int64_t kRadixLength = 64;
// A heap beats sorting everything when it keeps no more than this share of the line.
constexpr int64_t kHeapShare = 32;

bool uses_heap(const SortShape& shape) { return shape.kept <= shape.length / kHeapShare; }

// Maps an element's bits to an unsigned key that ascends in the order wanted.
template <class Bits>
class Order {
 public:
  Order(DType dtype, bool descending)
      : flip_(descending ? kAll : 0), bias_(info(dtype).is_signed ? kSign : 0) {
    if (dtype == DType::kF16) infinity_ = static_cast<Bits>(0x7c00);
    if (dtype == DType::kBf16) infinity_ = static_cast<Bits>(0x7f80);
    if (dtype == DType::kF32) infinity_ = static_cast<Bits>(0x7f800000);
    if (dtype == DType::kF64) infinity_ = static_cast<Bits>(0x7ff0000000000000);
  }

  Bits key(Bits bits) const {
    if (infinity_ == 0) return bits ^ bias_ ^ flip_;
    Bits magnitude = bits & (kSign - 1);
    Bits negative = Bits{0} - (bits >> (8 * sizeof(Bits) - 1));
    Bits ascending = kSign + ((magnitude ^ negative) - negative);
    return (magnitude > infinity_ ? kAll : ascending) ^ flip_;
  }

 private:
  static constexpr Bits kAll = static_cast<Bits>(-1);
  static constexpr Bits kSign = kAll / 2 + 1;

  Bits flip_;
  Bits bias_;
  Bits infinity_ = 0;  // 0 for integers.
};

// Comparing the index too makes any sort stable.
struct Entry {
  uint64_t key;
  int64_t index;

  bool operator<(const Entry& other) const {
    return key < other.key || (key == other.key && index < other.index);
  }
};

// Sorts by one byte at a time, from the least significant, and returns the array that ends sorted.
Entry* radix_sort(Entry* entries, Entry* spare, int64_t count, int key_bytes) {
  for (int shift = 0; shift < 8 * key_bytes; shift += 8) {
    auto digit = [shift](const Entry& entry) { return entry.key >> shift & 0xff; };
    std::array<int64_t, 256> places{};
    for (const Entry& entry : std::span(entries, count)) ++places[digit(entry)];
    if (places[digit(entries[0])] == count) continue;
    int64_t total = 0;
    for (int64_t& place : places) total += std::exchange(place, total);
    for (const Entry& entry : std::span(entries, count)) spare[places[digit(entry)]++] = entry;
    std::swap(entries, spare);
  }
  return entries;
}

template <class Bits>
void sort_bits(const SortShape& shape, const std::byte* from, std::byte* values, int64_t* indices,
               Entry* entries) {
  constexpr int64_t kBytes = sizeof(Bits);
  const Order<Bits> order(shape.dtype, shape.descending);
  auto element = [from, stride = shape.stride](int64_t i) { return from + i * stride * kBytes; };
  auto entry = [&](int64_t i) {
    Bits bits = 0;
    std::memcpy(&bits, element(i), kBytes);
    return Entry{order.key(bits), i};
  };
  const int64_t length = shape.length;
  const int64_t held = uses_heap(shape) ? shape.kept : length;
  for (int64_t i = 0; i < held; ++i) entries[i] = entry(i);
  if (held < length) std::make_heap(entries, entries + held);
  for (int64_t i = held; i < length; ++i) {
    Entry candidate = entry(i);
    if (candidate.key >= entries[0].key) continue;
    std::pop_heap(entries, entries + held);
    entries[held - 1] = candidate;
    std::push_heap(entries, entries + held);
  }
  if (held == length && length >= kRadixLength) {
    entries = radix_sort(entries, entries + length, length, kBytes);
  } else {
    std::sort(entries, entries + held);
  }
  for (int64_t i = 0; i < shape.kept; ++i) {
    indices[i * shape.stride] = entries[i].index;
    std::memcpy(values + i * shape.stride * kBytes, element(entries[i].index), kBytes);
  }
}

}  // namespace

int64_t sort_scratch_bytes(const SortShape& shape) {
  return (uses_heap(shape) ? shape.kept : 2 * shape.length) * int64_t{sizeof(Entry)};
}

void sort_line(const SortShape& shape, const std::byte* from, std::byte* values, int64_t* indices,
               std::byte* scratch) {
  auto* entries = reinterpret_cast<Entry*>(scratch);
  switch (size_of(shape.dtype)) {
    case 1:
      return sort_bits<uint8_t>(shape, from, values, indices, entries);
    case 2:
      return sort_bits<uint16_t>(shape, from, values, indices, entries);
    case 4:
      return sort_bits<uint32_t>(shape, from, values, indices, entries);
    default:
      return sort_bits<uint64_t>(shape, from, values, indices, entries);
  }
}

}  // namespace tenon::cpu

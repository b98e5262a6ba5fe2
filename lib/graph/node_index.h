// A map from nodes to small numbers, for walks over a graph. Marks in the nodes themselves would
// be faster, but scalars are shared between devices, and so between locks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tenon {

class NodeIndex {
 public:
  static constexpr int32_t kAbsent = -1;

  [[gnu::always_inline]] int32_t find(const void* node) const {
    if (count_ == 0) return kAbsent;
    const Entry& entry = entries_[place_of(node)];
    return entry.epoch == epoch_ ? entry.number : kAbsent;
  }

  // The node must be absent.
  void insert(const void* node, int32_t number) {
    if (!has_room_for(count_ + 1)) reserve(count_ + 1);
    entries_[place_of(node)] = {node, number, epoch_};
    ++count_;
  }

  void reserve(size_t count);
  // Takes constant time, and keeps the memory.
  void clear();

 private:
  struct Entry {
    const void* node;
    int32_t number;
    uint32_t epoch;
  };

  // Where the node is, or would go. Nodes that were made together lie together and are walked
  // together, so the first place to try follows the address: a scattered one would miss the cache
  // in a large graph. The later places are scattered, or runs of full ones would grow long.
  size_t place_of(const void* node) const {
    constexpr int kNodeBits = 8;  // A node is a little larger than this, so no two begin alike.
    auto address = reinterpret_cast<uintptr_t>(node);
    size_t step = (address * 0x9E3779B97F4A7C15) >> 32 | 1;
    for (size_t place = address >> kNodeBits;; place += step) {
      place &= entries_.size() - 1;
      if (entries_[place].epoch != epoch_ || entries_[place].node == node) return place;
    }
  }
  bool has_room_for(size_t count) const { return 3 * count <= 2 * entries_.size(); }

  std::vector<Entry> entries_;  // A power of two long.
  size_t count_ = 0;
  uint32_t epoch_ = 1;
};

}  // namespace tenon

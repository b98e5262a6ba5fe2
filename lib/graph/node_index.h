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

  int32_t find(const void* node) const {
    if (count_ == 0) return kAbsent;
    for (size_t place = home(node);; place = (place + 1) & (entries_.size() - 1)) {
      const Entry& entry = entries_[place];
      if (entry.epoch != epoch_) return kAbsent;
      if (entry.node == node) return entry.number;
    }
  }

  // The node must be absent.
  void insert(const void* node, int32_t number) {
    if (2 * ++count_ > entries_.size()) grow();
    size_t place = home(node);
    while (entries_[place].epoch == epoch_) place = (place + 1) & (entries_.size() - 1);
    entries_[place] = {node, number, epoch_};
  }

  // Takes constant time, and keeps the memory.
  void clear();

 private:
  struct Entry {
    const void* node;
    int32_t number;
    uint32_t epoch;
  };

  size_t home(const void* node) const {
    return (reinterpret_cast<uintptr_t>(node) * 0x9E3779B97F4A7C15) >> shift_;
  }
  void grow();

  std::vector<Entry> entries_;
  size_t count_ = 0;
  uint32_t epoch_ = 1;
  int shift_ = 0;
};

}  // namespace tenon

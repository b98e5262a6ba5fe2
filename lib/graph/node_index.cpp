#include "graph/node_index.h"

#include <algorithm>
#include <bit>

namespace tenon {

void NodeIndex::clear() {
  count_ = 0;
  if (++epoch_ == 0) *this = NodeIndex();
}

void NodeIndex::grow() {
  NodeIndex larger;
  larger.entries_.resize(std::max<size_t>(4 * entries_.size(), 128));
  larger.shift_ = 64 - std::countr_zero(larger.entries_.size());
  for (const Entry& entry : entries_) {
    if (entry.epoch == epoch_) larger.insert(entry.node, entry.number);
  }
  larger.count_ = count_;
  *this = std::move(larger);
}

}  // namespace tenon

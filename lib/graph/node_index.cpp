#include "graph/node_index.h"

namespace tenon {
namespace {

// Smaller tables grow in longer strides, since spare room costs little while it is in the cache.
constexpr size_t kLargeTable = size_t{1} << 15;

}  // namespace

void NodeIndex::clear() {
  count_ = 0;
  if (++epoch_ == 0) *this = NodeIndex();
}

void NodeIndex::reserve(size_t count) {
  if (has_room_for(count)) return;
  NodeIndex larger;
  size_t size = 128;
  while (3 * count > 2 * size) size *= size < kLargeTable ? 4 : 2;
  larger.entries_.resize(size);
  for (const Entry& entry : entries_) {
    if (entry.epoch == epoch_) larger.insert(entry.node, entry.number);
  }
  *this = std::move(larger);
}

}  // namespace tenon

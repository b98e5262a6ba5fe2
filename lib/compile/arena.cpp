#include "compile/arena.h"

#include <algorithm>

#include "base/error.h"
#include "base/shape.h"

namespace tenon {
namespace {

int64_t padded(int64_t bytes) { return (std::max<int64_t>(bytes, 1) + 63) / 64 * 64; }

}  // namespace

int64_t Arena::reserve(int64_t bytes) {
  bytes = padded(bytes);
  if (auto best = by_bytes_.lower_bound({bytes, 0}); best != by_bytes_.end()) {
    auto [room, offset] = *best;
    remove_gap(gaps_.find(offset));
    if (room > bytes) add_gap(offset + bytes, room - bytes);
    return offset;
  }
  int64_t offset = size_;
  if (!gaps_.empty() && gaps_.rbegin()->first + gaps_.rbegin()->second == size_) {
    offset = gaps_.rbegin()->first;
    remove_gap(std::prev(gaps_.end()));
  }
  size_ = offset + bytes;
  if (size_ > kMaxTensorBytes) {
    fail(Code::kOutOfMemory, "out of memory: the temporaries need more than 2^56 bytes");
  }
  return offset;
}

void Arena::release(int64_t offset, int64_t bytes) {
  bytes = padded(bytes);
  if (auto after = gaps_.find(offset + bytes); after != gaps_.end()) {
    bytes += after->second;
    remove_gap(after);
  }
  if (auto before = gaps_.lower_bound(offset); before != gaps_.begin()) {
    --before;
    if (before->first + before->second == offset) {
      offset = before->first;
      bytes += before->second;
      remove_gap(before);
    }
  }
  add_gap(offset, bytes);
}

void Arena::add_gap(int64_t offset, int64_t bytes) {
  gaps_.emplace(offset, bytes);
  by_bytes_.emplace(bytes, offset);
}

void Arena::remove_gap(Gaps::iterator gap) {
  by_bytes_.erase({gap->second, gap->first});
  gaps_.erase(gap);
}

}  // namespace tenon

#include "runtime/outlines.h"

#include <bit>

namespace tenon {
namespace {

// The ranges are 0, 1, 2 to 7, 8 to 31, and so on. Within one, the best fusion hardly differs.
std::vector<int64_t> ranges_of(KeyView head) {
  std::vector<int64_t> words(head.begin(), head.end());
  for (size_t last = 2 * kHeadRecordWords - 1; last < words.size(); last += kHeadRecordWords) {
    auto size = static_cast<uint64_t>(words[last]);
    if (size > 1) words[last] = 1 + static_cast<int64_t>(std::bit_width(size)) / 2;
  }
  return words;
}

}  // namespace

Outlines::Compiled Outlines::compile(KeyView key, Backend& backend) {
  KeyView head = key_head(key);
  std::unique_lock guard(mutex_);
  // On a GPU, what is fused with a sum may change its order.
  bool may_share = head.size() > kHeadRecordWords && backend.place().is_host();
  if (!may_share || !std::exchange(has_compiled_, true)) {
    guard.unlock();
    return {tenon::compile(key, backend), nullptr};
  }
  std::vector<int64_t> ranges = ranges_of(head);
  const std::shared_ptr<const Outline> known = by_range_[ranges].lock();
  guard.unlock();
  std::shared_ptr<const Outline> outline = known;
  Plan plan = tenon::compile(key, backend, outline);
  if (outline == known) return {std::move(plan), nullptr};
  guard.lock();
  std::erase_if(by_range_, [](const auto& entry) { return entry.second.expired(); });
  by_range_[ranges] = outline;
  return {std::move(plan), std::move(outline)};
}

}  // namespace tenon

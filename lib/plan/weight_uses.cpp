#include "plan/weight_uses.h"

#include <algorithm>

namespace tenon {

bool WeightUse::can_read(const Panels& order) const {
  if (order.is_plain() || order == panels) return true;
  if (kind == Kind::kOwnPanels || order.taps != 1 || !order.has_matrices_of(panels)) return false;
  if (kind == Kind::kRows) return true;
  // Columns are copied in whole vectors, and a narrower SIMD level's panels may end within one. The
  // reader's lanes are a power of two that divides its own width, and fill at most a cache line.
  int most_lanes =
      std::min(panels.width & -panels.width, 64 / std::max<int>(panels.element_bytes, 4));
  bool is_aligned = order.is_transposed != panels.is_transposed || order.width % most_lanes == 0;
  return is_aligned && order.interleaved_lanes == 0;
}

void WeightUses::add(const WeightUse& use) {
  std::span<const WeightUse> known = of(use.slot);
  if (std::ranges::find(known, use) != known.end()) return;
  uses_.insert(std::ranges::upper_bound(uses_, use.slot, {}, &WeightUse::slot), use);
}

void WeightUses::add_plain(uint32_t slot) {
  if (slot >= plain_.size()) plain_.resize(slot + 1);
  plain_[slot] = true;
}

void WeightUses::finish() {
  std::erase_if(uses_, [&](const WeightUse& use) { return is_plain(use.slot); });
  uses_.shrink_to_fit();
}

std::span<const WeightUse> WeightUses::of(uint32_t slot) const {
  return {std::ranges::lower_bound(uses_, slot, {}, &WeightUse::slot),
          std::ranges::upper_bound(uses_, slot, {}, &WeightUse::slot)};
}

bool WeightUses::can_read(uint32_t slot, const Panels& order) const {
  if (is_plain(slot)) return order.is_plain();
  return std::ranges::all_of(of(slot), [&](const WeightUse& use) { return use.can_read(order); });
}

Panels WeightUses::best_order(uint32_t slot, int64_t bytes) const {
  for (const WeightUse& use : of(slot)) {
    Panels order = use.panels;
    if (use.kind == WeightUse::Kind::kRows || order.bytes() != bytes) continue;
    if (can_read(slot, order)) return order;
    order.interleaved_lanes = 0;
    if (can_read(slot, order)) return order;
  }
  return {};
}

}  // namespace tenon

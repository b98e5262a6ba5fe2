#include "backend/cpu/weight/held_weights.h"

#include <algorithm>

#include "base/error.h"
#include "plan/control.h"
#include "plan/geometry.h"
#include "plan/packed_cache.h"

namespace tenon::cpu {
namespace {

bool is_input(const Plan& plan, uint32_t slot) {
  return slot >= Plan::kFirstInputSlot && slot < plan.first_output_slot();
}

// The input that the edits in `slot` may be made in, if there are any. Otherwise `slot` itself.
uint32_t edited_slot(const Plan& plan, uint32_t slot) {
  if (slot < plan.first_output_slot() || slot >= plan.first_output_slot() + plan.outputs.size()) {
    return slot;
  }
  const Plan::Output& output = plan.outputs[slot - plan.first_output_slot()];
  return output.is_edit ? Plan::kFirstInputSlot + output.overwrites : slot;
}

void note_plain_use(const Operand& x, Plan& plan) {
  uint32_t slot = edited_slot(plan, x.slot);
  if (is_input(plan, slot)) plan.weights.add_plain(slot);
}

// A body reads what it captures where it lies, so its uses are the group's.
void note_bodies_uses(const Group& group, Plan& plan) {
  attr::Loop loop = unpack<attr::Control>(group.attributes).loop;
  for (int64_t i = 0; i < std::ssize(group.inputs); ++i) {
    const Operand& input = group.inputs[i];
    bool is_captured = i >= loop.carried + loop.sliced && input.offset == 0;
    if (!is_captured || !is_input(plan, input.slot)) note_plain_use(input, plan);
  }
  for (const auto& body : group.bodies) {
    const Plan& inner = body->plan;
    for (uint32_t i = 0; i < body->inputs.size(); ++i) {
      uint32_t slot = group.inputs[body->inputs[i]].slot;
      uint32_t inner_slot = Plan::kFirstInputSlot + i;
      if (!is_input(plan, slot)) continue;
      if (inner.weights.is_plain(inner_slot) || std::ranges::count(inner.results, inner_slot) > 0) {
        plan.weights.add_plain(slot);
      }
      for (const WeightUse& use : inner.weights.of(inner_slot)) {
        plan.weights.add({use.panels, use.kind, slot});
      }
    }
  }
}

int64_t count_movable(const Plan& plan, const Bindings& bindings) {
  if (bindings.buffers.empty()) return 0;
  return std::ranges::count_if(bindings.buffers.subspan(Plan::kFirstInputSlot, plan.input_count),
                               [](const Ref<Buffer>& x) { return x && x->can_move(); });
}

void unpack_weight(const Launch& launch, Reading& reading) {
  Ref<Buffer> room = reading.allocate_room();
  unpack_panels(launch, reading.panels(), reading.data(), room->data());
  reading.move_to(std::move(room), {});
}

void pack_weight(const Launch& launch, Reading& reading, const Panels& order) {
  if (!reading.panels().is_plain()) unpack_weight(launch, reading);
  Ref<Buffer> room = reading.allocate_room();
  launch.parallel(order.count(), [&](int64_t panel, int /*thread*/) {
    order.pack(panel, reading.data(), room->data());
  });
  reading.move_to(std::move(room), order);
}

void arrange_weight(const Launch& launch, uint32_t slot, Reading& reading) {
  const WeightUses& uses = launch.plan.weights;
  Buffer& buffer = *launch.bindings.buffers[slot];
  if (!uses.can_read(slot, reading.panels())) unpack_weight(launch, reading);
  Panels best = uses.best_order(slot, static_cast<int64_t>(buffer.bytes()));
  // A plan that only gathers from it, edits it or never reads it, has no say.
  if (best.is_plain() && !uses.is_plain(slot)) return;
  if (!reading.wish_for(best)) return;
  try {
    pack_weight(launch, reading, best);
    launch.packed.forget(buffer);
  } catch (const std::exception&) {
    return;  // Memory is short, so the kernels pack as they go.
  }
}

}  // namespace

std::optional<WeightUse> row_gathering(const Group& group) {
  if (group.primitive != Primitive::kGather) return std::nullopt;
  const Operand& x = group.inputs[0];
  auto windows = unpack<attr::Gather>(group.attributes);
  bool takes_rows = x.shape.size() == 2 && x.offset == 0 && is_contiguous(x) &&
                    windows.index_map == Axes{0} && windows.collapsed_axes == Axes{0} &&
                    windows.slice_sizes[1] == x.shape[1] &&
                    windows.offset_axes == Axes{std::ssize(group.results[0].shape) - 1};
  if (!takes_rows) return std::nullopt;
  return WeightUse{{.items = 1,
                    .depth = x.shape[0],
                    .columns = x.shape[1],
                    .element_bytes = static_cast<uint8_t>(size_of(x.dtype))},
                   WeightUse::Kind::kRows,
                   x.slot};
}

bool reads_turned(const Group& group, const CpuKernel& kernel, const Plan& plan) {
  std::optional<WeightUse> use = kernel.weight_use();
  if (!use || use->kind != WeightUse::Kind::kAnyPanels) return false;
  uint32_t slot = group.inputs[1].slot;
  Panels best = plan.weights.best_order(slot, use->panels.bytes());
  auto input = static_cast<int32_t>(slot - Plan::kFirstInputSlot);
  return !best.is_plain() && best.is_transposed != use->panels.is_transposed &&
         std::ranges::find(plan.outputs, input, &Plan::Output::replaces) == plan.outputs.end();
}

bool indexes_any_order(const Group& group) {
  // Finding an element in panels takes about as long as moving this many in bulk.
  constexpr int64_t kLeastShare = 16;
  Primitive primitive = group.primitive;
  bool gathers = primitive == Primitive::kGather || primitive == Primitive::kDynamicSlice;
  if (!gathers && !has_traits(primitive, trait::kEditsInput)) return false;
  const Operand& x = group.inputs[0];
  const Operand parts = gathers                            ? group.results[0]
                        : primitive == Primitive::kScatter ? scatter_indexing(group).parts
                                                           : dynamic_update_indexing(group).parts;
  return x.offset == 0 && is_contiguous(x) && (gathers || x.dtype == group.results[0].dtype) &&
         element_count(parts.shape) <= element_count(x.shape) / kLeastShare;
}

void note_weight_uses(const Group& group, const CpuKernel& kernel, Plan& plan) {
  if (is_control(group.primitive)) return note_bodies_uses(group, plan);
  std::optional<WeightUse> rows = row_gathering(group);
  std::optional<WeightUse> use = rows ? rows : kernel.weight_use();
  // A shared kernel has slots of its own.
  if (use) use->slot = rows ? edited_slot(plan, use->slot) : group.inputs[1].slot;
  const Operand* in_panels = nullptr;
  if (use && is_input(plan, use->slot) && use->panels.bytes() >= Buffer::kSmallestMovable) {
    plan.weights.add(*use);
    in_panels = &group.inputs[rows ? 0 : 1];
  } else if (!rows && indexes_any_order(group)) {
    in_panels = group.inputs.data();
  }
  for (const auto* operands : {&group.inputs, &group.loop.loads}) {
    for (const Operand& x : *operands) {
      if (&x != in_panels) note_plain_use(x, plan);
    }
  }
}

void unpack_panels(const Launch& launch, const Panels& panels, const std::byte* packed,
                   std::byte* plain) {
  launch.parallel(panels.count(),
                  [&](int64_t panel, int /*thread*/) { panels.unpack(panel, packed, plain); });
}

int64_t HeldWeights::storage_bytes(const Plan& plan, const Bindings& bindings) {
  int64_t count = count_movable(plan, bindings);
  if (count == 0) return 0;
  return whole_lines(count * int64_t{sizeof(Reading) + sizeof(void*)} +
                     static_cast<int64_t>(bindings.addresses.size_bytes()));
}

std::span<std::byte* const> HeldWeights::hold(const Launch& launch, std::byte* storage) {
  const Plan& plan = launch.plan;
  const Bindings& given = launch.bindings;
  int64_t count = count_movable(plan, given);
  auto* readings = reinterpret_cast<Reading*>(storage);
  auto* in_panels = reinterpret_cast<const Reading**>(readings + count);
  std::span addresses(reinterpret_cast<std::byte**>(storage + count * sizeof(Reading)) + count,
                      given.addresses.size());
  std::ranges::copy(given.addresses, addresses.begin());

  size_t packed = 0;
  for (uint32_t slot = Plan::kFirstInputSlot; slot < plan.first_output_slot(); ++slot) {
    if (!given.buffers[slot] || !given.buffers[slot]->can_move()) continue;
    Reading& reading = *new (readings + readings_.size()) Reading(*given.buffers[slot]);
    readings_ = {readings, readings_.size() + 1};
    arrange_weight(launch, slot, reading);
    addresses[slot] = reading.data();
    if (!reading.panels().is_plain()) in_panels[packed++] = &reading;
  }
  // An output that overwrites an input has moved with it.
  for (size_t slot = plan.first_output_slot(); slot < addresses.size(); ++slot) {
    if (given.buffers[slot]) addresses[slot] = given.buffers[slot]->data();
  }
  in_panels_ = {in_panels, packed};
  std::ranges::sort(in_panels_, {}, &Reading::data);
  launch.packed.count_hits(static_cast<int64_t>(packed));
  return addresses;
}

const Panels* HeldWeights::panels_at(const std::byte* address) const {
  auto data_of = [](const Reading* reading) -> const std::byte* { return reading->data(); };
  auto found = std::ranges::lower_bound(in_panels_, address, {}, data_of);
  return found != in_panels_.end() && data_of(*found) == address ? &(*found)->panels() : nullptr;
}

}  // namespace tenon::cpu

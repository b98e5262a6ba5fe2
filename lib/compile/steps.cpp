#include "compile/steps.h"

#include "base/mixer.h"
#include "plan/load.h"

namespace tenon {
namespace {

// More than a layer has. It bounds the memory for a plan whose steps all differ.
constexpr size_t kMostGroupsKnown = 256;

// Calls visit(slot, offset, is_anchor_input) for all that the group reads or writes.
template <class Visit>
void for_each_location(Group& group, const Visit& visit) {
  for (Operand& input : group.inputs) visit(input.slot, input.offset, true);
  for (Operand& result : group.results) visit(result.slot, result.offset, false);
  for (const Instruction& instruction : group.loop.code) {
    if (instruction.opcode != Opcode::kLoad) continue;
    Operand& load = group.loop.loads[instruction.operands[0]];
    visit(load.slot, load.offset, false);
  }
  for (Store& store : group.loop.stores) visit(store.slot, store.offset, false);
  for (Reduction& each : group.loop.reductions) visit(each.slot, each.offset, false);
}

// A body or a callback sees the plan's own slots.
bool can_share(const Group& group) {
  const Loop& loop = group.loop;
  size_t locations = group.inputs.size() + group.results.size() + loop.loads.size() +
                     loop.stores.size() + loop.reductions.size();
  return locations <= Step::kMostLocations && group.bodies.empty() &&
         group.primitive != Primitive::kCustom;
}

}  // namespace

size_t StepBuilder::Hash::operator()(const Group& group) const {
  Mixer mixer;
  mixer.add(group.primitive, group.loop.loads.size());
  for (const Operand& input : group.inputs) {
    mixer.add(input.offset);
    for (int64_t dim : input.shape) mixer.add(dim);
  }
  for (int64_t dim : group.loop.shape) mixer.add(dim);
  for (const Instruction& instruction : group.loop.code) mixer.add(instruction.opcode);
  return mixer.hash();
}

const Kernel* StepBuilder::build(const Group& group) {
  std::unique_ptr<Kernel> kernel = backend_.build(group, variant_, plan_);
  kernel->summary = summarize(group);
  return plan_.keep(std::move(kernel));
}

Step StepBuilder::shared_step(Group& group) {
  Step step{.first_location = static_cast<uint32_t>(plan_.locations.size())};
  for_each_location(group, [&](uint32_t& slot, int64_t& offset, bool is_anchor_input) {
    // Where it starts within an input tells a kernel which weight it has, or which part of one.
    int64_t start = is_anchor_input && slot >= Plan::kFirstInputSlot ? 0 : offset;
    plan_.locations.push_back({std::exchange(slot, step.location_count++), start});
    offset -= start;
  });
  if (auto known = built_.find(group); known != built_.end()) {
    step.kernel = known->second;
  } else {
    if (built_.size() == kMostGroupsKnown) built_.clear();
    step.kernel = built_.emplace(group, build(group)).first->second;
  }
  const Location* location = &plan_.locations[step.first_location];
  for_each_location(group, [&](uint32_t& slot, int64_t& offset, bool /*is_anchor_input*/) {
    slot = location->slot;
    offset += location++->offset;
  });
  return step;
}

void StepBuilder::add(Group& group) {
  const bool is_shared = shares_ && can_share(group);
  auto make_step = [&] { return is_shared ? shared_step(group) : Step{build(group)}; };
  Step step = make_step();
  if (backend_.finds_weight_turned(group, *step.kernel, plan_)) {
    is_shared ? plan_.locations.resize(step.first_location) : plan_.kernels.pop_back();
    group.is_weight_turned = true;
    step = make_step();
    group.is_weight_turned = false;
  }
  plan_.steps.push_back(step);
  backend_.note_step(group, *step.kernel, plan_);
  add_to_load(plan_, group);
}

}  // namespace tenon

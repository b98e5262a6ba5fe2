// Slot assignment by last use. A value that dies in a step may hand its memory to one that the
// step writes element for element, whether it is a temporary or the variable being replaced.
#include <algorithm>

#include "compile/arena.h"
#include "compile/passes.h"

namespace tenon {
namespace {

// Such a kernel starts from a copy of its first input, and skips it if that is already in place.
bool modifies_first_input(Primitive primitive) { return has_traits(primitive, trait::kEditsInput); }

class SlotAssigner {
 public:
  SlotAssigner(Dataflow& flow, Plan& plan) : flow_(flow), plan_(plan), uses_(flow.values.size()) {}

  void run() {
    plan_.input_count = flow_.input_count;
    find_last_uses();
    place_leaves();
    place_results();
    for (int32_t step = 0; step < static_cast<int32_t>(flow_.order.size()); ++step) {
      place_temporaries(step);
    }
    plan_.arena_bytes = arena_.size();
  }

 private:
  struct Use {
    int32_t written = kNone;  // Steps.
    int32_t last_read = kNone;
    bool last_read_in_place = true;  // Whether that step lets a store overwrite it.
    bool is_result = false;
    bool in_arena = false;
  };

  std::span<const int32_t> operations_at(int32_t step) const {
    return flow_.clusters[flow_.order[step]].operations;
  }

  void find_last_uses() {
    for (int32_t step = 0; step < static_cast<int32_t>(flow_.order.size()); ++step) {
      for (int32_t index : operations_at(step)) {
        const Operation& operation = flow_.operations[index];
        if (can_fail(operation.primitive)) last_failing_ = step;
        calls_back_ |=
            operation.calls_back || (is_control(operation.primitive) && !flow_.runs_on_host);
        uses_[operation.first_value].written = step;
        for (const Read& input : flow_.inputs_of(operation)) {
          Use& use = uses_[input.value];
          if (std::exchange(use.last_read, step) != step) use.last_read_in_place = true;
          bool modified = modifies_first_input(operation.primitive) &&
                          &input == &flow_.reads[operation.first_read];
          use.last_read_in_place &=
              (operation.is_loop_work() || modified) && flow_.is_straight(input);
        }
      }
    }
    for (const Dataflow::Result& result : flow_.results) uses_[result.value].is_result = true;
    for (const Operation& operation : flow_.operations) {
      if (!operation.can_be_undone() || operation.cluster == kNone) continue;
      uses_[flow_.operations[operation.after].first_value].last_read = INT32_MAX;
      uses_[flow_.inputs_of(operation)[operation.indices_input()].value].last_read = INT32_MAX;
    }
  }

  // Whether the step that writes `fresh` may put it where `old` is.
  bool may_overwrite(uint32_t old, uint32_t fresh, int32_t step) const {
    const Use& use = uses_[old];
    const Value& before = flow_.values[old];
    const Value& after = flow_.values[fresh];
    if (use.is_result || use.last_read > step || before.bytes() != after.bytes()) return false;
    if (use.last_read < step) return true;
    const Operation& writer = flow_.operations[after.source];
    bool stores_in_step =
        writer.primitive == Primitive::kElementwise || modifies_first_input(writer.primitive);
    return use.last_read_in_place && stores_in_step && before.count == after.count;
  }

  void place_leaves() {
    for (uint32_t index = 0; index < flow_.values.size(); ++index) {
      Value& value = flow_.values[index];
      if (value.kind == Value::Kind::kInput) value.slot = Plan::kFirstInputSlot + index;
      bool is_scalar = value.kind == Value::Kind::kScalar;
      if ((!is_scalar && value.kind != Value::Kind::kLiteral) || !value.stored) continue;
      auto entry = static_cast<uint32_t>(plan_.scalar_table.size());
      value.slot = Plan::kScalarSlot;
      value.offset = static_cast<int64_t>(entry * Plan::kScalarBytes);
      plan_.scalar_table.push_back(0);
      if (is_scalar) {
        plan_.scalar_uses.push_back({entry, static_cast<uint32_t>(value.source), value.dtype});
      } else {
        flow_.literals[value.source].store(value.dtype, &plan_.scalar_table.back());
      }
    }
  }

  // Puts a variable's edits in the slot of its new value, if each may overwrite the one before.
  bool place_edits(const Dataflow::Result& result) {
    SmallVector<uint32_t, 4> edits = flow_.edits_of(result);
    auto overwrites_operand = [&](uint32_t edit) {
      uint32_t old = flow_.inputs_of(flow_.operations[flow_.values[edit].source])[0].value;
      return may_overwrite(old, edit, uses_[edit].written);
    };
    if (edits.empty() || calls_back_ || !std::ranges::all_of(edits, overwrites_operand))
      return false;
    for (uint32_t edit : edits) {
      flow_.values[edit].slot = flow_.values[result.value].slot;
      uses_[edit].is_result = true;
    }
    return true;
  }

  // A callback may read any variable, and would wait for ever for one that its own run is writing.
  // A GPU lets other runs onto its queue during a loop, as during a callback.
  bool updates_in_place(const Dataflow::Result& result) const {
    int32_t step = uses_[result.value].written;
    if (result.replaces == kNone || step == kNone || calls_back_) return false;
    return step > last_failing_ && may_overwrite(result.replaces, result.value, step);
  }

  void place_results() {
    plan_.cancellable_steps = flow_.order.size();
    for (const Dataflow::Result& result : flow_.results) {
      Value& value = flow_.values[result.value];
      if (value.slot < Plan::kFirstInputSlot) {
        value.slot = plan_.first_output_slot() + plan_.outputs.size();
        bool is_edit = place_edits(result);
        bool in_place = is_edit || updates_in_place(result);
        plan_.outputs.push_back(
            {value.bytes(), in_place ? result.replaces : kNone, result.replaces, is_edit});
        if (in_place && !is_edit) {
          auto step = static_cast<size_t>(uses_[result.value].written);
          plan_.cancellable_steps = std::min(plan_.cancellable_steps, step + 1);
        }
      }
      plan_.results.push_back(value.slot);
    }
  }

  void place_temporaries(int32_t step) {
    SmallVector<uint32_t, 8> dying;
    SmallVector<uint32_t, 8> born;
    for (int32_t index : operations_at(step)) {
      const Operation& operation = flow_.operations[index];
      for (const Read& input : flow_.inputs_of(operation)) {
        Use& use = uses_[input.value];
        if (use.last_read == step && std::exchange(use.in_arena, false))
          dying.push_back(input.value);
      }
      for (uint32_t i = 0; i < operation.value_count; ++i) {
        uint32_t value = operation.first_value + i;
        if (flow_.values[value].stored && !uses_[value].is_result) born.push_back(value);
      }
    }
    for (uint32_t fresh : born) {
      Value& value = flow_.values[fresh];
      value.slot = Plan::kArenaSlot;
      uses_[fresh].in_arena = true;
      auto* old =
          std::ranges::find_if(dying, [&](auto v) { return may_overwrite(v, fresh, step); });
      if (old != dying.end()) {
        value.offset = flow_.values[*old].offset;
        *old = dying.back();
        dying.pop_back();
      } else {
        value.offset = arena_.reserve(value.bytes());
      }
    }
    for (uint32_t unread : born) {
      if (uses_[unread].last_read == kNone) dying.push_back(unread);
    }
    for (uint32_t old : dying) arena_.release(flow_.values[old].offset, flow_.values[old].bytes());
  }

  Dataflow& flow_;
  Plan& plan_;
  std::vector<Use> uses_;  // By value.
  int32_t last_failing_ = kNone;
  bool calls_back_ = false;
  Arena arena_;
};

}  // namespace

void assign_slots(Dataflow& flow, Plan& plan) { SlotAssigner(flow, plan).run(); }

}  // namespace tenon

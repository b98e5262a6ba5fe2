#include "compile/verify.h"

#include <map>

#include "compile/layout.h"

namespace tenon {
namespace {

void require(bool holds, const Operation& operation, const char* fault) {
  if (!holds) fail(Code::kInternal, "in a plan, a ", name(operation.primitive), " ", fault);
}

}  // namespace

void verify_simplified(const Dataflow& flow) {
  for (const Operation& operation : flow.operations) {
    for (const Read& input : flow.inputs_of(operation)) {
      require(input.value < operation.first_value, operation, "reads a later value");
      require(flow.view_of(input).count == 0 ||
                  layout::fits(flow.operand(input), flow.values[input.value].bytes()),
              operation, "reads outside a value");
    }
  }
}

void verify_fused(const Dataflow& flow) {
  auto is_available = [&](uint32_t value, int32_t reader) {
    if (flow.values[value].kind != Value::Kind::kComputed) return true;
    int32_t writer = flow.cluster_of(value);
    return writer != kNone && (writer == reader || flow.values[value].stored);
  };
  for (const Operation& operation : flow.operations) {
    for (const Read& input : flow.inputs_of(operation)) {
      require(operation.cluster == kNone || is_available(input.value, operation.cluster), operation,
              "reads a value that is not stored");
    }
  }
  for (const Dataflow::Result& result : flow.results) {
    if (!is_available(result.value, kNone)) fail(Code::kInternal, "a plan's result is not stored");
  }
}

void verify_resized(const Dataflow& flow, const Dataflow& fresh) {
  auto is_same_read = [&](const Read& a, const Read& b) {
    const Value& x = flow.values[a.value];
    const Value& y = fresh.values[b.value];
    return flow.operand(a) == fresh.operand(b) && x.count == y.count &&
           (x.kind != Value::Kind::kLiteral ||
            flow.literals[x.source].bits() == fresh.literals[y.source].bits());
  };
  auto is_same = [&](const Operation& a, const Operation& b) {
    return a.primitive == b.primitive && a.opcode == b.opcode &&
           flow.values[a.first_value].count == fresh.values[b.first_value].count &&
           (a.details == kNone ||
            flow.details[a.details].attributes == fresh.details[b.details].attributes) &&
           std::ranges::equal(flow.inputs_of(a), fresh.inputs_of(b), is_same_read);
  };
  if (!std::ranges::equal(flow.operations, fresh.operations, is_same)) {
    fail(Code::kInternal, "an outline gave other operations than the graph does");
  }
}

void verify_scheduled(const Dataflow& flow) {
  if (flow.order.size() != flow.clusters.size()) fail(Code::kInternal, "a cluster never runs");
  std::vector<bool> has_begun(flow.clusters.size());
  for (int32_t cluster : flow.order) {
    if (has_begun[cluster]) fail(Code::kInternal, "a cluster runs twice");
    has_begun[cluster] = true;
    for (int32_t index : flow.clusters[cluster].operations) {
      const Operation& operation = flow.operations[index];
      bool is_ready =
          operation.after == kNone || has_begun[flow.operations[operation.after].cluster];
      for (const Read& input : flow.inputs_of(operation)) {
        is_ready &=
            flow.cluster_of(input.value) == kNone || has_begun[flow.cluster_of(input.value)];
      }
      require(is_ready, operation, "runs before what it needs");
    }
  }
}

void verify_slots(const Dataflow& flow, const Plan& plan) {
  auto is_temporary = [&](const Value& value) {
    return value.kind == Value::Kind::kComputed && value.stored && value.bytes() > 0 &&
           value.slot == Plan::kArenaSlot;
  };
  std::map<int64_t, uint32_t> held;  // The values that are whole in the arena, by offset.
  for (int32_t cluster : flow.order) {
    std::span<const int32_t> operations = flow.clusters[cluster].operations;
    for (int32_t index : operations) {
      for (const Read& input : flow.inputs_of(flow.operations[index])) {
        const Value& value = flow.values[input.value];
        if (!is_temporary(value) || flow.cluster_of(input.value) == cluster) continue;
        auto found = held.find(value.offset);
        require(found != held.end() && found->second == input.value, flow.operations[index],
                "reads a value that has been overwritten");
      }
    }
    for (int32_t index : operations) {
      const Operation& operation = flow.operations[index];
      for (uint32_t i = 0; i < operation.value_count; ++i) {
        const Value& value = flow.values[operation.first_value + i];
        if (!is_temporary(value)) continue;
        int64_t end = value.offset + value.bytes();
        require(end <= plan.arena_bytes, operation, "writes past the arena");
        auto first = held.lower_bound(value.offset);
        if (first != held.begin()) {
          const auto& [offset, before] = *std::prev(first);
          if (offset + flow.values[before].bytes() > value.offset) --first;
        }
        held.erase(first, held.lower_bound(end));
        held[value.offset] = operation.first_value + i;
      }
    }
  }
}

}  // namespace tenon

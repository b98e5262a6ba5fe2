#include "compile/explain.h"

#include <map>
#include <set>

#include "compile/compile.h"
#include "plan/control.h"

namespace tenon {
namespace {

struct Write {
  uint32_t slot;
  int64_t offset;
  int64_t bytes;
};

std::vector<const Operand*> reads_of(const Group& group) {
  std::vector<const Operand*> reads;
  for (const Operand& input : group.inputs) reads.push_back(&input);
  for (const Instruction& instruction : group.loop.code) {
    if (instruction.opcode != Opcode::kLoad) continue;
    const Operand& load = group.loop.loads[instruction.operands[0]];
    if (load.slot != Plan::kScalarSlot) reads.push_back(&load);
  }
  return reads;
}

std::vector<Write> writes_of(const Group& group) {
  const Loop& loop = group.loop;
  std::vector<Write> writes;
  for (const Operand& result : group.has_loop() ? std::span<const Operand>() : group.results) {
    writes.push_back({result.slot, result.offset, byte_count(result.dtype, result.shape)});
  }
  for (size_t i = 0; i < loop.stores.size(); i += loop.stores[i].step) {  // Parts come in pairs.
    const Store& store = loop.stores[i];
    int64_t bytes = byte_count(loop.code[store.value].dtype, loop.shape) * store.step;
    writes.push_back({store.slot, store.offset, bytes});
  }
  for (const Reduction& reduction : loop.reductions) {
    int64_t bytes =
        loop.extent.outer * loop.extent.inner * size_of(loop.code[reduction.value].dtype);
    writes.push_back({reduction.slot, reduction.offset, bytes});
  }
  return writes;
}

std::string slot_name(const Plan& plan, uint32_t slot) {
  if (slot == Plan::kScalarSlot) return "scalars";
  if (slot == Plan::kArenaSlot) return "arena";
  if (slot < plan.first_output_slot()) return concat("input", slot - Plan::kFirstInputSlot);
  return concat("output", slot - plan.first_output_slot());
}

std::string place_name(const Plan& plan, uint32_t slot, int64_t offset) {
  std::string name = slot_name(plan, slot);
  return offset == 0 && slot != Plan::kArenaSlot ? name : concat(name, "+", offset);
}

std::string as_text(const Plan& plan, const std::vector<Group>& groups) {
  std::string text = concat("steps: ", groups.size(), ", inputs: ", plan.input_count,
                            ", arena: ", plan.arena_bytes, " bytes\n");
  for (size_t step = 0; step < groups.size(); ++step) {
    text += concat(step, ": ", plan.steps[step].kernel->summary, "\n");
    for (const Operand* read : reads_of(groups[step])) {
      text += concat("    reads ", place_name(plan, read->slot, read->offset), " as ",
                     describe(read->dtype, read->shape));
      text += is_contiguous(*read) ? "\n" : concat(" with strides ", read->strides, "\n");
    }
    for (const Write& write : writes_of(groups[step])) {
      text += concat("    writes ", place_name(plan, write.slot, write.offset), ", ", write.bytes,
                     " bytes\n");
    }
    for (const auto& body : groups[step].bodies) {
      text += concat("    runs a body with an arena of ", body->plan.arena_bytes, " bytes\n");
      for (const Step& inner : body->plan.steps)
        text += concat("        ", inner.kernel->summary, "\n");
    }
  }
  for (size_t i = 0; i < plan.outputs.size(); ++i) {
    if (plan.outputs[i].overwrites < 0) continue;
    text += concat("output", i, " may overwrite input", plan.outputs[i].overwrites, "\n");
  }
  return text;
}

std::string as_dot(const Plan& plan, const std::vector<Group>& groups) {
  struct Writer {
    size_t step;
    int64_t bytes;
  };
  std::map<std::pair<uint32_t, int64_t>, Writer> writers;  // Of what each place holds so far.
  std::string text = "digraph plan {\n  node [shape=box];\n";
  auto edge = [](const std::string& from, const std::string& to, const std::string& label) {
    return concat("  ", from, " -> ", to, " [label=\"", label, "\"];\n");
  };
  for (size_t step = 0; step < groups.size(); ++step) {
    std::string name = concat("step", step);
    text +=
        concat("  ", name, " [label=\"", step, ": ", plan.steps[step].kernel->summary, "\"];\n");
    std::set<std::string> edges;
    for (const Operand* read : reads_of(groups[step])) {
      auto next = writers.upper_bound({read->slot, read->offset});
      if (next == writers.begin() || std::prev(next)->first.first != read->slot) {
        edges.insert(edge(slot_name(plan, read->slot), name, describe(read->dtype, read->shape)));
        continue;
      }
      const auto& [place, writer] = *std::prev(next);
      edges.insert(
          edge(concat("step", writer.step), name,
               concat(place_name(plan, place.first, place.second), ", ", writer.bytes, " bytes")));
    }
    for (const auto& [slot, offset, bytes] : writes_of(groups[step])) {
      writers.erase(writers.lower_bound({slot, offset}),
                    writers.lower_bound({slot, offset + bytes}));
      writers[{slot, offset}] = {step, bytes};
      if (slot == Plan::kArenaSlot) continue;
      edges.insert(edge(name, slot_name(plan, slot), concat(bytes, " bytes")));
    }
    for (const std::string& line : edges) text += line;
  }
  return text + "}\n";
}

}  // namespace

std::string explain(KeyView key, Backend& backend, PlanFormat format) {
  std::vector<Group> groups;
  Plan plan = compile(key, backend, &groups);
  return format == PlanFormat::kText ? as_text(plan, groups) : as_dot(plan, groups);
}

}  // namespace tenon

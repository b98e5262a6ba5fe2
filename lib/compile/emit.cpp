// Writes each cluster as a Group: conversions become casts, and values become places in memory.
#include "compile/layout.h"
#include "compile/passes.h"
#include "graph/index_label.h"

namespace tenon {
namespace {

bool is_logical(Opcode opcode) {
  return opcode == Opcode::kAnd || opcode == Opcode::kOr || opcode == Opcode::kXor ||
         opcode == Opcode::kNot || opcode == Opcode::kSelect;
}

Shape loop_shape(const Cluster& cluster) {
  Shape shape;
  int64_t inner = 1;
  for (int64_t cut : cluster.cuts) {
    if (cut > inner) shape.insert(0, cut / std::exchange(inner, cut));
  }
  if (shape.empty() || cluster.count > inner) shape.insert(0, cluster.count / inner);
  return shape;
}

class Emitter {
 public:
  explicit Emitter(const Dataflow& flow) : flow_(flow), held_(flow.values.size()) {}

  // Each group takes over the memory of the last.
  Group& emit(int32_t cluster) {
    cluster_ = cluster;
    group_.clear();
    last_casts_.clear();
    std::span<const int32_t> operations = flow_.clusters[cluster].operations;
    for (int32_t index : operations) {
      const Operation& operation = flow_.operations[index];
      if (!operation.is_loop_work()) emit_anchor(operation);
      if (!operation.is_loop_work() && operations.size() == 1) break;
      if (group_.loop.shape.empty()) group_.loop.shape = loop_shape(flow_.clusters[cluster]);
      emit_in_loop(operation);
    }
    return group_;
  }

 private:
  // The instruction that last gave a value, or a view of it.
  struct Held {
    int32_t cluster = kNone;
    int32_t instruction = kNone;
    const Read* view = nullptr;
  };

  Operand in_memory(Operand x) const {
    const Value& value = flow_.values[x.slot];
    x.slot = value.slot;
    x.offset += value.offset;
    return x;
  }

  void emit_anchor(const Operation& operation) {
    const Details& details = flow_.details[operation.details];
    group_.primitive = operation.primitive;
    group_.attributes = details.attributes;
    auto for_kernel = [&](const Read& read) {
      Operand x = flow_.operand(read);
      if (flow_.view_of(read).is_contiguous) x.strides = contiguous_strides(x.shape);
      return in_memory(std::move(x));
    };
    for (const Read& input : flow_.inputs_of(operation)) group_.inputs.push_back(for_kernel(input));
    for (uint32_t i = 0; i < operation.value_count; ++i) {
      group_.results.push_back(for_kernel({operation.first_value + i, details.results[i]}));
    }
  }

  int32_t add(Instruction instruction) {
    group_.loop.code.push_back(instruction);
    last_casts_.push_back(kNone);
    return static_cast<int32_t>(last_casts_.size()) - 1;
  }

  int32_t convert(int32_t value, DType dtype) {
    const std::vector<Instruction>& code = group_.loop.code;
    if (code[value].dtype == dtype) return value;
    if (last_casts_[value] == kNone || code[last_casts_[value]].dtype != dtype) {
      int32_t cast = add({Opcode::kCast, dtype, {value}});
      last_casts_[value] = cast;
    }
    return last_casts_[value];
  }

  int32_t fetch(const Read& read) {
    Held& held = held_[read.value];
    if (held.cluster == cluster_ && (held.view == nullptr || *held.view == read)) {
      return held.instruction;
    }
    const Shape& shape = group_.loop.shape;
    Operand x = flow_.operand(read);
    // Fusion chose the loop's shape so that every load can take it.
    Operand load = element_count(shape) == 0 ? layout::whole(x.slot, {x.dtype, shape})
                                             : layout::reshape(x, shape).value();
    bool is_index = flow_.values[x.slot].kind == Value::Kind::kIota;
    if (is_index) load.offset /= size_of(load.dtype);
    auto number = static_cast<int32_t>(group_.loop.loads.size());
    group_.loop.loads.push_back(in_memory(std::move(load)));
    held = {cluster_, add({is_index ? Opcode::kIndex : Opcode::kLoad, x.dtype, {number}}), &read};
    return held.instruction;
  }

  int32_t emit_elementwise(const Operation& operation, DType dtype) {
    std::span<const Read> inputs = flow_.inputs_of(operation);
    if (operation.opcode == Opcode::kCast) return convert(fetch(inputs[0]), dtype);
    DType computes = compute_type(operation.operand_dtype);
    if (computes == DType::kBool && !is_logical(operation.opcode)) computes = DType::kI32;
    Instruction instruction{operation.opcode,
                            is_comparison(operation.opcode) ? DType::kBool : computes};
    for (size_t i = 0; i < inputs.size(); ++i) {
      int32_t operand = convert(fetch(inputs[i]), operation.via[i]);
      bool is_condition = operation.opcode == Opcode::kSelect && i == 0;
      instruction.operands[i] = is_condition ? operand : convert(operand, computes);
    }
    return convert(add(instruction), dtype);
  }

  void emit_in_loop(const Operation& operation) {
    const Value& value = flow_.values[operation.first_value];
    std::span<const Read> inputs = flow_.inputs_of(operation);
    Loop& loop = group_.loop;
    if (operation.primitive == Primitive::kReduce) {
      loop.extent = flow_.extent_of(operation);
      Combiner combiner =
          unpack<attr::Reduce>(flow_.details[operation.details].attributes).combiner;
      loop.reductions.push_back({combiner, fetch(inputs[0]), value.slot, value.offset});
    } else if (operation.is_loop_work() && operation.opcode == Opcode::kComplex) {
      DType part = real_type(value.dtype);
      for (int64_t i = 0; i < 2; ++i) {
        int32_t half = convert(fetch(inputs[i]), part);
        loop.stores.push_back({half, value.slot, value.offset + i * size_of(part), 2});
      }
    } else {
      int32_t result = operation.is_loop_work() ? emit_elementwise(operation, value.dtype)
                                                : add({Opcode::kAnchor, value.dtype});
      held_[operation.first_value] = {cluster_, result, nullptr};
      if (value.stored) loop.stores.push_back({result, value.slot, value.offset});
    }
  }

  const Dataflow& flow_;
  std::vector<Held> held_;  // By value.
  int32_t cluster_ = kNone;
  Group group_;
  std::vector<int32_t> last_casts_;  // By instruction.
};

}  // namespace

void for_each_group(const Dataflow& flow, const std::function<void(Group&)>& take) {
  Emitter emitter(flow);
  for (int32_t cluster : flow.order) take(emitter.emit(cluster));
}

std::vector<Group> emit_groups(const Dataflow& flow) {
  std::vector<Group> groups;
  for_each_group(flow, [&](const Group& group) { groups.push_back(group); });
  return groups;
}

Group emit_undo(const Dataflow& flow, const Operation& operation, Group update) {
  const Value& saved = flow.values[flow.operations[operation.after].first_value];
  Operand& parts = update.inputs[operation.updates_input()];
  update.inputs[0] = update.results[0];
  parts = {saved.slot, saved.offset, saved.dtype, parts.shape, contiguous_strides(parts.shape)};
  if (operation.primitive == Primitive::kScatter) {
    attr::Scatter replace = {Combiner::kReplace, unpack<attr::Scatter>(update.attributes).windows};
    update.attributes = labelled(pack(replace), label_of(update.attributes));
  }
  return update;
}

}  // namespace tenon

#include "compile/builder.h"

#include <algorithm>
#include <bit>

#include "compile/layout.h"

namespace tenon {
namespace {

uint32_t hash_of(const Operation& operation) {
  uint64_t hash = static_cast<uint64_t>(operation.primitive);
  auto mix = [&](auto word) {
    hash = (hash ^ (hash >> 29) ^ static_cast<uint64_t>(word)) * 0x9E3779B97F4A7C15;
  };
  mix(operation.opcode);
  for (const Operand& input : operation.inputs) {
    mix(input.slot);
    mix(input.offset);
    for (int64_t dim : input.shape) mix(dim);
  }
  if (operation.node) std::ranges::for_each(operation.node.node().attributes, mix);
  return static_cast<uint32_t>(hash >> 32);
}

uint32_t newest_operand(const Operation& operation) {
  uint32_t newest = 0;
  for (const Operand& input : operation.inputs) newest = std::max(newest, input.slot);
  return newest;
}

bool same_work(const Operation& a, const Operation& b) {
  if (a.primitive != b.primitive || a.inputs != b.inputs || a.after != b.after || a.gate != b.gate)
    return false;
  if (a.primitive == Primitive::kElementwise) {
    return a.opcode == b.opcode && a.operand_dtype == b.operand_dtype && a.via == b.via;
  }
  const Node& first = a.node.node();
  const Node& second = b.node.node();
  return first.type == second.type && first.attributes == second.attributes &&
         std::ranges::equal(first.further_types, second.further_types);
}

}  // namespace

Builder::Builder(uint32_t input_count, size_t operation_count) {
  flow.operations.reserve(operation_count);
  flow.values.reserve(input_count + 2 * operation_count);
  make_room_for(operation_count);
  flow.input_count = input_count;
  flow.values.resize(input_count, {Value::Kind::kInput, DType::kU8, 0});
}

// The first place to try follows the newest operand, so operations that come together find theirs
// together, and in the cache. The later places are scattered.
template <class Stops>
size_t Builder::probe(uint32_t hash, uint32_t newest, const Stops& stops) const {
  for (size_t place = 2 * size_t{newest} + (hash & 1);; place += hash | 1) {
    place &= known_.size() - 1;
    if (known_[place].operation == kNone || stops(known_[place])) return place;
  }
}

void Builder::make_room_for(size_t operation_count) {
  if (2 * operation_count <= known_.size()) return;
  std::vector<Known> smaller =
      std::exchange(known_, std::vector<Known>(std::bit_ceil(2 * operation_count)));
  for (const Known& entry : smaller) {
    if (entry.operation == kNone) continue;
    uint32_t newest = newest_operand(flow.operations[entry.operation]);
    known_[probe(entry.hash, newest, [](const Known&) { return false; })] = entry;
  }
}

Operand Builder::add_value(Value value, const Type& type) {
  flow.values.push_back(value);
  return layout::whole(flow.values.size() - 1, type);
}

Operand Builder::add_uniform(Value value) {
  if (value.source >= std::ssize(scalars_)) scalars_.resize(value.source + 1);
  Conversions& conversions = value.kind == Value::Kind::kScalar
                                 ? scalars_[value.source]
                                 : literals_[{value.literal.bits(), value.literal.dtype()}];
  const uint32_t* found = std::ranges::find(conversions, value.dtype,
                                            [&](uint32_t each) { return flow.values[each].dtype; });
  if (found != conversions.end()) return layout::whole(*found, {value.dtype, {}});
  conversions.push_back(flow.values.size());
  return add_value(value, {value.dtype, {}});
}

Operand Builder::input(uint32_t index, const Type& type) {
  flow.values[index] = {Value::Kind::kInput, type.dtype, element_count(type.shape),
                        static_cast<int32_t>(index)};
  return layout::whole(index, type);
}

Operand Builder::scalar(int32_t index, DType dtype) {
  Scalar of_type = dtype == DType::kF64 ? Scalar(0.0) : Scalar();
  return add_uniform({Value::Kind::kScalar, dtype, 1, index, of_type});
}

Operand Builder::literal(Scalar value) {
  return add_uniform({Value::Kind::kLiteral, value.dtype(), 1, kNone, value});
}

Operand Builder::iota(const Type& type) {
  return add_value({Value::Kind::kIota, type.dtype, element_count(type.shape)}, type);
}

Operand Builder::empty(const Type& type) {
  return add_value({Value::Kind::kEmpty, type.dtype, 0}, type);
}

uint32_t Builder::add(Operation operation, std::span<const Type> types) {
  make_room_for(flow.operations.size() + 1);
  operation.gate = gate;
  uint32_t hash = hash_of(operation);
  size_t place = probe(hash, newest_operand(operation), [&](const Known& entry) {
    if (entry.hash != hash) return false;
    const Operation& earlier = flow.operations[entry.operation];
    return same_work(earlier, operation) &&
           flow.values[earlier.first_value].dtype == types[0].dtype;
  });
  if (int32_t earlier = known_[place].operation; earlier != kNone) {
    return flow.operations[earlier].first_value;
  }
  auto index = static_cast<int32_t>(flow.operations.size());
  operation.first_value = flow.values.size();
  operation.value_count = types.size();
  for (const Type& type : types) {
    flow.values.push_back({Value::Kind::kComputed, type.dtype, element_count(type.shape), index});
  }
  known_[place] = {hash, index};
  return flow.operations.emplace_back(std::move(operation)).first_value;
}

Operand Builder::elementwise(Operation operation, const Type& type) {
  return layout::whole(add(std::move(operation), {&type, 1}), type);
}

Operand Builder::copy(const Operand& x) {
  Operation operation{Primitive::kElementwise, {x}};
  if (is_complex(x.dtype)) {
    operation.opcode = Opcode::kComplex;
    operation.inputs = {layout::part(x, false), layout::part(x, true)};
  }
  operation.operand_dtype = real_type(x.dtype);
  operation.via.fill(operation.operand_dtype);
  return elementwise(std::move(operation), {x.dtype, x.shape});
}

Operand Builder::reshape(const Operand& x, IntSpan shape) {
  if (std::optional<Operand> view = layout::reshape(x, shape)) return *view;
  return layout::whole(copy(x).slot, {x.dtype, shape});
}

Operand Builder::convert_if_scalar(const Operand& x, DType dtype) {
  Value value = value_of(x);
  bool is_uniform = value.kind == Value::Kind::kScalar || value.kind == Value::Kind::kLiteral;
  // A second conversion would skip the rounding of the first.
  if (!is_uniform || value.dtype != value.literal.dtype() || is_complex(dtype)) return x;
  value.dtype = dtype;
  return layout::broadcast(add_uniform(value), x.shape);
}

const Operation* Builder::producer(const Operand& x) const {
  const Value& value = value_of(x);
  return value.kind == Value::Kind::kComputed ? &flow.operations[value.source] : nullptr;
}

}  // namespace tenon

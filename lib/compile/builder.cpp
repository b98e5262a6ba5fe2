#include "compile/builder.h"

#include <algorithm>
#include <bit>

#include "base/mixer.h"
#include "compile/layout.h"

namespace tenon {
namespace {

uint32_t hash_of(const Operation& operation, std::span<const Read> inputs) {
  Mixer mixer;
  mixer.add(operation.primitive, operation.opcode, operation.details);
  for (const Read& input : inputs) mixer.add(input.value, input.view, input.offset);
  return mixer.hash();
}

bool same_work(const Operation& a, const Operation& b) {
  return a.primitive == b.primitive && a.opcode == b.opcode && a.operand_dtype == b.operand_dtype &&
         a.via == b.via && a.details == b.details && a.after == b.after && a.gate == b.gate;
}

// An epilogue runs on blocks of its anchor's rows and columns.
Ints anchor_cuts(const Node& anchor) {
  IntSpan shape = anchor.type.shape;
  if (anchor.primitive == Primitive::kConvWeight) return {element_count(shape.subspan(1))};
  if (is_conv(anchor.primitive) && anchor.get<attr::Conv>().planar) {
    return {element_count(shape.subspan(2))};
  }
  if (anchor.primitive != Primitive::kDot) return shape.empty() ? Ints() : Ints{shape.back()};
  auto axes = anchor.get<attr::Dot>();
  return {element_count(shape.subspan(anchor.inputs[0].rank() - axes.inner_axes)),
          element_count(shape.subspan(axes.batch_axes))};
}

}  // namespace

Builder::Table::Table(size_t count) : entries_(std::bit_ceil(count + count / 3 + 32)) {}

template <class Stops>
Builder::Table::Entry& Builder::Table::probe(uint32_t hash, const Stops& stops) {
  for (size_t place = hash;; ++place) {
    Entry& entry = entries_[place & (entries_.size() - 1)];
    if (entry.number == kNone || stops(entry)) return entry;
  }
}

template <class IsSame>
uint32_t Builder::Table::find_or_add(uint32_t hash, size_t next, const IsSame& is_same) {
  if (4 * next >= 3 * entries_.size()) {
    for (Entry old : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
      if (old.number != kNone) probe(old.hash, [](const Entry&) { return false; }) = old;
    }
  }
  Entry& entry =
      probe(hash, [&](const Entry& each) { return each.hash == hash && is_same(each.number); });
  if (entry.number == kNone) entry = {hash, static_cast<int32_t>(next)};
  return entry.number;
}

Builder::Builder(const Request& request, Census::Totals totals)
    : operations_(totals.operations), scalars_(request.scalar_count) {
  auto with_room = [](size_t count) { return count + count / 8 + 4; };  // For copies.
  flow.operations.reserve(with_room(totals.operations));
  flow.reads.reserve(with_room(totals.reads));
  flow.values.reserve(request.input_count + with_room(totals.operations) + 2 * scalars_.size());
  flow.results.reserve(request.results.size());
  flow.input_count = request.input_count;
  flow.values.resize(flow.input_count,
                     {.kind = Value::Kind::kInput, .dtype = DType::kU8, .count = 0});
}

uint32_t Builder::view(DType dtype, const Shape& shape, const Strides& strides) {
  Mixer mixer;
  mixer.add(dtype);
  for (size_t axis = 0; axis < shape.size(); ++axis) mixer.add(shape[axis], strides[axis]);
  uint32_t number = views_.find_or_add(mixer.hash(), flow.views.size(), [&](int32_t known) {
    const View& other = flow.views[known];
    return other.dtype == dtype && other.shape == shape && other.strides == strides;
  });
  if (number == flow.views.size()) {
    int64_t count = element_count(shape);
    flow.views.push_back({dtype, is_contiguous(shape, strides), count, shape, strides,
                          count > 0 ? layout::cuts(shape, strides) : Ints()});
  }
  return number;
}

Read Builder::whole(uint32_t value, DType dtype, const Shape& shape) {
  return {value, view(dtype, shape, layout::whole_strides(shape))};
}

Read Builder::add_value(Value::Kind kind, const Type& type) {
  flow.values.push_back({.kind = kind, .dtype = type.dtype, .count = element_count(type.shape)});
  return whole(flow.values.size() - 1, type.dtype, type.shape);
}

Read Builder::add_uniform(Value value) {
  Conversions& conversions =
      (value.kind == Value::Kind::kScalar ? scalars_ : literals_)[value.source];
  const uint32_t* found = std::ranges::find(conversions, value.dtype,
                                            [&](uint32_t each) { return flow.values[each].dtype; });
  if (found != conversions.end()) return whole(*found, value.dtype, {});
  conversions.push_back(flow.values.size());
  flow.values.push_back(value);
  return whole(conversions.back(), value.dtype, {});
}

Read Builder::input(uint32_t index, const Type& type) {
  Value& value = flow.values[index];
  value.dtype = type.dtype;
  value.count = element_count(type.shape);
  value.source = static_cast<int32_t>(index);
  return whole(index, type.dtype, type.shape);
}

Read Builder::scalar(int32_t index, DType dtype) {
  return add_uniform({.kind = Value::Kind::kScalar, .dtype = dtype, .count = 1, .source = index});
}

Read Builder::literal(Scalar value) {
  auto [entry, is_new] =
      literal_numbers_.try_emplace({value.bits(), value.dtype()}, flow.literals.size());
  if (is_new) {
    flow.literals.push_back(value);
    literals_.emplace_back();
  }
  return add_uniform(
      {.kind = Value::Kind::kLiteral, .dtype = value.dtype(), .count = 1, .source = entry->second});
}

Read Builder::iota(const Type& type) { return add_value(Value::Kind::kIota, type); }

Read Builder::empty(const Type& type) { return add_value(Value::Kind::kEmpty, type); }

int32_t Builder::details_of(const Node& node) {
  Details details{node.attributes, {}, is_anchor(node.primitive) ? anchor_cuts(node) : Ints()};
  Mixer mixer;
  for (int64_t word : node.attributes) mixer.add(word);
  for (size_t index = 0; index < node.output_count(); ++index) {
    const Type& type = node.type_of(index);
    details.results.push_back(whole(0, type.dtype, type.shape).view);
    mixer.add(details.results.back());
  }
  uint32_t number = details_.find_or_add(mixer.hash(), flow.details.size(), [&](int32_t known) {
    return flow.details[known] == details;
  });
  if (number == flow.details.size()) flow.details.push_back(std::move(details));
  return static_cast<int32_t>(number);
}

// `results` are views.
uint32_t Builder::add_operation(Operation operation, std::span<const Read> inputs,
                                std::span<const uint32_t> results) {
  operation.gate = gate;
  auto is_same = [&](int32_t known) {
    const Operation& earlier = flow.operations[known];
    return same_work(earlier, operation) && std::ranges::equal(flow.inputs_of(earlier), inputs) &&
           flow.values[earlier.first_value].dtype == flow.views[results[0]].dtype;
  };
  uint32_t index =
      operations_.find_or_add(hash_of(operation, inputs), flow.operations.size(), is_same);
  if (index < flow.operations.size()) return flow.operations[index].first_value;
  operation.first_read = flow.reads.size();
  operation.read_count = inputs.size();
  operation.first_value = flow.values.size();
  operation.value_count = results.size();
  for (const Read& input : inputs) flow.reads.push_back(input);
  for (uint32_t result : results) {
    flow.values.push_back({.kind = Value::Kind::kComputed,
                           .dtype = flow.views[result].dtype,
                           .count = flow.views[result].count,
                           .source = static_cast<int32_t>(index)});
  }
  return flow.operations.emplace_back(operation).first_value;
}

uint32_t Builder::add(Operation operation, std::span<const Read> inputs, const Node& node) {
  operation.is_ordered = node.is_ordered();
  operation.calls_back = node.calls_back();
  operation.is_recomputed = node.lineage.recomputed;
  operation.details = details_of(node);
  return add_operation(operation, inputs, flow.details[operation.details].results);
}

Read Builder::elementwise(const Operation& operation, std::span<const Read> inputs,
                          const Type& type) {
  Read result = whole(0, type.dtype, type.shape);
  result.value = add_operation(operation, inputs, {&result.view, 1});
  return result;
}

Read Builder::copy(Read x) {
  Operand from = flow.operand(x);
  Operation operation{Primitive::kElementwise};
  SmallVector<Read, 2> inputs = {x};
  if (is_complex(from.dtype)) {
    operation.opcode = Opcode::kComplex;
    inputs = {read(layout::part(from, false)), read(layout::part(from, true))};
  }
  operation.operand_dtype = real_type(from.dtype);
  operation.via.fill(operation.operand_dtype);
  return elementwise(operation, inputs, {from.dtype, from.shape});
}

Read Builder::reshape(Read x, const Shape& shape) {
  Operand from = flow.operand(x);
  if (std::optional<Operand> view = layout::reshape(from, shape)) return read(*view);
  return whole(copy(x).value, from.dtype, shape);
}

Read Builder::broadcast(Read x, const Shape& shape) {
  const View& from = flow.view_of(x);
  if (from.shape == shape) return x;
  x.view = view(from.dtype, shape, layout::broadcast_strides(from.strides, shape));
  return x;
}

Read Builder::convert_if_scalar(Read x, DType dtype) {
  Value value = value_of(x);
  bool is_uniform = value.kind == Value::Kind::kScalar || value.kind == Value::Kind::kLiteral;
  // A second conversion would skip the rounding of the first.
  if (!is_uniform || value.is_converted || is_complex(dtype)) return x;
  value.is_converted = dtype != value.dtype;
  value.dtype = dtype;
  Shape shape = flow.view_of(x).shape;
  return broadcast(add_uniform(value), shape);
}

const Operation* Builder::producer(const Read& x) const {
  const Value& value = value_of(x);
  return value.kind == Value::Kind::kComputed ? &flow.operations[value.source] : nullptr;
}

}  // namespace tenon

#include <algorithm>
#include <numeric>

#include "autodiff/rule.h"
#include "compile/builder.h"
#include "compile/layout.h"
#include "compile/passes.h"
#include "graph/index_label.h"
#include "ops/control.h"

namespace tenon {
namespace {

using Reads = SmallVector<Read, 3>;

// The axes [0, first), [middle, rank), [first, middle).
Axes rotation(size_t rank, size_t first, size_t middle) {
  Axes axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  std::rotate(axes.begin() + first, axes.begin() + middle, axes.end());
  return axes;
}

bool is_decomposed(const Node& node, const Request& request, const Backend& backend) {
  return is_fused(node.primitive) && !(request.settings.fusion && backend.has_kernel(node));
}

class Simplifier {
 public:
  Simplifier(Request& request, Census& census, const Backend& backend, Census::Totals totals)
      : request_(request),
        backend_(backend),
        census_(census),
        builder_(request, totals),
        lowered_(request.node_count(), {.view = kNotYet}) {
    builder_.flow.runs_on_host = backend.place().is_host();
  }

  Dataflow run() && {
    auto next = census_.order().begin();
    auto lower_through = [&](int32_t root) {
      while (lowered_[root].view == kNotYet) {
        Node& node = request_.make(*next++);
        lower(node);
        census_.finish(node);
      }
    };
    for (int32_t ordered : request_.ordered) lower_through(ordered);
    for (const Request::Result& result : request_.results) {
      lower_through(node_of(result.value));
      add_result(result);
    }
    return std::move(builder_.flow);
  }

  Dataflow run(std::span<const int32_t> nodes, std::span<const Request::Result> results) && {
    for (int32_t number : nodes) lower(request_.make(number));
    for (const Request::Result& result : results) add_result(result);
    return std::move(builder_.flow);
  }

 private:
  // In place of a view in `lowered_`. Several outputs lie in `outputs_`, from its `value` on.
  static constexpr uint32_t kNotYet = UINT32_MAX;
  static constexpr uint32_t kSeveral = UINT32_MAX - 1;

  Read lowered(int32_t number, uint32_t output) const {
    const Read& read = lowered_[number];
    return read.view == kSeveral ? outputs_[read.value + output] : read;
  }
  Read lowered(const Tensor& x) const { return lowered(x.node().number, x.index()); }
  const View& view_of(const Read& x) const { return builder_.flow.view_of(x); }
  Operand operand(const Read& x) const { return builder_.flow.operand(x); }

  void add_result(const Request::Result& result) {
    Read x = lowered(node_of(result.value), output_of(result.value));
    builder_.gate = kNone;
    Value::Kind kind = builder_.value_of(x).kind;
    bool in_memory = kind == Value::Kind::kComputed || kind == Value::Kind::kInput;
    if (kind != Value::Kind::kEmpty && !(in_memory && builder_.flow.is_straight(x))) {
      x = builder_.copy(x);
    }
    builder_.flow.results.push_back({x.value, result.replaces});
  }

  int32_t gate_of(const Node& node) {
    int32_t gate = kNone;
    if (node.primitive == Primitive::kBarrier) {
      const Value& value = builder_.value_of(lowered(node.inputs[1]));
      gate = value.kind == Value::Kind::kComputed ? value.source : kNone - 1;
    }
    for (const Tensor& input : node.inputs) {
      int32_t other = gates_[input.node().number];
      if (other != kNone) gate = gate == kNone ? other : std::max(gate, other);
    }
    return gate;
  }

  void lower(Node& node) {
    bool needs_inputs = request_.needs_inputs(node);
    int32_t gate = kNone;
    if (node.primitive == Primitive::kBarrier || !gates_.empty()) {
      gates_.resize(lowered_.size(), kNone);
      if (needs_inputs) gate = gate_of(node);
      gates_[node.number] = is_view(node.primitive) || is_identity(node.primitive) ? gate : kNone;
    }
    builder_.gate = gate;
    Reads outputs = needs_inputs ? lower_node(node) : lower_known(node);
    if (outputs.size() == 1) {
      lowered_[node.number] = outputs[0];
    } else {
      lowered_[node.number] = {static_cast<uint32_t>(outputs_.size()), kSeveral};
      outputs_.insert(outputs_.end(), outputs.begin(), outputs.end());
    }
  }

  Reads lower_node(Node& node) {
    if (is_leaf(node.primitive)) return {lower_leaf(node)};
    if (is_identity(node.primitive)) return {lowered(node.inputs[0])};
    if (is_view(node.primitive)) return {lower_view(node)};
    if (node.primitive == Primitive::kElementwise) {
      if (Tensor scatter = narrow_scatter(node)) return lower_all({scatter});
      return {lower_elementwise(node)};
    }
    if (is_decomposed(node, request_, backend_)) return lower_all(decompose(node, node.inputs));
    if (node.primitive == Primitive::kScanLoop) {
      Tensors pruned = ops::pruned_scan(node, census_.wanted(node));
      if (!pruned.empty()) return lower_all(pruned);
    }
    return lower_kernel(node);
  }

  // For graphs made here, over nodes that are already lowered. Those that nothing reads may be
  // none.
  Reads lower_all(const Tensors& replacements) {
    int32_t count = request_.node_count();
    std::vector<int32_t> order = census_.add(replacements);
    lowered_.resize(request_.node_count());
    for (int32_t number : order) lower(request_.make(number));
    Reads outputs;
    for (const Tensor& tensor : replacements) outputs.push_back(tensor ? lowered(tensor) : Read());
    census_.truncate(count);
    lowered_.resize(count);
    return outputs;
  }

  Reads lower_known(const Node& node) {
    int32_t first = request_.first_input(node.number);
    Reads outputs;
    for (uint32_t index = 0; index < node.output_count(); ++index) {
      const Type& type = node.type_of(index);
      bool is_empty = element_count(type.shape) == 0;
      outputs.push_back(is_empty ? builder_.empty(type) : builder_.input(first + index, type));
    }
    return outputs;
  }

  Read lower_leaf(const Node& node) {
    if (node.primitive == Primitive::kScalar) return builder_.literal(node.scalar);
    if (node.primitive == Primitive::kIota) return builder_.iota(node.type);
    if (node.primitive == Primitive::kDimValue) {
      return builder_.literal(Scalar(node.get<attr::DimValue>().dim));
    }
    int32_t index = request_.scalar_index(node);
    if (index == kNone) fail(Code::kInternal, "a rule made a ", name(node.primitive));
    return builder_.scalar(index, node.type.dtype);
  }

  Read lower_view(const Node& node) {
    Read x = lowered(node.inputs[0]);
    if (node.primitive == Primitive::kReshape) {
      if (view_of(x).count != element_count(node.type.shape)) refuse_view(node);
      return builder_.reshape(x, node.type.shape);
    }
    if (node.primitive == Primitive::kPermute && ends_channels_last(node)) {
      return lower_all({planar_conv(node.inputs[0].node())})[0];
    }
    if (node.primitive == Primitive::kPart) {
      if (std::optional<Operand> part = unpaired(x, node)) return builder_.read(*part);
    }
    if (node.primitive == Primitive::kStrided && !view_of(x).is_contiguous) x = builder_.copy(x);
    Operand result = layout::view(operand(x), node);
    if (!layout::fits(result, builder_.value_of(x).bytes())) refuse_view(node);
    return builder_.read(result);
  }

  // Ops rule this out. It is checked again because kernels trust their operands.
  [[noreturn]] static void refuse_view(const Node& node) {
    fail(Code::kShapeMismatch, "a ", name(node.primitive), " to ", node.type, " does not fit ",
         node.inputs[0]);
  }

  bool has_one_reader(const Node& node) const {
    return request_.needs_inputs(node) && census_.has_one_reader(node);
  }

  // Where no further layer follows, a convolution writes its channels second and saves a copy.
  bool ends_channels_last(const Node& permute) const {
    const Node& conv = permute.inputs[0].node();
    size_t rank = permute.type.shape.size();
    return (conv.primitive == Primitive::kConv || conv.primitive == Primitive::kConvInput) &&
           has_one_reader(conv) && census_.needs_row_major(permute.number) &&
           permute.get<attr::Permute>().axes == rotation(rank, 1, rank - 1);
  }

  static Tensor planar_conv(const Node& conv) {
    auto attributes = conv.get<attr::WithSizes<attr::Conv>>();
    attributes.own.planar = true;
    return record(conv.primitive, conv.inputs, pack(attributes));
  }

  // part(complex(a, b)) is a or b, so a chain of complex arithmetic fuses like a real one.
  std::optional<Operand> unpaired(const Read& x, const Node& part) const {
    const Operation* pairing = builder_.producer(x);
    if (pairing == nullptr || pairing->primitive != Primitive::kElementwise ||
        !builder_.flow.is_straight(x)) {
      return std::nullopt;
    }
    const Read& half = builder_.flow.inputs_of(*pairing)[part.get<attr::Part>().imaginary ? 1 : 0];
    if (view_of(half).dtype != part.type.dtype) return std::nullopt;
    return layout::reshape(operand(half), view_of(x).shape);
  }

  Read lower_elementwise(const Node& node) {
    Operation operation{Primitive::kElementwise};
    operation.opcode = node.opcode;
    operation.operand_dtype = real_type(node.operand_dtype);
    Reads inputs;
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      DType via = operation.operand_dtype;
      if (is_half(via) && node.inputs[i].is_weak() && node.opcode != Opcode::kCast) {
        via = DType::kF32;
      }
      if (node.opcode == Opcode::kSelect && i == 0) via = DType::kBool;
      operation.via[i] = via;
      Read input = builder_.convert_if_scalar(lowered(node.inputs[i]), via);
      if (is_complex(view_of(input).dtype)) {
        fail(Code::kInternal, name(node.opcode), " of a complex value");
      }
      inputs.push_back(builder_.broadcast(input, node.type.shape));
    }
    if (const Read* same = unchanged_input(node, inputs)) return *same;

    // Working in the operands' own order lets a layout carry from one anchor to the next.
    std::optional<Axes> order = common_order(inputs);
    if (!order) return builder_.elementwise(operation, inputs, node.type);
    for (Read& input : inputs) input = builder_.read(layout::permute(operand(input), *order));
    Type type = {node.type.dtype, view_of(inputs[0]).shape};
    Read result = builder_.elementwise(operation, inputs, type);
    return builder_.read(layout::permute(operand(result), inverse(*order)));
  }

  // A cast to the same type, or a product with a literal 1.
  const Read* unchanged_input(const Node& node, const Reads& inputs) const {
    auto has_its_type = [&](size_t i) { return view_of(inputs[i]).dtype == node.type.dtype; };
    if (node.opcode == Opcode::kCast && has_its_type(0)) return inputs.data();
    for (size_t i = 0; node.opcode == Opcode::kMul && i < 2; ++i) {
      const Value& factor = builder_.value_of(inputs[1 - i]);
      bool is_one = factor.kind == Value::Kind::kLiteral &&
                    builder_.flow.literals[factor.source].as_double() == 1;
      if (is_one && has_its_type(i)) return &inputs[i];
    }
    return nullptr;
  }

  // The order of axes in which a computed operand lies permuted, unless another of full size lies
  // some other way.
  std::optional<Axes> common_order(const Reads& inputs) const {
    auto is_full_size = [&](const Read& x) {
      return builder_.value_of(x).count == view_of(x).count;
    };
    const Read* permuted = std::ranges::find_if(inputs, [&](const Read& x) {
      return builder_.producer(x) != nullptr && is_full_size(x) && !view_of(x).is_contiguous;
    });
    if (permuted == inputs.end()) return std::nullopt;
    bool agreed = std::ranges::all_of(inputs, [&](const Read& x) {
      return !is_full_size(x) || view_of(x).strides == view_of(*permuted).strides;
    });
    return agreed ? layout::memory_order(operand(*permuted)) : std::nullopt;
  }

  // An input becomes a slot of a body's plan, unless it is a weak scalar that stays the same.
  bool suits_body(const Node& control, size_t input, const Read& x) const {
    Value::Kind kind = builder_.value_of(x).kind;
    if (kind != Value::Kind::kScalar && kind != Value::Kind::kLiteral) {
      return x.offset % Plan::kAlignment == 0;
    }
    attr::Loop loop = control.get<attr::Control>().loop;
    DType dtype = view_of(x).dtype;
    return control.inputs[input].is_weak() &&
           std::cmp_greater_equal(input, loop.carried + loop.sliced) &&
           (dtype == DType::kF64 || dtype == DType::kI64);
  }

  // Integers that are widened, scattered into and narrowed again give the same bits if they stay
  // narrow. None unless `cast` is the last of those three.
  Tensor narrow_scatter(const Node& cast) const {
    if (cast.opcode != Opcode::kCast) return {};
    const Node& scatter = cast.inputs[0].node();
    if (scatter.primitive != Primitive::kScatter || !has_one_reader(scatter) ||
        category(scatter.type.dtype) != Category::kInteger ||
        size_of(scatter.type.dtype) <= size_of(cast.type.dtype) ||
        !backend_.reads_narrow(scatter, cast.type.dtype)) {
      return {};
    }
    Tensors inputs = scatter.inputs;
    for (size_t i : {0, 2}) {
      const Node& widening = scatter.inputs[i].node();
      if (widening.primitive != Primitive::kElementwise || widening.opcode != Opcode::kCast ||
          !request_.needs_inputs(widening) || widening.inputs[0].dtype() != cast.type.dtype) {
        return {};
      }
      inputs[i] = widening.inputs[0];
    }
    // A sum of bools is true if any is, which only an i64 is sure to count without wrapping.
    bool is_exact = cast.type.dtype == DType::kBool
                        ? scatter.type.dtype == DType::kI64
                        : scatter.type.dtype == compute_type(cast.type.dtype);
    return is_exact ? record(Primitive::kScatter, std::move(inputs), scatter.attributes) : Tensor();
  }

  // The narrow elements that a large input is a widened copy of, if the kernel can read those.
  std::optional<Operand> before_widening(const Node& anchor, size_t input, const Read& wide) const {
    constexpr int64_t kSmallestAvoided = int64_t{1} << 20;
    const Operation* cast = builder_.producer(wide);
    if (cast == nullptr || cast->primitive != Primitive::kElementwise ||
        cast->opcode != Opcode::kCast || builder_.value_of(wide).bytes() < kSmallestAvoided ||
        anchor.primitive == Primitive::kScatter) {
      return std::nullopt;
    }
    Operand x = operand(wide);
    Operand narrow = operand(builder_.flow.inputs_of(*cast)[0]);
    Value::Kind kind = builder_.flow.values[narrow.slot].kind;
    // A product converts as the cast would. A search compares, so the cast must keep the order.
    bool is_alike =
        anchor.primitive == Primitive::kDot
            ? x.dtype == anchor.type.dtype
            : x.dtype == (narrow.dtype == DType::kBool ? DType::kI32 : compute_type(narrow.dtype));
    if (!is_alike || size_of(narrow.dtype) >= size_of(x.dtype) ||
        (kind != Value::Kind::kInput && kind != Value::Kind::kComputed) ||
        !backend_.reads_narrow(anchor, narrow.dtype)) {
      return std::nullopt;
    }
    std::optional<Operand> same;
    if (is_contiguous(narrow)) {
      int64_t offset = narrow.offset + x.offset / size_of(x.dtype) * size_of(narrow.dtype);
      same = {narrow.slot, offset, narrow.dtype, x.shape, x.strides};
    } else if (builder_.flow.is_straight(wide) && !is_float(anchor.type.dtype)) {
      same = layout::reshape(narrow, x.shape);  // Another layout could reorder a sum of floats.
    }
    bool is_readable =
        same && (is_contiguous(*same) || backend_.accepts_strides(anchor, input, same->strides));
    return is_readable ? same : std::nullopt;
  }

  Operation operation_for(const Node& node) const {
    Operation operation{node.primitive};
    operation.takes_epilogue = !operation.is_loop_work() && backend_.takes_epilogue(node);
    return operation;
  }

  Reads lower_kernel(const Node& node) {
    Operation operation = operation_for(node);
    Reads inputs;
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      Read x = lowered(node.inputs[i]);
      if (std::optional<Operand> narrow = before_widening(node, i, x)) x = builder_.read(*narrow);
      const View& view = view_of(x);
      bool readable = operation.is_loop_work() ||
                      (builder_.value_of(x).kind != Value::Kind::kIota &&
                       (view.is_contiguous || backend_.accepts_strides(node, i, view.strides)));
      if (is_control(node.primitive)) readable = readable && suits_body(node, i, x);
      inputs.push_back(readable ? x : builder_.copy(x));
    }
    if (node.is_ordered()) {
      operation.after = std::exchange(last_ordered_, builder_.flow.operations.size());
    } else if (int32_t input = census_.edited_input(node); input != kNone) {
      const Operation* before = builder_.producer(inputs[0]);
      if (before != nullptr ? before->can_be_undone()
                            : inputs[0].value == static_cast<uint32_t>(input)) {
        operation.after = save_part(node, operation, inputs);
      }
    }
    uint32_t value = builder_.add(operation, inputs, node);
    const Dataflow& flow = builder_.flow;
    Reads outputs;
    for (uint32_t view : flow.details[flow.operations[flow.values[value].source].details].results) {
      outputs.push_back({value++, view});
    }
    return outputs;
  }

  // A part of a variable is written in place before later steps have had their chance to fail.
  int32_t save_part(const Node& edit, const Operation& operation, const Reads& inputs) {
    const Type& type = edit.inputs[operation.updates_input()].type();
    int64_t count = element_count(type.shape);
    bool scatters = edit.primitive == Primitive::kScatter;
    if (count == 0 || (scatters && count >= element_count(edit.type.shape))) return kNone;
    size_t indices = operation.indices_input();
    Attributes own =
        scatters ? pack(edit.get<attr::Scatter>().windows) : pack(attr::None{}, type.shape);
    Tensor save = record(scatters ? Primitive::kGather : Primitive::kDynamicSlice,
                         {edit.inputs[0], edit.inputs[indices]},
                         labelled(std::move(own), label_of(edit.attributes)));
    uint32_t value =
        builder_.add(operation_for(save.node()), Reads{inputs[0], inputs[indices]}, save.node());
    return builder_.flow.values[value].source;
  }

  Request& request_;
  const Backend& backend_;
  Census& census_;
  Builder builder_;
  std::vector<Read> lowered_;  // By the request's numbers.
  // Likewise, for the readers of a kBarrier or a view of one. Empty until there is one.
  std::vector<int32_t> gates_;
  std::vector<Read> outputs_;
  int32_t last_ordered_ = kNone;
};

}  // namespace

Dataflow simplify(Request& request, const Backend& backend) {
  Census census = take_census(request, backend);
  return Simplifier(request, census, backend, census.totals()).run();
}

// A GPU runs its undos first to last, so there only one edit of a variable is made in place.
Census take_census(Request& request, const Backend& backend) {
  return {request, /*edits_chain=*/backend.place().is_host()};
}

Dataflow simplify_some(Request& request, Census& census, const Backend& backend,
                       std::span<const int32_t> nodes, std::span<const Request::Result> results) {
  return Simplifier(request, census, backend, {nodes.size(), 2 * nodes.size()}).run(nodes, results);
}

bool becomes_kernel(const Node& node, const Request& request, const Backend& backend) {
  Primitive primitive = node.primitive;
  return request.needs_inputs(node) && !is_leaf(primitive) && !is_identity(primitive) &&
         !is_view(primitive) && primitive != Primitive::kElementwise &&
         primitive != Primitive::kScanLoop && !is_decomposed(node, request, backend);
}

}  // namespace tenon

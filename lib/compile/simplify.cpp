#include <algorithm>
#include <map>
#include <numeric>

#include "autodiff/rule.h"
#include "compile/builder.h"
#include "compile/layout.h"
#include "compile/passes.h"
#include "graph/index_label.h"
#include "graph/walk.h"
#include "ops/control.h"

namespace tenon {
namespace {

using Operands = SmallVector<Operand, 1>;

// A braced list would copy it.
Operands only(Operand operand) {
  Operands operands;
  operands.push_back(std::move(operand));
  return operands;
}

// The axes [0, first), [middle, rank), [first, middle).
Axes rotation(size_t rank, size_t first, size_t middle) {
  Axes axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  std::rotate(axes.begin() + first, axes.begin() + middle, axes.end());
  return axes;
}

bool has_no_elements(const Node& node) {
  if (node.is_ordered()) return false;  // It runs for its effect.
  for (size_t index = 0; index < node.output_count(); ++index) {
    if (element_count(node.type_of(index).shape) != 0) return false;
  }
  return true;
}

class Simplifier {
 public:
  Simplifier(const Request& request, const Backend& backend)
      : request_(request), backend_(backend), builder_(request.input_count, request.nodes.size()) {}

  Dataflow run() && {
    builder_.flow.runs_on_host = backend_.place().is_host();
    census_.reserve(request_.nodes.size());
    count_readers();
    operands_.reserve(nodes_.size());
    find_edits();
    int32_t next = 0;
    auto lower_through = [&](const Tensor& root) {
      for (int32_t last = census_.number(root.node()); next <= last; ++next) lower(next);
      return lowered(root);
    };
    for (const Tensor& ordered : request_.ordered) lower_through(ordered);
    for (const Request::Result& result : request_.results) {
      Operand x = lower_through(result.tensor);
      builder_.gate = kNone;
      Value::Kind kind = builder_.value_of(x).kind;
      bool in_memory = kind == Value::Kind::kComputed || kind == Value::Kind::kInput;
      if (kind != Value::Kind::kEmpty && !(in_memory && builder_.flow.is_straight(x))) {
        x = builder_.copy(x);
      }
      builder_.flow.results.push_back({x.slot, result.replaces});
    }
    return std::move(builder_.flow);
  }

 private:
  struct Numbered {
    Node* node;
    size_t place = 0;      // Of its outputs in `operands_`, once it is lowered.
    int32_t gate = kNone;  // For its readers, if it is a kBarrier or a view of one.
  };

  bool needs_inputs(const Node& node) const {
    return request_.first_inputs.find(&node) == NodeIndex::kAbsent && !has_no_elements(node);
  }

  void enter(Node& node, std::span<const int32_t> inputs) {
    nodes_.push_back({&node});
    for (size_t i = 0; i < inputs.size(); ++i) note_wanted(node.inputs[i]);
  }

  void note_wanted(const Tensor& x) {
    if (x.node().primitive != Primitive::kScanLoop) return;
    wanted_.try_emplace(&x.node(), x.node().output_count()).first->second[x.index()] = true;
  }

  void count_readers() {
    std::vector<std::pair<int32_t, int32_t>> passed_on;  // An operand, and its elementwise reader.
    auto visit = [&](Node& node, std::span<const int32_t> inputs) {
      for (int32_t input : inputs) {
        ++readers_[input];
        if (node.primitive == Primitive::kElementwise || is_identity(node.primitive)) {
          passed_on.emplace_back(input, census_.count());
        } else if (node.primitive != Primitive::kReshape) {
          takes_any_order_[input] = true;
        }
      }
      enter(node, inputs);
      readers_.push_back(0);
      takes_any_order_.push_back(false);
    };
    auto descend = [&](Node& node) { return needs_inputs(node); };
    for (const Tensor& ordered : request_.ordered) census_.from(ordered.node(), descend, visit);
    for (const Request::Result& result : request_.results) {
      int32_t number = census_.from(result.tensor.node(), descend, visit);
      ++readers_[number];
      note_wanted(result.tensor);
    }
    for (auto edge = passed_on.rbegin(); edge != passed_on.rend(); ++edge) {
      if (takes_any_order_[edge->second]) takes_any_order_[edge->first] = true;
    }
  }

  // A GPU runs its undos first to last, so there only one edit of a variable is made in place.
  void find_edits() {
    for (const auto& [tensor, replaces] : request_.results) {
      if (replaces == kNone) continue;
      for (const Node* node = &tensor.node(); needs_inputs(*node); node = &node->inputs[0].node()) {
        if (is_identity(node->primitive) || node->primitive == Primitive::kReshape) continue;
        if (!has_traits(node->primitive, trait::kEditsInput)) break;
        if (edits_.find(node) != NodeIndex::kAbsent) break;
        edits_.insert(node, replaces);
        if (!builder_.flow.runs_on_host) break;
      }
    }
  }

  const Operand& lowered(const Tensor& tensor) const {
    return operands_[nodes_[census_.number(tensor.node())].place + tensor.index()];
  }

  int32_t gate_of(const Node& node) {
    int32_t gate = kNone;
    if (node.primitive == Primitive::kBarrier) {
      const Value& value = builder_.value_of(lowered(node.inputs[1]));
      gate = value.kind == Value::Kind::kComputed ? value.source : kNone - 1;
    }
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      int32_t other = nodes_[census_.number(node.inputs[i].node())].gate;
      if (other != kNone) gate = gate == kNone ? other : std::max(gate, other);
    }
    return gate;
  }

  void lower(size_t number) {
    Node& node = *nodes_[number].node;
    has_barriers_ |= node.primitive == Primitive::kBarrier;
    int32_t gate = has_barriers_ && needs_inputs(node) ? gate_of(node) : kNone;
    builder_.gate = gate;
    Operands outputs = lower_node(node);
    if (is_view(node.primitive) || is_identity(node.primitive)) nodes_[number].gate = gate;
    nodes_[number].place = operands_.size();
    for (Operand& output : outputs) operands_.push_back(std::move(output));
  }

  Operands lower_node(Node& node) {
    if (!needs_inputs(node)) return lower_known(node);
    if (is_leaf(node.primitive)) return only(lower_leaf(node));
    if (is_identity(node.primitive)) return only(lowered(node.inputs[0]));
    if (is_view(node.primitive)) return only(lower_view(node));
    if (node.primitive == Primitive::kElementwise) {
      if (Tensor scatter = narrow_scatter(node)) return lower_all({scatter});
      return only(lower_elementwise(node));
    }
    if (is_fused(node.primitive) && !(request_.settings.fusion && backend_.has_kernel(node))) {
      return lower_all(decompose(node, node.inputs));
    }
    if (node.primitive == Primitive::kScanLoop) {
      Tensors pruned = ops::pruned_scan(node, wanted_.at(&node));
      if (!pruned.empty()) return lower_all(pruned);
    }
    return lower_kernel(node);
  }

  // For graphs made here, over nodes that are already lowered. Those that nothing reads may be
  // none.
  Operands lower_all(const Tensors& replacements) {
    auto descend = [&](Node& node) { return needs_inputs(node); };
    auto visit = [&](Node& node, std::span<const int32_t> inputs) { enter(node, inputs); };
    size_t next = nodes_.size();
    for (const Tensor& tensor : replacements) {
      if (!tensor) continue;
      census_.from(tensor.node(), descend, visit);
      note_wanted(tensor);
    }
    for (size_t end = nodes_.size(); next < end; ++next) lower(next);
    Operands outputs;
    for (const Tensor& tensor : replacements)
      outputs.push_back(tensor ? lowered(tensor) : Operand());
    made_.append(replacements);
    return outputs;
  }

  Operands lower_known(const Node& node) {
    int32_t first = request_.first_inputs.find(&node);
    Operands outputs;
    for (uint32_t index = 0; index < node.output_count(); ++index) {
      const Type& type = node.type_of(index);
      bool is_empty = element_count(type.shape) == 0;
      outputs.push_back(is_empty ? builder_.empty(type) : builder_.input(first + index, type));
    }
    return outputs;
  }

  Operand lower_leaf(const Node& node) {
    if (node.primitive == Primitive::kScalar) return builder_.literal(node.scalar);
    if (node.primitive == Primitive::kIota) return builder_.iota(node.type);
    if (node.primitive == Primitive::kDimValue) {
      return builder_.literal(Scalar(node.get<attr::DimValue>().dim));
    }
    int32_t index = request_.scalars.find(&node);
    if (index == NodeIndex::kAbsent) fail(Code::kInternal, "a rule made a ", name(node.primitive));
    return builder_.scalar(index, node.type.dtype);
  }

  Operand lower_view(const Node& node) {
    Operand x = lowered(node.inputs[0]);
    if (node.primitive == Primitive::kReshape) {
      if (element_count(x.shape) != element_count(node.type.shape)) refuse_view(node);
      return builder_.reshape(x, node.type.shape);
    }
    if (node.primitive == Primitive::kPermute && ends_channels_last(node)) {
      return lower_all({planar_conv(node.inputs[0].node())})[0];
    }
    if (node.primitive == Primitive::kPart) {
      if (std::optional<Operand> part = unpaired(x, node)) return *part;
    }
    if (node.primitive == Primitive::kStrided && !is_contiguous(x)) x = builder_.copy(x);
    Operand result = layout::view(x, node);
    if (!layout::fits(result, builder_.value_of(x).bytes())) refuse_view(node);
    return result;
  }

  // Ops rule this out. It is checked again because kernels trust their operands.
  [[noreturn]] static void refuse_view(const Node& node) {
    fail(Code::kShapeMismatch, "a ", name(node.primitive), " to ", node.type, " does not fit ",
         node.inputs[0]);
  }

  // Nodes that are made here come after the request's, and their readers are not known.
  bool was_counted(int32_t number) const { return number < std::ssize(readers_); }

  bool has_one_reader(const Node& node) const {
    int32_t number = census_.number(node);
    return needs_inputs(node) && was_counted(number) && readers_[number] == 1;
  }

  // Where no further layer follows, a convolution writes its channels second and saves a copy.
  bool ends_channels_last(const Node& permute) const {
    const Node& conv = permute.inputs[0].node();
    int32_t number = census_.number(permute);
    size_t rank = permute.type.shape.size();
    return (conv.primitive == Primitive::kConv || conv.primitive == Primitive::kConvInput) &&
           has_one_reader(conv) && was_counted(number) && !takes_any_order_[number] &&
           permute.get<attr::Permute>().axes == rotation(rank, 1, rank - 1);
  }

  static Tensor planar_conv(const Node& conv) {
    auto attributes = conv.get<attr::WithSizes<attr::Conv>>();
    attributes.own.planar = true;
    return record(conv.primitive, conv.inputs, pack(attributes));
  }

  // part(complex(a, b)) is a or b, so a chain of complex arithmetic fuses like a real one.
  std::optional<Operand> unpaired(const Operand& x, const Node& part) {
    const Operation* pairing = builder_.producer(x);
    if (pairing == nullptr || pairing->primitive != Primitive::kElementwise ||
        !builder_.flow.is_straight(x)) {
      return std::nullopt;
    }
    const Operand& half = pairing->inputs[part.get<attr::Part>().imaginary ? 1 : 0];
    if (half.dtype != part.type.dtype) return std::nullopt;
    return layout::reshape(half, x.shape);
  }

  Operand lower_elementwise(const Node& node) {
    Operation operation{Primitive::kElementwise, {}};
    operation.opcode = node.opcode;
    operation.operand_dtype = real_type(node.operand_dtype);
    operation.inputs.reserve(node.inputs.size());
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      DType via = operation.operand_dtype;
      if (is_half(via) && node.inputs[i].is_weak() && node.opcode != Opcode::kCast) {
        via = DType::kF32;
      }
      if (node.opcode == Opcode::kSelect && i == 0) via = DType::kBool;
      operation.via[i] = via;
      Operand input = builder_.convert_if_scalar(lowered(node.inputs[i]), via);
      if (is_complex(input.dtype)) fail(Code::kInternal, name(node.opcode), " of a complex value");
      if (input.shape != node.type.shape) input = layout::broadcast(input, node.type.shape);
      operation.inputs.push_back(std::move(input));
    }
    if (const Operand* same = unchanged_input(operation, node.type.dtype)) return *same;

    // Working in the operands' own order lets a layout carry from one anchor to the next.
    std::optional<Axes> order = common_order(operation.inputs);
    if (!order) return builder_.elementwise(std::move(operation), node.type);
    for (Operand& input : operation.inputs) input = layout::permute(input, *order);
    Type type = {node.type.dtype, operation.inputs[0].shape};
    return layout::permute(builder_.elementwise(std::move(operation), type), inverse(*order));
  }

  // A cast to the same type, or a product with a literal 1.
  const Operand* unchanged_input(const Operation& operation, DType dtype) const {
    const std::vector<Operand>& inputs = operation.inputs;
    if (operation.opcode == Opcode::kCast && inputs[0].dtype == dtype) return inputs.data();
    for (size_t i = 0; operation.opcode == Opcode::kMul && i < 2; ++i) {
      const Value& factor = builder_.value_of(inputs[1 - i]);
      bool is_one = factor.kind == Value::Kind::kLiteral && factor.literal.as_double() == 1;
      if (is_one && inputs[i].dtype == dtype) return &inputs[i];
    }
    return nullptr;
  }

  // The order of axes in which a computed operand lies permuted, unless another of full size lies
  // some other way.
  std::optional<Axes> common_order(const std::vector<Operand>& inputs) const {
    auto is_full_size = [&](const Operand& x) {
      return builder_.value_of(x).count == element_count(x.shape);
    };
    auto permuted = std::ranges::find_if(inputs, [&](const Operand& x) {
      return builder_.producer(x) != nullptr && is_full_size(x) && !is_contiguous(x);
    });
    if (permuted == inputs.end()) return std::nullopt;
    bool agreed = std::ranges::all_of(inputs, [&](const Operand& x) {
      return !is_full_size(x) || x.strides == permuted->strides;
    });
    return agreed ? layout::memory_order(*permuted) : std::nullopt;
  }

  // An input becomes a slot of a body's plan, unless it is a weak scalar that stays the same.
  bool suits_body(const Node& control, size_t input, const Operand& x) const {
    Value::Kind kind = builder_.value_of(x).kind;
    if (kind != Value::Kind::kScalar && kind != Value::Kind::kLiteral) {
      return x.offset % Plan::kAlignment == 0;
    }
    attr::Loop loop = control.get<attr::Control>().loop;
    return control.inputs[input].is_weak() &&
           std::cmp_greater_equal(input, loop.carried + loop.sliced) &&
           (x.dtype == DType::kF64 || x.dtype == DType::kI64);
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
          !needs_inputs(widening) || widening.inputs[0].dtype() != cast.type.dtype) {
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
  std::optional<Operand> before_widening(const Node& anchor, size_t input, const Operand& x) const {
    constexpr int64_t kSmallestAvoided = int64_t{1} << 20;
    const Operation* cast = builder_.producer(x);
    if (cast == nullptr || cast->primitive != Primitive::kElementwise ||
        cast->opcode != Opcode::kCast || builder_.value_of(x).bytes() < kSmallestAvoided ||
        anchor.primitive == Primitive::kScatter) {
      return std::nullopt;
    }
    const Operand& narrow = cast->inputs[0];
    Value::Kind kind = builder_.value_of(narrow).kind;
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
    } else if (builder_.flow.is_straight(x) && !is_float(anchor.type.dtype)) {
      same = layout::reshape(narrow, x.shape);  // Another layout could reorder a sum of floats.
    }
    bool is_readable =
        same && (is_contiguous(*same) || backend_.accepts_strides(anchor, input, same->strides));
    return is_readable ? same : std::nullopt;
  }

  Operands lower_kernel(Node& node) {
    Operation operation{node.primitive, {}};
    operation.node = node.output();
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      Operand x = lowered(node.inputs[i]);
      x = before_widening(node, i, x).value_or(x);
      bool readable = operation.is_loop_work() ||
                      (builder_.value_of(x).kind != Value::Kind::kIota &&
                       (is_contiguous(x) || backend_.accepts_strides(node, i, x.strides)));
      if (is_control(node.primitive)) readable = readable && suits_body(node, i, x);
      operation.inputs.push_back(readable ? x : builder_.copy(x));
    }
    if (node.is_ordered()) {
      operation.after = std::exchange(last_ordered_, builder_.flow.operations.size());
    } else if (int32_t input = edits_.find(&node); input != NodeIndex::kAbsent) {
      const Operation* before = builder_.producer(operation.inputs[0]);
      if (before != nullptr ? before->can_be_undone()
                            : operation.inputs[0].slot == static_cast<uint32_t>(input)) {
        operation.after = save_part(node, operation);
      }
    }
    Types types = {node.type};
    types.append(node.further_types);
    uint32_t value = builder_.add(std::move(operation), types);
    Operands outputs;
    for (const Type& type : types) outputs.push_back(layout::whole(value++, type));
    return outputs;
  }

  // A part of a variable is written in place before later steps have had their chance to fail.
  int32_t save_part(const Node& edit, const Operation& operation) {
    const Type& type = edit.inputs[operation.updates_input()].type();
    int64_t count = element_count(type.shape);
    bool scatters = edit.primitive == Primitive::kScatter;
    if (count == 0 || (scatters && count >= element_count(edit.type.shape))) return kNone;
    size_t indices = operation.indices_input();
    Operation save{scatters ? Primitive::kGather : Primitive::kDynamicSlice,
                   {operation.inputs[0], operation.inputs[indices]}};
    Attributes own =
        scatters ? pack(edit.get<attr::Scatter>().windows) : pack(attr::None{}, type.shape);
    save.node = record(save.primitive, {edit.inputs[0], edit.inputs[indices]},
                       labelled(std::move(own), label_of(edit.attributes)));
    return builder_.flow.values[builder_.add(std::move(save), {&type, 1})].source;
  }

  const Request& request_;
  const Backend& backend_;
  Builder builder_;
  Walk census_;
  std::vector<Numbered> nodes_;   // By the census's numbers, which put operands first.
  std::vector<int32_t> readers_;  // Likewise.
  NodeIndex edits_;               // The input whose new value each leads to.
  int32_t last_ordered_ = kNone;
  bool has_barriers_ = false;
  std::map<const Node*, std::vector<bool>> wanted_;  // The outputs of each kScanLoop that are read.
  // Whether it reaches, through elementwise work, anything but a result or a reshape. Those need
  // row-major order.
  std::vector<bool> takes_any_order_;
  std::vector<Operand> operands_;
  Tensors made_;  // Keeps the addresses in the census from being reused.
};

}  // namespace

Dataflow simplify(const Request& request, const Backend& backend) {
  return Simplifier(request, backend).run();
}

}  // namespace tenon

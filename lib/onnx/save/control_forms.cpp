// The forms of loops and branches.
#include <cmath>

#include "onnx/save/forms.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

Types types_of(const Node& node, size_t count) {
  Types types;
  while (types.size() < count) types.push_back(node.type_of(types.size()));
  return types;
}

// The number of the iteration, the condition, and the state.
Tensors loop_parameters(TensorSpan state) {
  Tensors parameters = {placeholder(Type{DType::kI64, {}}), placeholder(Type{DType::kBool, {}})};
  for (const Tensor& x : state) parameters.push_back(placeholder(x.type()));
  return parameters;
}

// Its first `count` outputs. Scan would need a sliced input, and at least one iteration.
Tensors scan_as_loop(Translator& onnx, const Node& node, size_t count) {
  auto control = node.get<attr::Control>();
  auto [carried, sliced, length, reverse, saved] = control.loop;
  TensorSpan inputs = node.inputs;
  Tensors parameters = loop_parameters(inputs.first(carried));
  Tensor index = reverse ? dim_value(dims::sub(length, 1)) - parameters[0] : parameters[0];
  Tensors arguments = TensorSpan(parameters).subspan(2);
  for (const Tensor& x : inputs.subspan(carried, sliced))
    arguments.push_back(ops::index_select(x, index));
  Tensors results =
      Function(control.first).call(ops::chained(arguments, inputs.subspan(carried + sliced)));
  results.resize(count);
  results.insert(0, parameters[1]);

  Tensors start = {onnx.size(length), onnx.number(Scalar(int64_t{1}), DType::kBool)};
  Tensors outputs =
      onnx.outputs("Loop", ops::chained(start, inputs.first(carried)), types_of(node, count), "",
                   {{"body", parameters, results}}, inputs.subspan(carried));
  for (Tensor& stack : std::span(outputs).subspan(carried)) {
    // With no iterations, a runtime does not know the other sizes.
    if (!dims::surely_at_most(1, length)) {
      stack = onnx.op("Reshape", {stack, onnx.sizes(stack.shape())}, stack.type(),
                      message::attribute("allowzero", 1));
    }
    if (reverse) stack = ops::reverse(stack, {0});
  }
  return outputs;
}

}  // namespace

// Only a gradient reads what the loop saves, so that comes from a second loop.
Tensors scan_loop_form(Translator& onnx, const Node& node) {
  size_t count = node.output_count() - node.get<attr::Control>().loop.saved;
  Tensors outputs = scan_as_loop(onnx, node, count);
  if (count < node.output_count())
    outputs.append(TensorSpan(scan_as_loop(onnx, node, node.output_count())).subspan(count));
  return outputs;
}

Tensors while_loop_form(Translator& onnx, const Node& node) {
  auto control = node.get<attr::Control>();
  TensorSpan state = TensorSpan(node.inputs).first(control.loop.carried);
  TensorSpan constants = TensorSpan(node.inputs).subspan(state.size());
  Function condition(control.second);
  Tensors parameters = loop_parameters(state);
  Tensors results =
      Function(control.first).call(ops::chained(TensorSpan(parameters).subspan(2), constants));
  results.insert(0, condition.call(ops::chained(results, constants))[0]);
  Tensors start = {Tensor(), condition.call(node.inputs)[0]};
  return onnx.outputs("Loop", ops::chained(start, state), types_of(node, state.size()), "",
                      {{"body", parameters, results}}, constants);
}

Tensors cond_form(Translator& onnx, const Node& node) {
  auto control = node.get<attr::Control>();
  return onnx.outputs("If", {node.inputs[0]}, types_of(node, node.output_count()), "",
                      {{"then_branch", {}, Function(control.first).call(node.inputs)},
                       {"else_branch", {}, Function(control.second).call(node.inputs)}},
                      node.inputs);
}

// A running product or maximum, or a running sum with factors, of which the first is never used.
Tensor recurrence_form(Translator& /*onnx*/, const Node& node) {
  auto [combiner, axis] = node.get<attr::Scan>();
  bool sums = combiner == Combiner::kSum;
  Tensors sliced;
  for (const Tensor& x : node.inputs) sliced.push_back(ops::move_axis(x, axis, 0));
  if (sums) sliced[1] = ops::where(ops::eq(ops::iota(sliced[1].shape(), 0), 0), 0, sliced[1]);
  bool compares = combiner == Combiner::kMax;
  Tensor lowest = is_float(node.type.dtype) ? Tensor(-HUGE_VAL) : Tensor(INT64_MIN);
  Tensor start = ops::full(ops::slice_type(sliced[0]).shape,
                           compares ? lowest
                           : sums   ? 0
                                    : 1,
                           node.type.dtype);
  Tensors results = ops::scan(
      {&start, 1}, sliced, {node.type.shape[axis], false, ops::Saves::kNever}, [&](TensorSpan own) {
        Tensor next = compares ? ops::maximum(own[0], own[1])
                      : sums   ? own[2] * own[0] + own[1]
                               : own[0] * own[1];
        return Tensors{next, next};
      });
  return ops::move_axis(results[1], 0, axis);
}

}  // namespace tenon::onnx

// Branches and loops.
#include <algorithm>

#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "onnx/ops/iterate.h"
#include "ops/assemble.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

// A condition that only a program can know needs branches that give the same types.
Results branch(const OnnxNode& node) {
  Recorder& recorder = node.recorder();
  const Tensor& condition = node.input(0);
  if (known_truth(recorder, condition) || !condition.node().lineage.unbound) {
    return recorder.record(node.graph(decide(recorder, condition) ? "then_branch" : "else_branch"),
                           {});
  }
  Tensors first;
  auto if_true = [&] {
    return first = plain_tensors(recorder.record(node.graph("then_branch"), {}));
  };
  auto if_false = [&] {
    Tensors second = plain_tensors(recorder.record(node.graph("else_branch"), {}));
    if (!std::ranges::equal(first, second, {}, &Tensor::type, &Tensor::type)) throw Undecided();
    return second;
  };
  auto results = attempt(recorder, node.graph("then_branch"), Primitive::kCond, [&] {
    return ops::cond(ops::cast(node.scalar(0), DType::kBool), if_true, if_false);
  });
  if (!results) throw Undecided();
  return *results;
}

// The body takes the number of the iteration first, and the condition's last value is no output.
Results loop(const OnnxNode& node) {
  Values state = {node.has(1) ? node.input(1) : ops::ones({}, DType::kBool)};
  for (size_t index = 2; index < node.input_count(); ++index) state.push_back(node.value(index));
  auto arrange = [](Values values) {
    std::rotate(values.begin(), values.end() - 1, values.end());
    return values;
  };
  Values results =
      iterate_while(node, {node.graph("body"), arrange, state, {}}, node.optional_scalar(0));
  results.erase(results.begin());
  return results;
}

// An entry for each of `count`, which is 0 if the node has no list.
Ints entries(const OnnxNode& node, std::string_view name, size_t count) {
  Ints list = node.integers(name, Ints(count, 0));
  if (list.size() != count) malformed(name, " is ", list, ", but needs ", count, " entries");
  return list;
}

Tensors scan_over(const OnnxNode& node, const Tensors& inputs) {
  size_t count = node.count("num_scan_inputs");
  if (count > inputs.size())
    malformed("num_scan_inputs is ", count, ", of ", inputs.size(), " inputs");
  Iteration iteration{
      node.graph("body"), std::identity(), {inputs.begin(), inputs.end() - count}, {}};
  Ints axes = entries(node, "scan_input_axes", count);
  Ints backwards = entries(node, node.opset() < 9 ? "directions" : "scan_input_directions", count);
  for (size_t i = 0; i < count; ++i) {
    Tensor x = ops::move_axis(inputs[iteration.state.size() + i], axes[i], 0);
    iteration.sliced.push_back(backwards[i] != 0 ? ops::reverse(x, {0}) : x);
    node.recorder().assume_equal(x.shape()[0], iteration.sliced[0].shape()[0]);
  }
  Tensors results;
  for (const Value& value : iterate_for(node, iteration, iteration.sliced[0].shape()[0]))
    results.push_back(tensor_of(value));
  std::span stacks = std::span(results).subspan(iteration.state.size());
  axes = entries(node, "scan_output_axes", stacks.size());
  backwards = entries(node, "scan_output_directions", stacks.size());
  for (size_t i = 0; i < stacks.size(); ++i) {
    stacks[i] =
        ops::move_axis(backwards[i] != 0 ? ops::reverse(stacks[i], {0}) : stacks[i], 0, axes[i]);
  }
  return results;
}

// In opset 8 everything has a batch axis, and the first input may give each example's length.
Results scan(const OnnxNode& node) {
  if (node.opset() >= 9) return scan_over(node, node.inputs());
  Tensors batched = node.inputs(1);
  size_t carried = batched.size() - std::min<size_t>(node.count("num_scan_inputs"), batched.size());
  const Tensor& last = batched.back();
  int64_t longest = last.shape()[normalize_axis(1, last.rank())];
  int64_t examples = OnnxNode::fixed(last.shape()[0]);
  Ints lengths = node.has(0) ? node.numbers(0) : Ints();
  if (node.has(0) && std::ssize(lengths) != examples) malformed("sequence_lens is ", lengths);
  std::vector<Tensors> parts(node.graph("body").outputs.size());
  for (int64_t example = 0; example < examples; ++example) {
    int64_t length = node.has(0) ? lengths[example] : longest;
    Tensors inputs;
    for (const Tensor& x : batched) {
      Tensor own = ops::select(x, 0, example);
      inputs.push_back(inputs.size() < carried ? own : ops::narrow(own, 0, 0, length));
    }
    Tensors results = scan_over(node, inputs);
    for (size_t i = 0; i < parts.size(); ++i) {
      parts[i].push_back(i < carried ? results[i]
                                     : pad_axis(results[i], 0, 0, dims::sub(longest, length)));
    }
  }
  Tensors results;
  for (const Tensors& each : parts) results.push_back(ops::stack(each));
  return results;
}

constexpr Operator kControl[] = {
    {"If", branch},
    {"Loop", loop},
    {"Scan", scan},
};

}  // namespace

Family control_family() { return kControl; }

}  // namespace tenon::onnx

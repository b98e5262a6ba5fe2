#include "onnx/ops/iterate.h"

#include <algorithm>

#include "ops/assemble.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/random.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

// For a program, a loop that cannot stay one is unrolled if it is no longer than this.
constexpr int64_t kMostUnrolled = 64;

// The graph as the body of one of Tenon's loops.
Tensors record_body(const OnnxNode& node, const Iteration& iteration, TensorSpan parameters) {
  if (iteration.graph.draws) throw Undecided();
  Values inputs = iteration.arrange({parameters.begin(), parameters.end()});
  Tensors results = plain_tensors(node.recorder().record(iteration.graph, inputs));
  for (size_t i = 0; i < iteration.state.size(); ++i) {
    if (results[i].type() != parameters[i].type()) throw Undecided();
  }
  return results;
}

// With no iterations, only the file can say what the slices would have been.
Tensor stacked(const Tensors& slices, const Declared& declared) {
  if (!slices.empty()) return ops::stack(slices);
  Shape shape = declared.shape.value_or(Shape{});
  shape.insert(0, 0);
  return ops::zeros(
      shape, declared.element_type != 0 ? element_type(declared.element_type).dtype : DType::kF32);
}

// `slices_at` gives the slices for an iteration, or nothing once the loop is over.
template <class SlicesAt>
Values one_by_one(const OnnxNode& node, const Iteration& iteration, const SlicesAt& slices_at) {
  Recorder& recorder = node.recorder();
  Values state = iteration.state;
  std::vector<Tensors> stacks(iteration.graph.outputs.size() - state.size());
  for (int64_t number = 0; std::optional<Tensors> slices = slices_at(number, state); ++number) {
    bool is_unrolled = recorder.mode == Recorder::Mode::kForProgram;
    if (is_unrolled && number == kMostUnrolled) throw Undecided();
    recorder.work().cancellation.check();
    state.insert(state.end(), slices->begin(), slices->end());
    state = record_iteration(node, iteration.graph, iteration.arrange(std::move(state)), number);
    Tensors fresh;
    for (const Value& value : state) {
      if (value.tensor) fresh.push_back(value.tensor);
    }
    if (!is_unrolled) recorder.compute(fresh);
    for (size_t i = 0; i < stacks.size(); ++i)
      stacks[i].push_back(tensor_of(state[iteration.state.size() + i]));
    state.resize(iteration.state.size());
  }
  for (const Tensors& slices : stacks)
    state.push_back(stacked(slices, iteration.graph.outputs[state.size()]));
  return state;
}

void check_counts(const Iteration& iteration) {
  if (iteration.graph.outputs.size() >= iteration.state.size()) return;
  malformed("its body has ", iteration.graph.outputs.size(), " outputs for a state of ",
            iteration.state.size());
}

// For a loop whose condition stays true.
Tensors as_scan(const OnnxNode& node, const Iteration& iteration, int64_t count) {
  Tensors state = plain_tensors(iteration.state);
  Tensors results = ops::scan(
      TensorSpan(state).subspan(1), Tensors{ops::iota({count}, 0)}, {count}, [&](TensorSpan own) {
        Tensors next = record_body(node, iteration, ops::chained(TensorSpan(state).first(1), own));
        if (known_truth(node.recorder(), next[0]) != true) throw Undecided();
        next.erase(0);
        return next;
      });
  results.insert(0, state[0]);
  return results;
}

// The number of the iteration joins the state, at its end.
Tensors as_while_loop(const OnnxNode& node, const Iteration& iteration, const Tensor& limit) {
  if (iteration.graph.outputs.size() > iteration.state.size()) throw Undecided();
  Tensors state = plain_tensors(iteration.state);
  state.push_back(ops::zeros({}, DType::kI64));
  auto goes_on = [&](TensorSpan own) {
    Tensor condition = ops::cast(ops::reshape(own[0], {}), DType::kBool);
    return Tensors{limit ? ops::logical_and(condition, ops::lt(own.back(), limit)) : condition};
  };
  Tensors results = ops::while_loop(state, goes_on, [&](TensorSpan own) {
    Tensors next = record_body(node, iteration, own);
    next.push_back(own.back() + 1);
    return next;
  });
  results.pop_back();
  return results;
}

}  // namespace

Values iterate_for(const OnnxNode& node, const Iteration& iteration, int64_t count) {
  check_counts(iteration);
  auto as_loop = [&] {
    return ops::scan(plain_tensors(iteration.state), iteration.sliced, {count},
                     [&](TensorSpan own) { return record_body(node, iteration, own); });
  };
  if (auto results = attempt(node.recorder(), iteration.graph, Primitive::kScanLoop, as_loop))
    return *results;
  return one_by_one(node, iteration, [&](int64_t number, const Values&) -> std::optional<Tensors> {
    if (number == OnnxNode::fixed(count)) return std::nullopt;
    Tensors slices;
    for (const Tensor& x : iteration.sliced) {
      // An index is no part of a key, as an offset is, so the iterations share a plan.
      slices.push_back(ops::index_select(x, Tensor(number)));
    }
    return slices;
  });
}

Values iterate_while(const OnnxNode& node, const Iteration& iteration, const Tensor& limit) {
  check_counts(iteration);
  Recorder& recorder = node.recorder();
  auto counted = [&] {
    if (!limit || known_truth(recorder, tensor_of(iteration.state[0])) != true) throw Undecided();
    return as_scan(node, iteration, dims::max(node.dim(0), 0));
  };
  auto tested = [&] { return as_while_loop(node, iteration, limit); };
  if (auto results = attempt(recorder, iteration.graph, Primitive::kScanLoop, counted))
    return *results;
  if (auto results = attempt(recorder, iteration.graph, Primitive::kWhileLoop, tested))
    return *results;
  int64_t count = limit ? node.number(0) : INT64_MAX;
  return one_by_one(node, iteration,
                    [&](int64_t number, const Values& state) -> std::optional<Tensors> {
                      if (number >= count || !decide(recorder, tensor_of(state[0])))
                        return std::nullopt;
                      return Tensors{ops::strong(number)};
                    });
}

Values record_iteration(const OnnxNode& node, const Graph& graph, const Values& inputs,
                        int64_t number) {
  Recorder& recorder = node.recorder();
  Tensor outer_key = recorder.key;
  if (graph.draws) recorder.key = ops::random_fold_in(outer_key, number);
  Values results = recorder.record(graph, inputs);
  recorder.key = outer_key;
  return results;
}

const Tensor& tensor_of(const Value& value) {
  if (!value.tensor)
    fail(Code::kTypeMismatch, "a sequence or an optional stands where a tensor must");
  return value.tensor;
}

std::optional<bool> known_truth(Recorder& recorder, const Tensor& x) {
  std::optional<Ints> known = recorder.try_dims(ops::cast(ops::reshape(x, {}), DType::kBool));
  if (!known || dims::is_symbolic((*known)[0])) return std::nullopt;
  return (*known)[0] != 0;
}

bool decide(Recorder& recorder, const Tensor& x) {
  if (std::optional<bool> known = known_truth(recorder, x)) return *known;
  Tensor truth = ops::cast(x, DType::kBool);
  recorder.compute({&truth, 1});
  return known_truth(recorder, truth) == true;
}

// A run that looks for the node that fails needs each by itself.
std::optional<Values> attempt(Recorder& recorder, const Graph& graph, Primitive primitive,
                              const std::function<Tensors()>& record) {
  if (recorder.mode == Recorder::Mode::kNodeByNode ||
      !recorder.attempts.emplace(&graph, primitive).second) {
    return std::nullopt;
  }
  try {
    Tensors results = record();
    recorder.attempts.erase({&graph, primitive});
    return Values(results.begin(), results.end());
  } catch (const Undecided&) {
    return std::nullopt;
  } catch (const Error& error) {
    if (error.code() == Code::kCancelled || error.code() == Code::kOutOfMemory) throw;
    return std::nullopt;
  }
}

Tensors plain_tensors(const Values& values) {
  Tensors tensors;
  for (const Value& value : values) {
    if (!value.tensor || value.type().is_narrow()) throw Undecided();
    tensors.push_back(value.tensor);
  }
  return tensors;
}

}  // namespace tenon::onnx

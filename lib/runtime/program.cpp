#include "runtime/program.h"

#include <algorithm>

#include "graph/sizes.h"
#include "ops/elementwise.h"
#include "runtime/evaluate.h"
#include "runtime/freeze.h"
#include "runtime/plan_cache.h"

namespace tenon {
namespace {

// One thread's state for running a program. It remembers its last plan, so that a run with the
// same sizes goes straight to the launches.
struct Runner {
  bool reset() noexcept {
    frame.clear();
    return true;
  }

  PlanSettings settings;
  std::vector<int64_t> sizes;  // The inputs' actual dimensions, wherever theirs are symbolic.
  std::shared_ptr<const Plan> plan;
  std::vector<Type> output_types;
  KeyWriter key;
  Frame frame;
};

[[noreturn]] void refuse_input(size_t position, const Type& expected, const Tensor& given) {
  fail(given.dtype() == expected.dtype ? Code::kShapeMismatch : Code::kTypeMismatch, "inputs[",
       position, "] must be ", expected, ", but it is ", given);
}

}  // namespace

struct Program::Frozen {
  // Checks the inputs' types, and says whether the runner's plan is the one for them.
  bool is_planned(const Runner& runner, TensorSpan inputs, PlanSettings settings) const {
    bool same = runner.plan != nullptr && runner.settings == settings;
    size_t next = 0;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Type& expected = graph.placeholders[i].type;
      const Type& given = inputs[i].type();
      bool converts = inputs[i].is_weak() && category(given.dtype) <= category(expected.dtype);
      if ((given.dtype != expected.dtype && !converts) ||
          inputs[i].rank() != expected.shape.size()) {
        refuse_input(i, expected, inputs[i]);
      }
      for (size_t axis = 0; axis < given.shape.size(); ++axis) {
        if (dims::is_symbolic(expected.shape[axis])) {
          same = same && runner.sizes[next++] == given.shape[axis];
        } else if (expected.shape[axis] != given.shape[axis]) {
          refuse_input(i, expected, inputs[i]);
        }
      }
    }
    return same;
  }

  // A symbol takes its size from the first dimension that is just that symbol.
  dims::Sizes bind_sizes(Runner& runner, TensorSpan inputs) const {
    dims::Sizes sizes;
    std::vector<attr::CheckSize> checks;
    runner.sizes.clear();
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Shape& declared = graph.placeholders[i].type.shape;
      for (size_t axis = 0; axis < declared.size(); ++axis) {
        if (!dims::is_symbolic(declared[axis])) continue;
        int64_t size = runner.sizes.emplace_back(inputs[i].shape()[axis]);
        if (dims::is_symbol(declared[axis]) && !sizes.is_bound(declared[axis])) {
          sizes.bind(declared[axis], size);
          runner.key.bind(declared[axis], size);
        } else {
          checks.push_back({declared[axis], size, true});
        }
      }
    }
    for (const attr::CheckSize& check : checks) check_size(check, sizes);
    return sizes;
  }

  void plan(Device& device, Runner& runner, TensorSpan inputs, PlanSettings settings) const {
    runner.plan.reset();
    runner.settings = settings;
    runner.key.begin(settings);
    dims::Sizes sizes = bind_sizes(runner, inputs);
    runner.key.append(graph.records.words());
    std::shared_ptr<const Plan> plan = device.plans().get(runner.key.words());
    runner.output_types = graph.output_types;
    for (Type& type : runner.output_types) {
      for (int64_t& dim : type.shape) dim = sizes.resolve(dim);
    }
    runner.frame.set_scalars(*plan, graph.scalars);
    runner.plan = std::move(plan);
  }

  void bind_inputs(Device& device, Frame& frame, TensorSpan inputs) const {
    for (const Ref<Buffer>& buffer : graph.constants) frame.add_input(buffer);
    for (size_t i = 0; i < inputs.size(); ++i) {
      const auto& [type, input] = graph.placeholders[i];
      if (input == FrozenGraph::kUnused) continue;
      bool converts = inputs[i].dtype() != type.dtype;
      frame.input(input) =
          buffer_of(device, converts ? ops::cast(inputs[i], type.dtype) : inputs[i]);
    }
  }

  FrozenGraph graph;
  Stock<Runner> runners = {};
};

Program::Program(Device& device, TensorSpan inputs, TensorSpan outputs,
                 std::span<const Update> updates)
    : frozen_(new Frozen{freeze(device, inputs, outputs, updates)}) {
  if (std::ranges::any_of(inputs, [](const Tensor& t) { return is_symbolic(t.shape()); })) return;
  frozen_->plan(device, *frozen_->runners.borrow(), inputs, device.plan_settings());
}

Program::~Program() = default;

size_t Program::input_count() const { return frozen_->graph.placeholders.size(); }
size_t Program::output_count() const { return frozen_->graph.output_types.size(); }

void Program::run(Device& device, TensorSpan inputs, std::span<Tensor> outputs) const {
  if (inputs.size() != input_count() || outputs.size() != output_count()) {
    fail(Code::kInvalidArgument, "the program has ", input_count(), " inputs and ", output_count(),
         " outputs, but was given ", inputs.size(), " and ", outputs.size());
  }
  const FrozenGraph& graph = frozen_->graph;
  auto runner = frozen_->runners.borrow();
  PlanSettings settings = device.plan_settings();
  bool is_planned = frozen_->is_planned(*runner, inputs, settings);
  evaluate(device, inputs);
  if (!is_planned) frozen_->plan(device, *runner, inputs, settings);
  const Plan& plan = *runner->plan;
  Frame& frame = runner->frame;
  frozen_->bind_inputs(device, frame, inputs);

  // Nothing may fail once a variable has been overwritten, so the outputs' nodes are made first.
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i] = constant(runner->output_types[i], {});
  Transaction transaction(*device.variable_lock(), graph.written);
  transaction.read(graph.reads, plan, frame);
  frame.run(device, plan);
  transaction.commit([&](size_t i) { return frame.result(plan, outputs.size() + i); });
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i].node().buffers[0] = frame.result(plan, i);
}

}  // namespace tenon

#include "runtime/stage.h"

#include "graph/sizes.h"
#include "ops/integers.h"
#include "runtime/evaluate.h"
#include "runtime/plan_cache.h"

namespace tenon {
namespace {

[[noreturn]] void refuse_input(size_t position, const Type& expected, const Tensor& given) {
  fail(given.dtype() == expected.dtype ? Code::kShapeMismatch : Code::kTypeMismatch, "inputs[",
       position, "] must be ", expected, ", but it is ", given);
}

}  // namespace

// One thread's state for running a stage. It remembers its last plan, so that a run with the same
// sizes goes straight to the launches.
struct Stage::Runner {
  bool reset() noexcept {
    frame.clear();
    return true;
  }

  PlanSettings settings;
  // Those given, then the inputs' wherever the function's are symbolic.
  std::vector<int64_t> sizes;
  std::shared_ptr<const Plan> plan;
  std::vector<Type> output_types;
  KeyWriter key;
  Frame frame;
};

Stage::Stage(Function function, std::vector<Ref<Variable>> written)
    : function_(std::move(function)), written_(std::move(written)) {
  NodeIndex inputs;
  uint32_t next = 0;
  for (const auto& [parameter, variable, captured] : function_.sources()) {
    if (variable) {
      inputs.insert(variable.get(), static_cast<int32_t>(next));
      reads_.push_back({variable, next});
    }
    if (captured && !captured.node().is_computed()) scalars_.push_back(captured.node().scalar);
    next += captured ? captured.node().buffers.size() : 1;
  }
  for (const Ref<Variable>& variable : written_) replaced_.push_back(inputs.find(variable.get()));
}

Stage::~Stage() = default;

// Also checks the inputs' types.
bool Stage::is_planned(const Runner& runner, TensorSpan inputs, Given given) const {
  bool same = runner.plan != nullptr;
  size_t next = 0;
  for (const SymbolSize& bound : given) same = same && runner.sizes[next++] == bound.size;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Type& expected = function_.parameter_types()[i];
    const Type& actual = inputs[i].type();
    bool converts = inputs[i].is_weak() && category(actual.dtype) <= category(expected.dtype);
    if ((actual.dtype != expected.dtype && !converts) ||
        inputs[i].rank() != expected.shape.size()) {
      refuse_input(i, expected, inputs[i]);
    }
    for (size_t axis = 0; axis < actual.shape.size(); ++axis) {
      if (dims::is_symbolic(actual.shape[axis])) {
        fail(Code::kInvalidArgument, "inputs[", i, "], ", actual, ", has a symbolic size");
      } else if (dims::is_symbolic(expected.shape[axis])) {
        same = same && runner.sizes[next++] == actual.shape[axis];
      } else if (expected.shape[axis] != actual.shape[axis]) {
        refuse_input(i, expected, inputs[i]);
      }
    }
  }
  return same;
}

// A symbol takes its size from the first dimension that is just that symbol.
dims::Sizes Stage::bind_sizes(Runner& runner, TensorSpan inputs, Given given) const {
  dims::Sizes sizes;
  std::vector<attr::CheckSize> checks;
  auto bind = [&](int64_t dim, int64_t size) {
    runner.sizes.push_back(size);
    if (!dims::is_symbol(dim) || sizes.is_bound(dim)) return checks.push_back({dim, size, true});
    sizes.bind(dim, size);
    runner.key.bind(dim, size);
  };
  runner.sizes.clear();
  for (const auto& [symbol, size] : given) bind(symbol, size);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Shape& declared = function_.parameter_types()[i].shape;
    for (size_t axis = 0; axis < declared.size(); ++axis) {
      if (dims::is_symbolic(declared[axis])) bind(declared[axis], inputs[i].shape()[axis]);
    }
  }
  for (const attr::CheckSize& check : checks) check_size(check, sizes);
  return sizes;
}

void Stage::prepare(Device& device, Runner& runner, TensorSpan inputs, Given given) const {
  PlanSettings settings = device.plan_settings();
  if (is_planned(runner, inputs, given) && runner.settings == settings) return;
  runner.plan.reset();
  runner.settings = settings;
  runner.key.begin(settings);
  dims::Sizes sizes = bind_sizes(runner, inputs, given);
  runner.key.add_function(function_, replaced_);
  std::shared_ptr<const Plan> plan =
      device.plans().get(runner.key.words(), PlanCache::Heat::kHot, &outlines_);
  runner.output_types = function_.result_types();
  for (Type& type : runner.output_types) {
    for (int64_t& dim : type.shape) dim = sizes.resolve(dim);
  }
  runner.frame.set_scalars(*plan, scalars_);
  runner.plan = std::move(plan);
  std::lock_guard guard(load_lock_);
  last_load_ = runner.plan->load;
}

std::optional<Load> Stage::last_load() const {
  std::lock_guard guard(load_lock_);
  return last_load_;
}

void Stage::bind_inputs(const Work& work, Frame& frame, TensorSpan inputs) const {
  for (const auto& [parameter, variable, captured] : function_.sources()) {
    if (variable) {
      frame.add_input({});  // The transaction fills it in.
    } else if (captured) {
      for (const Ref<Buffer>& buffer : captured.node().buffers) frame.add_input(buffer);
    } else {
      const Tensor& x = inputs[parameter];
      DType dtype = function_.parameter_types()[parameter].dtype;
      frame.add_input(x.dtype() == dtype ? buffer_of(work, x)
                                         : buffer_of(work, ops::coerce(x, dtype)));
    }
  }
}

std::vector<int64_t> Stage::plan(Device& device, TensorSpan inputs, Given given) {
  auto runner = runners_.borrow();
  prepare(device, *runner, inputs, given);
  KeyView key = runner->key.words();
  return {key.begin(), key.end()};
}

void Stage::run(const Work& work, TensorSpan inputs, Given given, std::span<Tensor> outputs,
                Transaction* transaction) {
  std::optional<Transaction> own;  // It outlasts the runner's hold on the variables' buffers.
  auto runner = runners_.borrow();
  prepare(work.device, *runner, inputs, given);
  const Plan& plan = *runner->plan;
  Frame& frame = runner->frame;
  evaluate(work, inputs);
  bind_inputs(work, frame, inputs);

  // Nothing may fail once a variable has been overwritten, so the outputs' nodes are made first.
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i] = constant(runner->output_types[i], {});
  if (transaction == nullptr) transaction = &own.emplace(work, written_);
  if (written_.empty()) {
    transaction->compute(work, reads_, plan, frame);
  } else {
    transaction->run(work, reads_, plan, frame);
  }
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i].node().buffers[0] = frame.result(plan, i);
}

}  // namespace tenon

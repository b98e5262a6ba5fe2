// What all optimizers share: checking and reading the variables, and listing their new values.
#include "nn/optimizer.h"

#include <algorithm>
#include <unordered_set>

#include "graph/history.h"
#include "nn/used_loss.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/shape.h"
#include "runtime/freeze.h"
#include "runtime/gradients.h"
#include "runtime/host.h"

namespace tenon::nn {
namespace {

void check_parameters(Variables parameters) {
  if (parameters.empty()) fail(Code::kInvalidArgument, "there are no variables to optimize");
  std::unordered_set<const Variable*> seen;
  for (size_t index = 0; index < parameters.size(); ++index) {
    const Variable& variable = *parameters[index];
    if (!is_differentiable(variable.type().dtype)) {
      fail(Code::kTypeMismatch, "variable ", index, " must be a float or complex, but is ",
           variable.type());
    }
    if (!seen.insert(&variable).second) {
      fail(Code::kInvalidArgument, "variable ", index, " is listed twice");
    }
  }
}

Function function_of_rate(Device& device, const Tensor& rate) {
  if (rate.rank() != 0 || is_complex(rate.dtype())) {
    fail(Code::kInvalidArgument, "rate must be real and of rank 0, but is ", rate);
  }
  std::lock_guard guard(device.graph_lock);
  try {
    Function function = Function::trace_from_variables({&rate, 1});
    if (!function.has_ordered_ops()) return function;
    fail(Code::kInvalidArgument, "it holds an ordered custom op, which runs only once; detach it");
  } catch (const Error& cause) {
    fail(cause.code(), "rate cannot follow the variables that it comes from: ", cause.what());
  }
}

// As f64. Converting after the broadcast puts the conversion in the loop that reads it.
Tensor spread_rate(const Tensor& rate, const Shape& shape) {
  if (rate.is_weak() || shape.empty()) return ops::full(shape, rate, DType::kF64);
  return ops::cast(ops::broadcast_to(rate, shape), DType::kF64);
}

void require_trainable(Variables parameters) {
  for (size_t index = 0; index < parameters.size(); ++index) {
    if (parameters[index]->is_trainable()) continue;
    fail(Code::kInvalidArgument, "variable ", index, " is not trainable, so it has no gradient");
  }
}

void check_gradients(TensorSpan gradients, Variables parameters) {
  if (gradients.size() != parameters.size()) {
    fail(Code::kInvalidArgument, "there are ", gradients.size(), " gradients for ",
         parameters.size(), " variables");
  }
  for (size_t index = 0; index < gradients.size(); ++index) {
    const Tensor& gradient = gradients[index];
    const Type& type = parameters[index]->type();
    bool same_shape = gradient.shape() == type.shape;
    if (!same_shape || category(gradient.dtype()) != category(type.dtype)) {
      fail(same_shape ? Code::kTypeMismatch : Code::kShapeMismatch, "gradient ", index, " is ",
           gradient, ", but its variable is ", type);
    }
  }
}

Optimizer::Entry part_of(const Optimizer::Entry& entry, Tensor (*part)(const Tensor&)) {
  Optimizer::Entry result{entry.position, part(entry.value), part(entry.gradient), {}};
  for (const Tensor& state : entry.state) result.state.push_back(part(state));
  return result;
}

void take_step(const Optimizer::Formula& formula, Optimizer::Entry& entry) {
  if (!is_complex(entry.value.dtype())) return formula(entry);
  Optimizer::Entry re = part_of(entry, ops::real);
  Optimizer::Entry im = part_of(entry, ops::imag);
  formula(re);
  formula(im);
  entry.value = ops::complex(re.value, im.value);
  for (size_t index = 0; index < entry.state.size(); ++index) {
    entry.state[index] = ops::complex(re.state[index], im.state[index]);
  }
}

// A loss is computed along with its step, so that reading it afterwards repeats no work.
void add_or_apply(const Work& work, Advance step, Updates* updates, const Tensor& loss) {
  if (updates != nullptr) {
    updates->advance(std::move(step));
  } else {
    apply_step(work, std::move(step), loss);
  }
}

}  // namespace

Tensor Optimizer::Entry::own(const Tensor& coefficient) const {
  if (coefficient.rank() == 0) return coefficient;
  return ops::select(coefficient, 0, static_cast<int64_t>(position));
}

Optimizer::Optimizer(const Work& work, Variables parameters, const Tensor& rate, Method method)
    : parameters_(
          std::make_shared<std::vector<Ref<Variable>>>(parameters.begin(), parameters.end())),
      rate_(function_of_rate(work.device, rate)),
      method_(std::move(method)) {
  check_parameters(parameters);
  auto zeros = [&](const Shape& shape, DType dtype) {
    return make_variable(work, ops::zeros(shape, dtype), /*trainable=*/false);
  };
  steps_taken_ = zeros({}, DType::kI64);
  if (method_.uses_number) {
    steps_skipped_ = zeros({std::ssize(parameters)}, DType::kI64);
    none_skipped_ = steps_skipped_->snapshot();
  }
  for (const Ref<Variable>& parameter : parameters) {
    const Type& type = parameter->type();
    for (size_t part = 0; part < method_.state_names.size(); ++part) {
      state_.push_back(zeros(type.shape, compute_type(type.dtype)));
    }
  }
}

std::span<const Ref<Variable>> Optimizer::state_of(size_t parameter) const {
  size_t parts = method_.state_names.size();
  return std::span(state_).subspan(parameter * parts, parts);
}

std::unique_ptr<io::Store> Optimizer::state() const {
  auto store = std::make_unique<io::Store>();
  store->put({"step", {}, steps_taken_});
  if (steps_skipped_) store->put({"skipped_steps", {}, steps_skipped_, {parameters_}});
  for (size_t position = 0; position < parameters_->size(); ++position) {
    for (size_t part = 0; part < method_.state_names.size(); ++part) {
      store->put({concat(position, ".", method_.state_names[part]),
                  {},
                  state_of(position)[part],
                  {parameters_, position}});
    }
  }
  return store;
}

Advance Optimizer::step(Device& device, TensorSpan gradients, bool at_once) const {
  check_gradients(gradients, parameters());
  Inputs inputs{gradients, without_history(rate_.call({})[0]), 1, {}, at_once};
  std::vector<int64_t> skips;
  for (const Tensor& gradient : gradients) {
    const Node& node = gradient.node();
    skips.push_back(node.lineage.absent_gradient ? 1 : 0);
    // That `backward` has added nothing so far is no more a program's to freeze than a total is.
    if (node.lineage.absent_gradient && node.lineage.from_variable) {
      inputs.increment = untraceable_zero() + 1;
    }
  }
  if (steps_skipped_ && std::ranges::count(skips, 1) > 0) {
    inputs.skips = from_host(device, DType::kI64, steps_skipped_->type().shape, skips.data(),
                             std::span(skips).size_bytes());
  }
  return [self = shared_from_this(), inputs = std::move(inputs)](const State& before) {
    return self->record(inputs, before);
  };
}

// The vector starts from the old count, so that its loop waits for no other.
Tensor Optimizer::number(const Inputs& inputs, const State& before,
                         const Tensor& steps_after) const {
  if (!steps_skipped_) return {};
  Tensor skipped = before(steps_skipped_);
  bool are_alike = inputs.at_once && skipped.buffer() == none_skipped_;
  return ops::cast(are_alike ? steps_after : before(steps_taken_) - skipped + 1, DType::kF64);
}

std::vector<Update> Optimizer::record(const Inputs& inputs, const State& before) const {
  std::vector<Update> updates = {{steps_taken_, before(steps_taken_) + inputs.increment}};
  if (inputs.skips) updates.push_back({steps_skipped_, before(steps_skipped_) + inputs.skips});
  Tensor numbers = number(inputs, before, updates[0].value);
  Tensor rate = spread_rate(inputs.rate, numbers ? numbers.shape() : Shape());
  Formula for_f32;
  Formula for_f64;

  for (size_t position = 0; position < parameters_->size(); ++position) {
    const Tensor& gradient = inputs.gradients[position];
    if (gradient.node().lineage.absent_gradient) continue;
    const Ref<Variable>& parameter = parameters()[position];
    DType stored = parameter->type().dtype;
    auto widen = [&](const Tensor& x) {
      return ops::cast(without_history(x), compute_type(stored));
    };
    Entry entry{position, widen(before(parameter)), widen(gradient), {}};
    for (const Ref<Variable>& part : state_of(position)) entry.state.push_back(before(part));

    DType dtype = real_type(entry.value.dtype());
    Formula& formula = dtype == DType::kF32 ? for_f32 : for_f64;
    if (!formula) formula = method_.formula({rate, numbers, dtype});
    take_step(formula, entry);

    updates.push_back({parameter, ops::cast(entry.value, stored)});
    for (size_t part = 0; part < entry.state.size(); ++part) {
      updates.push_back({state_of(position)[part], entry.state[part]});
    }
  }
  return updates;
}

void optimizer_step(const Work& work, const Optimizer& optimizer, TensorSpan gradients,
                    Updates* updates) {
  Tensors totals;
  if (gradients.empty()) {
    require_trainable(optimizer.parameters());
    for (const Ref<Variable>& parameter : optimizer.parameters()) {
      totals.push_back(accumulated_gradient(*parameter));
    }
    gradients = totals;
  }
  add_or_apply(work, optimizer.step(work.device, gradients, updates == nullptr), updates, {});
}

void minimize(const Work& work, const Optimizer& optimizer, const Tensor& loss, Updates* updates) {
  require_trainable(optimizer.parameters());
  Tensors reads;
  for (const Ref<Variable>& parameter : optimizer.parameters()) reads.push_back(parameter->read());
  Tensors found = gradients(work.device, loss, reads);
  // No variable would have a gradient, and training would go nowhere in silence.
  if (!loss.node().lineage.trainable) {
    fail(Code::kInvalidArgument, "the loss has no history that leads to a trainable variable");
  }
  auto checked_step =
      [step = optimizer.step(work.device, found, updates == nullptr),
       used = UsedLoss(work.device, loss, optimizer.parameters())](const State& before) {
        used.refuse_repeat(before);
        return step(before);
      };
  add_or_apply(work, std::move(checked_step), updates, loss);
}

}  // namespace tenon::nn

// What all optimizers share: checking and reading the variables, and listing their new values.
#include "nn/optimizer.h"

#include <unordered_set>

#include "graph/history.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "runtime/evaluate.h"
#include "runtime/gradients.h"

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

void require_trainable(const Variable& variable, size_t index) {
  if (!variable.is_trainable()) {
    fail(Code::kInvalidArgument, "variable ", index, " is not trainable, so it has no gradient");
  }
}

Optimizer::Entry part_of(const Optimizer::Entry& entry, Tensor (*part)(const Tensor&)) {
  Optimizer::Entry result{part(entry.value), part(entry.gradient), {}};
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

}  // namespace

Optimizer::Optimizer(const Work& work, Variables parameters, const Tensor& rate,
                     std::vector<std::string> state_names, Method method)
    : parameters_(parameters.begin(), parameters.end()),
      state_names_(std::move(state_names)),
      method_(std::move(method)) {
  check_parameters(parameters);
  if (rate.rank() != 0 || is_complex(rate.dtype())) {
    fail(Code::kInvalidArgument, "rate must be real and of rank 0, but is ", rate);
  }
  if (rate.node().primitive == Primitive::kRead) {
    variable_rate_ = Ref<Variable>::share(rate.node().variable);
  } else {
    constant_rate_ = rate;
  }

  steps_taken_ = make_variable(work, ops::zeros({}, DType::kI64), false);
  for (const Ref<Variable>& parameter : parameters) {
    const Type& type = parameter->type();
    for (size_t part = 0; part < state_names_.size(); ++part) {
      state_.push_back(
          make_variable(work, ops::zeros(type.shape, compute_type(type.dtype)), false));
    }
  }
}

std::unique_ptr<io::Store> Optimizer::state() const {
  auto store = std::make_unique<io::Store>();
  store->put({"step", {}, steps_taken_});
  size_t parts = state_names_.size();
  for (size_t i = 0; i < state_.size(); ++i) {
    store->put({concat(i / parts, ".", state_names_[i % parts]), {}, state_[i]});
  }
  return store;
}

Optimizer::Entry Optimizer::entry(size_t parameter, TensorSpan gradients) const {
  Variable& variable = *parameters_[parameter];
  if (gradients.empty()) require_trainable(variable, parameter);
  Tensor gradient = gradients.empty() ? accumulated_gradient(variable) : gradients[parameter];
  const Type& type = variable.type();
  bool same_shape = gradient.shape() == type.shape;
  if (!same_shape || category(gradient.dtype()) != category(type.dtype)) {
    fail(same_shape ? Code::kTypeMismatch : Code::kShapeMismatch, "gradient ", parameter, " is ",
         gradient, ", but its variable is ", type);
  }

  auto prepare = [&](const Tensor& x) {
    return ops::cast(without_history(x), compute_type(type.dtype));
  };
  Entry result{prepare(variable.read()), prepare(gradient), {}};
  for (size_t part = 0; part < state_names_.size(); ++part) {
    result.state.push_back(state_[parameter * state_names_.size() + part]->read());
  }
  return result;
}

std::vector<Update> Optimizer::step(TensorSpan gradients) const {
  if (!gradients.empty() && gradients.size() != parameters_.size()) {
    fail(Code::kInvalidArgument, "there are ", gradients.size(), " gradients for ",
         parameters_.size(), " variables");
  }
  Tensor number = steps_taken_->read() + 1;
  Tensor rate = without_history(variable_rate_ ? variable_rate_->read() : constant_rate_);
  Formula for_f32;
  Formula for_f64;

  std::vector<Update> updates = {{steps_taken_, number}};
  auto state = state_.begin();
  for (size_t index = 0; index < parameters_.size(); ++index) {
    Entry next = entry(index, gradients);
    DType dtype = real_type(next.value.dtype());
    Formula& formula = dtype == DType::kF32 ? for_f32 : for_f64;
    if (!formula) {
      formula = method_({ops::cast(rate, DType::kF64), ops::cast(number, DType::kF64), dtype});
    }
    take_step(formula, next);
    updates.push_back(
        {parameters_[index], ops::cast(next.value, parameters_[index]->type().dtype)});
    for (const Tensor& value : next.state) updates.push_back({*state++, value});
  }
  return updates;
}

std::vector<Update> Optimizer::minimize(Device& device, const Tensor& loss) const {
  Tensors reads;
  for (const Ref<Variable>& parameter : parameters_) {
    require_trainable(*parameter, reads.size());
    reads.push_back(parameter->read());
  }
  Tensors found = gradients(device, loss, reads);
  // Every gradient would be zeros, and training would go nowhere in silence.
  if (!loss.node().lineage.trainable) {
    fail(Code::kInvalidArgument, "the loss has no history that leads to a trainable variable");
  }
  return step(found);
}

void optimizer_step(const Work& work, const Optimizer& optimizer, TensorSpan gradients,
                    Updates* updates) {
  std::vector<Update> step = optimizer.step(gradients);
  if (updates != nullptr) return updates->add(step);
  tenon::apply(work, step);
}

// The loss is computed along with the step, so that reading it afterwards repeats no work.
void minimize(const Work& work, const Optimizer& optimizer, const Tensor& loss, Updates* updates) {
  std::vector<Update> step = optimizer.minimize(work.device, loss);
  if (updates != nullptr) return updates->add(step);
  Tensors values;
  for (const Update& update : step) values.push_back(update.value);
  evaluate_step(work, loss, values);
  tenon::apply(work, step);
}

}  // namespace tenon::nn

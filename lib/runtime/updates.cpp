#include "runtime/updates.h"

#include "graph/sizes.h"
#include "ops/create.h"
#include "runtime/evaluate.h"
#include "runtime/host.h"
#include "runtime/transaction.h"

namespace tenon {
namespace {

// `value` as exactly the variable's type.
Tensor conform(const Variable& variable, const Tensor& value) {
  const Type& type = variable.type();
  if (value.is_weak() && category(value.dtype()) <= category(type.dtype)) {
    return ops::full(type.shape, value, type.dtype);
  }
  Tensor shaped = require_shape(value, type.shape);
  if (!shaped || value.dtype() != type.dtype) {
    fail(value.dtype() == type.dtype ? Code::kShapeMismatch : Code::kTypeMismatch,
         "the variable is ", type, ", but the value is ", value);
  }
  return shaped;
}

}  // namespace

void Updates::add(std::span<const Update> updates) {
  std::lock_guard guard(mutex_);
  size_t before = updates_.size();
  try {
    for (const Update& update : updates) {
      if (members_.contains(update.variable.get())) {
        fail(Code::kInvalidArgument, "the variable ", update.variable->type(),
             " already has a new value in this set of updates");
      }
      updates_.push_back({update.variable, conform(*update.variable, update.value)});
      members_.insert(update.variable.get());
    }
  } catch (...) {
    for (; updates_.size() > before; updates_.pop_back()) {
      members_.erase(updates_.back().variable.get());
    }
    throw;
  }
}

void Updates::spoil(std::exception_ptr cause) noexcept {
  std::lock_guard guard(mutex_);
  if (!spoiled_) spoiled_ = std::move(cause);
}

std::vector<Update> Updates::list() const {
  std::lock_guard guard(mutex_);
  if (spoiled_) std::rethrow_exception(spoiled_);
  return updates_;
}

std::vector<Update> Updates::take() {
  std::lock_guard guard(mutex_);
  if (spoiled_) std::rethrow_exception(spoiled_);
  members_.clear();
  return std::exchange(updates_, {});
}

Ref<Variable> make_variable(const Work& work, const Tensor& initial, bool trainable) {
  if (trainable && !is_differentiable(initial.dtype())) {
    fail(Code::kTypeMismatch, "only a float or complex variable can be trainable, not ", initial);
  }
  Ref<Buffer> value = sound_buffer(work, initial);
  return Ref<Variable>::adopt(
      new Variable(work.device.variable_lock(), initial.type(), std::move(value), trainable));
}

// The values were recorded from earlier reads, so only the stores need a turn.
void apply(const Work& work, std::span<const Update> updates, TensorSpan also) {
  std::vector<Ref<Variable>> variables;
  Tensors values;
  for (const Update& update : updates) {
    variables.push_back(update.variable);
    values.push_back(conform(*update.variable, update.value));
  }
  values.append(also);
  evaluate(work, values);
  SmallVector<Ref<Buffer>, 16> buffers;
  for (size_t i = 0; i < variables.size(); ++i) buffers.push_back(sound_buffer(work, values[i]));
  Transaction(*work.device.variable_lock(), variables).commit([&](size_t i) {
    return std::move(buffers[i]);
  });
}

void apply(const Work& work, Updates& updates, TensorSpan also) {
  std::vector<Update> taken = updates.take();
  try {
    apply(work, taken, also);
  } catch (...) {
    try {
      updates.add(taken);
    } catch (...) {
      updates.spoil(std::current_exception());  // Better than losing them in silence.
    }
    throw;
  }
}

void assign(const Work& work, const Ref<Variable>& variable, const Tensor& value) {
  Update update = {variable, value};
  apply(work, {&update, 1});
}

}  // namespace tenon

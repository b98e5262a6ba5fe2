#include "runtime/updates.h"

#include <optional>

#include "runtime/edits.h"
#include "runtime/evaluate.h"
#include "runtime/evaluation.h"
#include "runtime/host.h"
#include "runtime/transaction.h"
#include "runtime/vote.h"

namespace tenon {
namespace {

std::vector<Ref<Variable>> variables_of(const Draft& draft) {
  std::vector<Ref<Variable>> variables;
  variables.reserve(draft.updates().size());
  for (const Update& update : draft.updates()) variables.push_back(update.variable);
  return variables;
}

Tensors values_of(const Draft& draft) {
  Tensors values;
  for (const Update& update : draft.updates()) values.push_back(update.value);
  return values;
}

// `compute` evaluates the values that it is given, and runs no ordered op. Those run first, since
// waiting for another thread's with the variables held could deadlock.
template <class Compute>
void store(const Work& work, const Draft& draft, const Compute& compute) {
  std::vector<Ref<Variable>> variables = variables_of(draft);
  Tensors values = values_of(draft);
  with_vote(work, storing(values), [&](const Work& voting) {
    run_ordered(work.device);
    std::optional<Edits> edits;
    std::optional<Transaction> transaction;
    // Values that build on no variable can be computed while others update.
    if (draft.builds_on_variables()) {
      transaction.emplace(work, variables);
      if (!draft.is_current()) {
        Draft redrafted;
        redrafted.append(draft);
        values = values_of(redrafted);
      }
    } else if (voting.vote == nullptr && !edits.emplace(work.device, variables, values).empty()) {
      compute(voting, edits->prerequisites());
      if (edits->commit(voting, transaction.emplace(work, variables))) return;
      transaction.reset();
    }
    compute(voting, values);
    SmallVector<Ref<Buffer>, 16> buffers;
    for (const Tensor& value : values) buffers.push_back(buffer_of(voting, value));
    if (!transaction) transaction.emplace(work, variables);
    transaction->commit(voting, [&](size_t i) -> const Ref<Buffer>& { return buffers[i]; });
  });
}

void apply(const Work& work, const Draft& draft, TensorSpan also) {
  store(work, draft, [&](const Work& voting, Tensors values) {
    values.append(also);
    evaluate_only(voting, values);
  });
}

int64_t bytes_of(const Draft& draft) {
  int64_t bytes = 0;
  for (const Update& update : draft.updates()) {
    bytes += byte_count(update.variable->type().dtype, update.variable->type().shape);
  }
  return bytes;
}

// The draft ends before the plan runs, so that its own reads share no variable's buffer.
void step_in_place(const Work& work, Draft draft, TensorSpan also, Evaluation::History history) {
  std::vector<Ref<Variable>> variables = variables_of(draft);
  run_ordered(work.device);
  std::vector<Transaction::Read> reads;  // They outlast the transaction.
  Transaction transaction(work, variables);
  if (!draft.is_current()) {
    Draft redrafted;
    redrafted.append(draft);
    draft = std::move(redrafted);
  }
  auto evaluation = work.device.evaluations().borrow();
  reads = evaluation->capture_step(work.device, also, history, draft);
  draft = {};
  evaluation->plan_with(work.device);
  transaction.run(work, reads, *evaluation->plan, evaluation->frame);
  evaluation->commit(work.device);
}

// A step on given gradients keeps no activations, so it computes the pending scalars that the
// caller may read afterwards, such as the loss and the gradients' norm. Looking through the handles
// must cost little beside a step of so many bytes.
Tensors scalars_to_report(Device& device, int64_t step_bytes) {
  constexpr int64_t kBytesForEachHandle = 256;
  constexpr size_t kMostScalars = 8;
  if (device.handle_count() > step_bytes / kBytesForEachHandle) return {};
  Tensors scalars = device.held_tensors([](const Node& node) {
    return node.lineage.trainable && node.type.shape.empty() && !node.is_computed() &&
           !node.unlimited && node.output_count() == 1;
  });
  if (scalars.size() > kMostScalars) scalars.resize(kMostScalars);
  return scalars;
}

}  // namespace

void Updates::add(std::span<const Update> updates) {
  std::lock_guard guard(mutex_);
  draft_.add(updates);
}

Tensors Updates::advance(Advance advance) {
  std::lock_guard guard(mutex_);
  return draft_.advance(std::move(advance));
}

void Updates::poison(std::exception_ptr cause) noexcept {
  std::lock_guard guard(mutex_);
  if (!poisoned_) poisoned_ = std::move(cause);
}

std::vector<Update> Updates::list() const {
  std::lock_guard guard(mutex_);
  if (poisoned_) std::rethrow_exception(poisoned_);
  return draft_.updates();
}

void Updates::inspect(const std::function<void(const Draft&)>& look) const {
  std::lock_guard guard(mutex_);
  look(draft_);
}

Draft Updates::take() {
  std::lock_guard guard(mutex_);
  if (poisoned_) std::rethrow_exception(poisoned_);
  return std::exchange(draft_, {});
}

void Updates::put_back(Draft taken) noexcept {
  std::lock_guard guard(mutex_);
  try {
    taken.append(draft_);
    draft_ = std::move(taken);
  } catch (...) {
    if (!poisoned_) poisoned_ = std::current_exception();  // Better than losing them in silence.
  }
}

Ref<Variable> make_variable(const Work& work, const Tensor& initial, bool trainable) {
  if (trainable && !is_differentiable(initial.dtype())) {
    fail(Code::kTypeMismatch, "only a float or complex variable can be trainable, not ", initial);
  }
  Ref<Buffer> value = sound_buffer(work, initial);
  return Ref<Variable>::adopt(
      new Variable(work.device.variable_lock(), initial.type(), std::move(value), trainable));
}

void apply(const Work& work, std::span<const Update> updates, TensorSpan also) {
  Draft draft;
  draft.add(updates);
  apply(work, draft, also);
}

void apply(const Work& work, Updates& updates, TensorSpan also) {
  Draft taken = updates.take();
  try {
    apply(work, taken, also);
  } catch (...) {
    updates.put_back(std::move(taken));
    throw;
  }
}

void apply_step(const Work& work, Advance step, const Tensor& loss) {
  // A smaller step gains nothing that it could measure.
  constexpr int64_t kSmallestInPlace = int64_t{256} << 10;
  Device& device = work.device;
  Draft draft;
  draft.advance(step);
  int64_t bytes = bytes_of(draft);
  if (bytes >= kSmallestInPlace && device.backend().place().is_host() && !device.voters.any()) {
    if (loss) return step_in_place(work, std::move(draft), {&loss, 1}, {.beneath_roots = true});
    Evaluation::History history = {.small_bytes = bytes / 16};
    Tensors scalars = scalars_to_report(device, bytes);
    try {
      return step_in_place(work, std::move(draft), scalars, history);
    } catch (const Error& error) {
      // The failure may be a scalar's, which is for whoever reads that.
      bool may_be_theirs =
          error.code() == Code::kIndexOutOfRange || error.code() == Code::kOutOfMemory;
      if (scalars.empty() || !may_be_theirs) throw;
    }
    Draft again;
    again.advance(std::move(step));
    return step_in_place(work, std::move(again), {}, history);
  }
  if (!loss) return apply(work, draft, {});
  store(work, draft,
        [&](const Work& voting, TensorSpan values) { evaluate_step(voting, loss, values); });
}

void assign(const Work& work, const Ref<Variable>& variable, const Tensor& value) {
  Update update = {variable, value};
  apply(work, {&update, 1});
}

}  // namespace tenon

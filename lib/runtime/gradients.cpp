#include "runtime/gradients.h"

#include "autodiff/batch.h"
#include "autodiff/transform.h"
#include "graph/closure.h"
#include "graph/function.h"
#include "graph/history.h"
#include "graph/sizes.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/shape.h"
#include "runtime/evaluate.h"
#include "runtime/evaluation.h"
#include "runtime/transaction.h"

namespace tenon {
namespace {

void check_sources(TensorSpan wrt) {
  for (size_t i = 0; i < wrt.size(); ++i) {
    const Node& node = wrt[i].node();
    bool is_source = (node.primitive == Primitive::kWatch && node.watch->active) ||
                     (node.primitive == Primitive::kRead && node.lineage.trainable) ||
                     node.primitive == Primitive::kPlaceholder;
    if (!is_source) {
      fail(Code::kInvalidArgument, "wrt[", i, "], ", wrt[i],
           ", is not watched, a trainable variable or a placeholder");
    }
    if (!is_differentiable(wrt[i].dtype())) {
      fail(Code::kTypeMismatch, "wrt[", i, "] is ", wrt[i], ", which has no gradient");
    }
  }
}

// Each of `given` as the type of its counterpart.
Tensors conform(TensorSpan given, const char* name, TensorSpan models, const char* models_name) {
  if (given.size() != models.size()) {
    fail(Code::kInvalidArgument, name, " has ", given.size(), " tensors, but ", models_name,
         " has ", models.size());
  }
  Tensors conformed;
  for (size_t i = 0; i < given.size(); ++i) {
    const Shape& shape = models[i].shape();
    Tensor x = given[i].is_weak() ? ops::full(shape, given[i], models[i].dtype())
                                  : require_shape(given[i], shape);
    if (!x) {
      fail(Code::kShapeMismatch, name, "[", i, "] is ", given[i], ", but ", models_name, "[", i,
           "] is ", models[i]);
    }
    conformed.push_back(ops::cast(x, models[i].dtype()));
  }
  return conformed;
}

Tensor absent_gradient(const Type& type, const Tensor& zero) {
  Tensor zeros = ops::full(type.shape, zero, type.dtype);
  zeros.node().lineage.absent_gradient = true;
  return zeros;
}

Tensors pull_back(Device& device, TensorSpan outputs, TensorSpan cotangents, TensorSpan wrt) {
  std::unique_lock guard(device.graph_lock);
  Tape tape(outputs, wrt);
  guard.unlock();
  Tensors results = tape.pull_back(cotangents);
  std::vector<bool> reached = tape.reached();
  for (size_t i = 0; i < wrt.size(); ++i) {
    if (!reached[i]) results[i] = absent_gradient(wrt[i].type(), 0);
  }
  return results;
}

// The gradient cells of the variables that a backward pass reaches, and each one's reads.
struct Targets {
  explicit Targets(std::span<const Evaluation::TrainableRead> found) {
    NodeIndex positions;
    for (const auto& [read, number] : found) {
      Variable* variable = read.node().variable;
      if (positions.find(variable) == NodeIndex::kAbsent) {
        positions.insert(variable, static_cast<int32_t>(cells.size()));
        cells.push_back(Ref<Variable>::share(&variable->gradient()));
        sources.push_back(read);
        reads.emplace_back();
      }
      reads[positions.find(variable)].push_back(number);
    }
  }

  std::vector<Ref<Variable>> cells;
  Tensors sources;
  std::vector<SmallVector<int32_t, 2>> reads;
};

// A reverse callback may use tensors that no key describes, so it runs on the graph itself.
void backward_by_recording(const Work& work, const Tensor& loss, const Targets& targets) {
  Tensors totals = pull_back(work.device, {&loss, 1}, Tensors{seed_for(loss)}, targets.sources);
  Transaction transaction(work, targets.cells);
  for (size_t i = 0; i < totals.size(); ++i) {
    Variable& cell = *targets.cells[i];
    if (!Transaction::has_value(cell)) continue;
    totals[i] = ops::add(constant(cell.type(), cell.snapshot()), totals[i]);
  }
  totals.push_back(loss);
  evaluate(work, totals);
  transaction.commit(work, [&](size_t i) { return totals[i].buffer(); });
}

}  // namespace

void backward(const Work& work, const Tensor& loss) {
  check_loss(loss);
  if (!loss.node().lineage.trainable) {
    fail(Code::kInvalidArgument, "the loss has no history that leads to a trainable variable");
  }
  run_ordered(work.device);
  auto evaluation = work.device.evaluations().borrow();
  Frame& frame = evaluation->frame;
  evaluation->capture(work.device, {&loss, 1}, Evaluation::Purpose::kBackward);
  evaluation->key.differentiate(value_word(evaluation->root_numbers[0], loss.index()));

  Targets targets(evaluation->trainable_reads);
  if (evaluation->has_custom_history) return backward_by_recording(work, loss, targets);
  std::vector<Transaction::Read> totals;
  Transaction transaction(work, targets.cells);
  for (size_t i = 0; i < targets.cells.size(); ++i) {
    bool accumulates = Transaction::has_value(*targets.cells[i]);
    evaluation->key.add_gradient(targets.reads[i], accumulates);
    if (!accumulates) continue;
    totals.push_back({targets.cells[i], static_cast<uint32_t>(frame.input_count())});
    frame.add_input({});
  }
  evaluation->plan_with(work.device);
  transaction.run(work, totals, *evaluation->plan, frame);
  evaluation->commit(work.device);
}

Tensor accumulated_gradient(Variable& variable) {
  const Type& type = variable.type();
  if (!variable.is_trainable()) {
    fail(Code::kInvalidArgument, "the variable ", type, " is not trainable, so it has no gradient");
  }
  Ref<Buffer> total = variable.gradient().snapshot();
  if (!total) return absent_gradient(type, untraceable_zero());
  Tensor gradient = constant(type, std::move(total));
  gradient.node().lineage.from_variable = true;  // No program may freeze it in silence.
  return gradient;
}

void zero_grad(Device& device, std::span<const Ref<Variable>> variables) {
  SmallVector<Ref<Variable>, 16> cells;
  for (const Ref<Variable>& variable : variables) {
    if (variable->is_trainable()) cells.push_back(Ref<Variable>::share(&variable->gradient()));
  }
  Transaction(device, cells).commit(device, [](size_t) { return Ref<Buffer>(); });
}

Tensors gradients(Device& device, const Tensor& loss, TensorSpan wrt) {
  check_sources(wrt);
  return pull_back(device, {&loss, 1}, Tensors{seed_for(loss)}, wrt);
}

Tensors vjp(Device& device, TensorSpan outputs, TensorSpan cotangents, TensorSpan wrt) {
  check_sources(wrt);
  return pull_back(device, outputs, conform(cotangents, "cotangents", outputs, "outputs"), wrt);
}

// One vjp, batched over the rows of an identity matrix.
Tensor jacobian(Device& device, const Tensor& y, const Tensor& x) {
  check_sources({&x, 1});
  if (!is_float(y.dtype())) fail(Code::kTypeMismatch, "y must be a real float, but it is ", y);
  Tensor cotangent = parameter(y.type());
  Tensors row = pull_back(device, {&y, 1}, {&cotangent, 1}, {&x, 1});
  std::unique_lock guard(device.graph_lock);
  Closure closure =
      close_over(cotangent.node().epoch, {&cotangent, 1}, {&row, 1}, Invariants::kMoveOut);
  guard.unlock();
  int64_t count = element_count(y.shape());
  Tensors basis = {ops::reshape(ops::eye(count, count, y.dtype()), with_leading(count, y.shape()))};
  Tensor rows = call_batched(closure.functions[0], ops::chained(basis, closure.captures), count)[0];
  Shape shape = y.shape();
  shape.append(x.shape());
  return ops::reshape(as_batched(rows, x.rank(), count), shape);
}

Tensor hessian(Device& device, const Tensor& loss, const Tensor& x) {
  return jacobian(device, gradients(device, loss, {&x, 1})[0], x);
}

// A vjp is linear in its cotangents, so its own vjp by them is the jvp, and no primitive needs a
// forward rule. The probes' values never reach the result.
Tensors jvp(Device& device, TensorSpan outputs, TensorSpan wrt, TensorSpan tangents) {
  check_sources(wrt);
  Tensors directions = conform(tangents, "tangents", wrt, "wrt");
  Tensors probes;
  for (const Tensor& output : outputs) {
    Tensor zeros = ops::zeros(output.shape(), output.dtype());
    probes.push_back(is_differentiable(output.dtype()) ? watch(zeros) : zeros);
  }
  Tensors results = pull_back(device, pull_back(device, outputs, probes, wrt), directions, probes);
  for (const Tensor& probe : probes) {
    if (is_differentiable(probe.dtype())) unwatch(probe);
  }
  return results;
}

}  // namespace tenon

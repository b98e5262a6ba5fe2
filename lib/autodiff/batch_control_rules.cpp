// The batching rules of loops and branches. Where the examples disagree on a condition, they all
// run, and a mask keeps those that should not have from counting.
#include "autodiff/batch.h"
#include "autodiff/rules.h"
#include "ops/control.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon {
namespace {

size_t example_rank(const Function& function, size_t result) {
  return function.result_types()[result].shape.size();
}

Tensors all_as_batched(Tensors results, const Function& function, int64_t size) {
  for (size_t i = 0; i < results.size(); ++i) {
    results[i] = as_batched(results[i], example_rank(function, i), size);
  }
  return results;
}

Tensors select_examples(const Tensor& condition, Tensors if_true, const Tensors& if_false) {
  for (size_t i = 0; i < if_true.size(); ++i) {
    if_true[i] =
        ops::where(for_each_example(condition, if_true[i].rank()), if_true[i], if_false[i]);
  }
  return if_true;
}

// A loop's body over a batch. A part of the state is batched only if it has to be, so that a
// counter stays one number.
class BatchedBody {
 public:
  BatchedBody(const Batch& batch, const attr::Control& control)
      : batch_(batch),
        body_(control.first),
        state(batch.inputs.first(control.loop.carried)),
        sliced(batch.inputs.subspan(control.loop.carried, control.loop.sliced)),
        constants(batch.inputs.subspan(state.size() + sliced.size())) {
    for (size_t i = 0; i < sliced.size(); ++i) {
      if (batch.is_batched(state.size() + i)) sliced[i] = ops::transpose(sliced[i], 0, 1);
    }
    while (widen_state()) {
    }
  }

  void batch_all_state() { state = all_as_batched(std::move(state), body_, batch_.size); }

  Tensors parameters() const {
    Tensors fresh;
    for (const Tensor& x : state) fresh.push_back(parameter(x.type()));
    for (const Tensor& x : sliced) fresh.push_back(parameter(ops::slice_type(x)));
    return fresh;
  }

  Tensors call(TensorSpan own, const Tensor& mask) const {
    Tensors results = call_batched(body_, ops::chained(own, constants), batch_.size, mask);
    for (size_t i = 0; i < state.size(); ++i) {
      if (results[i].rank() < state[i].rank()) {
        results[i] = as_batched(results[i], results[i].rank(), batch_.size);
      }
    }
    return results;
  }

 private:
  bool widen_state() {
    Tensors results = call(parameters(), batch_.mask);
    bool has_changed = false;
    for (size_t i = 0; i < state.size(); ++i) {
      if (results[i].rank() == state[i].rank()) continue;
      state[i] = batch_.batched(i);
      has_changed = true;
    }
    return has_changed;
  }

  const Batch& batch_;
  const Function body_;

 public:
  Tensors state;
  Tensors sliced;
  const Tensors constants;
};

}  // namespace

Tensors batch_scan_loop(const Batch& batch) {
  auto control = batch.node.get<attr::Control>();
  BatchedBody body(batch, control);
  ops::Saves saves = control.loop.saved > 0 ? ops::Saves::kIfDifferentiable : ops::Saves::kNever;
  Tensors outputs =
      ops::scan(body.state, body.sliced, {control.loop.length, control.loop.reverse, saves},
                [&](TensorSpan own) { return body.call(own, batch.mask); });
  for (size_t i = body.state.size(); i < outputs.size(); ++i) {
    if (outputs[i].rank() == batch.node.type_of(i).shape.size()) continue;
    outputs[i] = ops::transpose(outputs[i], 0, 1);
  }
  return outputs;
}

Tensors batch_while_loop(const Batch& batch) {
  auto control = batch.node.get<attr::Control>();
  BatchedBody body(batch, control);
  Function condition(control.second);
  auto goes_on = [&](TensorSpan state, const Tensor& mask) {
    Tensor holds =
        call_batched(condition, ops::chained(state, body.constants), batch.size, mask)[0];
    return mask ? ops::logical_and(holds, mask) : holds;
  };
  if (goes_on(body.parameters(), batch.mask).rank() == 0) {
    return ops::while_loop(
        body.state, [&](TensorSpan state) { return Tensors{goes_on(state, {})}; },
        [&](TensorSpan state) { return body.call(state, {}); });
  }

  // The last part of the state says which examples are still going.
  body.batch_all_state();
  Tensors first = body.state;
  first.push_back(goes_on(first, batch.mask));
  Tensors last = ops::while_loop(
      first, [&](TensorSpan state) { return Tensors{ops::any_all(state.back())}; },
      [&](TensorSpan all) {
        TensorSpan state = all.first(all.size() - 1);
        Tensors next = select_examples(all.back(), body.call(state, all.back()), state);
        next.push_back(goes_on(next, all.back()));
        return next;
      });
  last.pop_back();
  return last;
}

Tensors batch_cond(const Batch& batch) {
  auto control = batch.node.get<attr::Control>();
  auto branch = [&](const attr::Body& body, const Tensor& mask) {
    Function function(body);
    return all_as_batched(call_batched(function, batch.inputs, batch.size, mask), function,
                          batch.size);
  };
  const Tensor& predicate = batch.inputs[0];
  if (!batch.is_batched(0)) {
    return ops::cond(
        predicate, [&] { return branch(control.first, batch.mask); },
        [&] { return branch(control.second, batch.mask); });
  }
  auto within = [&](const Tensor& x) { return batch.mask ? ops::logical_and(x, batch.mask) : x; };
  return select_examples(predicate, branch(control.first, within(predicate)),
                         branch(control.second, within(ops::logical_not(predicate))));
}

Tensors batch_recompute(const Batch& batch) {
  Function body(batch.node.get<attr::Control>().first);
  return ops::recompute([&] { return call_batched(body, batch.inputs, batch.size, batch.mask); });
}

}  // namespace tenon

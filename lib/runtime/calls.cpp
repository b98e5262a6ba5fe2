#include "runtime/calls.h"

#include <algorithm>

#include "autodiff/batch.h"
#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/control.h"
#include "ops/elementwise.h"
#include "ops/integers.h"
#include "ops/shape.h"

namespace tenon::calls {
namespace {

Tensor present(const Ref<Variable>& variable) { return variable->read(); }

// `x` as exactly `type`, or none. A weak scalar converts within its category.
Tensor fitted(const Tensor& x, const Type& type) {
  bool converts = x.is_weak() && category(x.dtype()) <= category(type.dtype);
  if (!converts && x.dtype() != type.dtype) return {};
  return require_shape(converts ? ops::coerce(x, type.dtype) : x, type.shape);
}

Code mismatch(const Tensor& x, const Type& type) {
  return x.dtype() == type.dtype ? Code::kShapeMismatch : Code::kTypeMismatch;
}

// A function, ready for some inputs. The last of those may have an extra axis in front.
class Bound {
 public:
  Bound(const Callable& callable, const char* name, TensorSpan given, size_t first_with_axis,
        bool history, const State& state = present)
      : function(callable.for_inputs(element_types(callable, name, given, first_with_axis))),
        captures(callable.captures(state, history)) {
    for (size_t i = 0; i < given.size(); ++i) {
      Type type = function.parameter_types()[i];
      if (i >= first_with_axis) type.shape.insert(0, given[i].shape()[0]);
      inputs.push_back(fitted(given[i], type));
      if (inputs.back()) continue;
      fail(mismatch(given[i], type), "inputs[", i, "] is ", given[i], ", but ", name, " takes ",
           function.parameter_types()[i],
           i < first_with_axis ? "" : " for each element of its axis 0");
    }
  }

  Tensors operator()(TensorSpan own) const { return function.call(ops::chained(own, captures)); }

  Function function;
  Tensors captures;
  Tensors inputs;

 private:
  static std::vector<Type> element_types(const Callable& callable, const char* name,
                                         TensorSpan given, size_t first_with_axis) {
    if (given.size() != callable.input_count()) {
      fail(Code::kInvalidArgument, name, " has ", callable.input_count(), " inputs, but was given ",
           given.size());
    }
    std::vector<Type> types;
    for (const Tensor& x : given) {
      bool has_axis = types.size() >= first_with_axis;
      if (has_axis && x.rank() == 0) {
        fail(Code::kShapeMismatch, "inputs[", types.size(), "] is ", x, ", which has no axis 0");
      }
      types.push_back(has_axis ? ops::slice_type(x) : x.type());
    }
    return types;
  }
};

void refuse_updates(const Callable& callable, const char* name) {
  if (callable.written().empty()) return;
  fail(Code::kInvalidArgument, name, " has updates, which only function_call and recompute take; ",
       "give the new values as its results instead");
}

void refuse_unless_repeatable(const Callable& callable, const char* name, const char* each,
                              const char* remedy) {
  refuse_updates(callable, name);
  if (!callable.draws_from_capture()) return;
  fail(Code::kInvalidArgument, name, " draws from a key that it captures, so every ", each,
       " would get the same numbers; ", remedy, ", or detach the key if that is meant");
}

void refuse_unless_loop_body(const Callable& callable, const char* name) {
  refuse_unless_repeatable(callable, name, "iteration", "carry the key in the state");
}

// Requires `size` of axis 0 of each input from `first` on.
void require_leading(Tensors& inputs, size_t first, int64_t size, const char* whose) {
  for (size_t i = first; i < inputs.size(); ++i) {
    if (differ(inputs[i].shape()[0], size)) {
      fail(Code::kShapeMismatch, "inputs[", i, "] is ", inputs[i], ", but ", whose, " is ", size);
    }
    inputs[i] = require_size(inputs[i], 0, size);
  }
}

Tensors with_same_state(Tensors results, TensorSpan state) {
  for (size_t i = 0; i < state.size(); ++i) {
    Tensor next = fitted(results[i], state[i].type());
    if (!next) {
      fail(mismatch(results[i], state[i].type()), "the state must keep its type, but body takes ",
           state[i], " as input ", i, " and gives ", results[i], " for it");
    }
    results[i] = next;
  }
  return results;
}

Tensor as_flag(const Tensor& x, const char* name) {
  if (is_complex(x.dtype()) || differ(element_count(x.shape()), 1) || is_symbolic(x.shape())) {
    fail(Code::kShapeMismatch, name, " is ", x, ", but must be one real element");
  }
  return ops::reshape(ops::cast(x, DType::kBool), {});
}

Tensors call_with_updates(const Callable& callable, TensorSpan inputs, Updates* updates,
                          bool history, bool recomputes) {
  auto record = [callable, inputs = Tensors(inputs), history, recomputes](const State& state) {
    Bound bound(callable, "the function", inputs, SIZE_MAX, history, state);
    return recomputes ? ops::recompute([&] { return bound(bound.inputs); }) : bound(bound.inputs);
  };
  if (callable.written().empty()) return record(present);
  if (updates == nullptr) {
    fail(Code::kInvalidArgument,
         "the function has updates, but no updates to add them to are given");
  }
  // The set may ask again from a later state. The caller has the outputs of the first time.
  auto first = std::make_shared<std::optional<Tensors>>();
  size_t count = callable.output_count();
  updates->advance([record, written = callable.written(), count,
                    first = std::weak_ptr(first)](const State& before) {
    Tensors results = record([&](const Ref<Variable>& variable) {
      return std::ranges::count(written, variable) > 0 ? before(variable) : variable->read();
    });
    std::vector<Update> changes;
    for (size_t i = 0; i < written.size(); ++i) {
      changes.push_back({written[i], stop_gradient(results[count + i])});
    }
    auto outputs = first.lock();
    if (outputs && !*outputs) *outputs = TensorSpan(results).first(count);
    return changes;
  });
  return first->value();
}

}  // namespace

Tensors inlined(const Callable& function, TensorSpan inputs, Updates* updates, bool history) {
  return call_with_updates(function, inputs, updates, history, /*recomputes=*/false);
}

Tensors recompute(const Callable& function, TensorSpan inputs, Updates* updates, bool history) {
  return call_with_updates(function, inputs, updates, history, /*recomputes=*/true);
}

Tensors vmap(const Callable& function, TensorSpan inputs, bool history) {
  refuse_unless_repeatable(function, "the function", "example", "map over keys from random_split");
  if (inputs.empty()) fail(Code::kInvalidArgument, "there is no input to map over");
  Bound bound(function, "the function", inputs, 0, history);
  int64_t size = inputs[0].shape()[0];
  require_leading(bound.inputs, 1, size, "the size of the first one's axis 0");
  Tensors outputs = call_batched(bound.function, ops::chained(bound.inputs, bound.captures), size);
  for (size_t i = 0; i < outputs.size(); ++i) {
    size_t rank = bound.function.result_types()[i].shape.size();
    outputs[i] = as_batched(ops::strong(outputs[i]), rank, size);
  }
  return outputs;
}

Tensors scan(const Callable& body, TensorSpan inputs, int64_t carried, int64_t length, bool reverse,
             bool history) {
  refuse_unless_loop_body(body, "body");
  ops::require_between(carried, 0, std::min(body.input_count(), body.output_count()), "carried");
  Bound bound(body, "body", inputs, carried, history);
  if (length == -1) {
    if (carried == std::ssize(inputs)) {
      fail(Code::kInvalidArgument, "no input is sliced, so length must be given");
    }
    length = inputs[carried].shape()[0];
  }
  if (ops::evidently_above(0, length)) fail(Code::kInvalidArgument, "length is ", length);
  require_leading(bound.inputs, carried, length, "the length");
  if (carried > 0) bound.inputs[0] = ops::require_at_least(bound.inputs[0], length, 0, "length");
  TensorSpan state = TensorSpan(bound.inputs).first(carried);
  return ops::scan(state, TensorSpan(bound.inputs).subspan(carried), {length, reverse},
                   [&](TensorSpan own) { return with_same_state(bound(own), state); });
}

Tensors while_loop(const Callable& body, const Callable& condition, TensorSpan inputs,
                   bool history) {
  refuse_unless_loop_body(body, "body");
  refuse_unless_loop_body(condition, "condition");
  Bound step(body, "body", inputs, SIZE_MAX, history);
  Bound test(condition, "condition", step.inputs, SIZE_MAX, history);
  if (body.output_count() != inputs.size()) {
    fail(Code::kInvalidArgument, "body has ", inputs.size(), " inputs, but ", body.output_count(),
         " outputs");
  }
  if (condition.output_count() != 1) {
    fail(Code::kInvalidArgument, "condition has ", condition.output_count(), " outputs, and not 1");
  }
  return ops::while_loop(
      step.inputs,
      [&](TensorSpan state) {
        Tensors own;
        for (const Tensor& x : state) own.push_back(fitted(x, test.inputs[own.size()].type()));
        return Tensors{as_flag(test(own)[0], "the condition")};
      },
      [&](TensorSpan state) { return with_same_state(step(state), state); });
}

Tensors cond(const Callable& if_true, const Callable& if_false, const Tensor& predicate,
             TensorSpan inputs, bool history) {
  refuse_updates(if_true, "if_true");
  refuse_updates(if_false, "if_false");
  if (if_true.output_count() != if_false.output_count()) {
    fail(Code::kInvalidArgument, "if_true has ", if_true.output_count(),
         " outputs, but if_false has ", if_false.output_count());
  }
  Bound first(if_true, "if_true", inputs, SIZE_MAX, history);
  Bound second(if_false, "if_false", inputs, SIZE_MAX, history);
  // A weak result of one branch takes the other's type.
  Tensors models = first(first.inputs);
  Tensors others = second(second.inputs);
  for (size_t i = 0; i < models.size(); ++i) {
    bool gives_way =
        models[i].is_weak() &&
        (!others[i].is_weak() || category(others[i].dtype()) > category(models[i].dtype()));
    Tensor model = ops::strong(gives_way ? others[i] : models[i]);
    if (!fitted(models[i], model.type()) || !fitted(others[i], model.type())) {
      fail(mismatch(models[i], others[i].type()), "output ", i, " is ", models[i],
           " in if_true, but ", others[i], " in if_false");
    }
    models[i] = model;
  }
  auto branch = [&](const Bound& bound) {
    return [&] {
      Tensors results = bound(bound.inputs);
      for (size_t i = 0; i < results.size(); ++i) results[i] = fitted(results[i], models[i].type());
      return results;
    };
  };
  return ops::cond(as_flag(predicate, "predicate"), branch(first), branch(second));
}

}  // namespace tenon::calls

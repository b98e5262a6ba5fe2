// The derivative of kScanLoop: a loop the other way, over what the forward one saved. An iteration
// repeats the forward one's elementwise work, and takes its products from the saved stacks.
#include <algorithm>
#include <map>

#include "autodiff/rules.h"
#include "autodiff/transform.h"
#include "ops/contract.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon {
namespace {

Axes axes_from(int64_t first, int64_t count) {
  Axes axes;
  for (int64_t axis = first; axis < first + count; ++axis) axes.push_back(axis);
  return axes;
}

// `x` permuted, with no node if that undoes the permute that made it.
Tensor permuted(const Tensor& x, Axes axes, uint64_t since) {
  if (x.node().primitive != Primitive::kPermute || x.node().epoch < since) {
    return ops::permute(x, axes);
  }
  Axes earlier = x.node().get<attr::Permute>().axes;
  for (int64_t& axis : axes) axis = earlier[axis];
  return ops::permute(x.node().inputs[0], axes);
}

class LoopReverser {
 public:
  explicit LoopReverser(const Reverse& reverse)
      : reverse_(reverse), control_(reverse.node.get<attr::Control>()), loop_(control_.loop) {}

  Tensors gradients() && {
    // All that the loop reads from outside is recorded before its epoch.
    Tensors last_gradients = gradients_of_last_state();
    since_ = begin_epoch();
    Tensors carried;
    Tensors upstreams(reverse_.upstreams.size());
    for (size_t i = 0; i < upstreams.size(); ++i) {
      if (!is_state(i) && reverse_.upstream(i)) upstreams[i] = slice_of(reverse_.upstream(i));
      if (!is_state(i) || !last_gradients[i]) continue;
      carried.push_back(upstreams[i] = parameter(last_gradients[i].type()));
      state_.push_back(last_gradients[i]);
    }

    Tensors arguments = forward_arguments();
    Tensors wrt;
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (is_differentiated(i)) wrt.push_back(arguments[i]);
    }
    Tensors found = pull_back_privately(forward_iteration(arguments), upstreams, wrt);

    std::vector<Place> places(arguments.size());
    Tensors next_state;
    const Tensor* next = found.begin();
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (!is_differentiated(i)) continue;
      Tensor gradient = *next++;
      if (is_sliced(i)) {
        places[i].stack = stack(gradient);
        continue;
      }
      if (!is_state(i)) {
        gradient = without_products(gradient, places[i].products);
        if (!gradient) continue;
        carried.push_back(parameter(arguments[i].type()));
        state_.push_back(ops::zeros(gradient.shape(), gradient.dtype()));
        gradient = carried.back() + gradient;
      }
      places[i].state = std::ssize(next_state);
      next_state.push_back(gradient);
    }

    outputs_ = ops::scan_recorded(since_, ops::chained(carried, slices_),
                                  ops::chained(next_state, stacked_), state_, sliced_,
                                  {loop_.length, !loop_.reverse, ops::Saves::kNever});
    Tensors gradients;
    for (const Place& place : places) gradients.push_back(total(place));
    return gradients;
  }

 private:
  // Among the backward loop's sliced inputs, or its stacked outputs.
  struct Stack {
    int64_t index = -1;
    bool is_input = false;
  };
  // A term of a weight's gradient. One product of two whole stacks is far quicker than a small one
  // in each iteration, which would also pass over the whole sum each time.
  struct Product {
    Stack left;  // Each has its inner axes first.
    Stack right;
    attr::Dot axes;
    Tensors views;  // Those between the product and the gradient, from the last.
  };
  // The parts of one input's gradient.
  struct Place {
    int64_t state = -1;
    Stack stack;
    std::vector<Product> products;
  };

  bool is_state(size_t i) const { return std::cmp_less(i, loop_.carried); }
  bool is_sliced(size_t i) const {
    return !is_state(i) && std::cmp_less(i, loop_.carried + loop_.sliced);
  }
  bool is_differentiated(size_t i) const {
    return is_state(i) ? is_differentiable(reverse_.input(i).dtype()) : reverse_.needs(i);
  }
  size_t first_saved() const { return reverse_.upstreams.size() - loop_.saved; }

  Tensors gradients_of_last_state() const {
    Tensors gradients(loop_.carried);
    for (size_t i = 0; is_state(i); ++i) {
      if (!is_differentiated(i)) continue;
      const Type& type = reverse_.node.type_of(i);
      gradients[i] =
          reverse_.upstream(i) ? reverse_.upstream(i) : ops::zeros(type.shape, type.dtype);
    }
    return gradients;
  }

  Tensor slice_of(const Tensor& whole) {
    sliced_.push_back(whole);
    slices_.push_back(parameter(ops::slice_type(whole)));
    return slices_.back();
  }

  Tensors forward_arguments() {
    Tensors arguments;
    for (size_t i = 0; i < reverse_.inputs.size(); ++i) {
      const Tensor& input = reverse_.input(i);
      arguments.push_back(is_state(i)         ? slice_of(reverse_.output(first_saved() + i))
                          : is_sliced(i)      ? slice_of(input)
                          : reverse_.needs(i) ? stand_in(input)
                                              : input);
    }
    return arguments;
  }

  Tensors forward_iteration(TensorSpan arguments) {
    Function body(control_.first);
    std::map<int64_t, uint32_t> saved;  // The output that holds each product.
    for (uint32_t i = first_saved() + loop_.carried; i < body.results().size(); ++i) {
      saved.emplace(body.results()[i], i);
    }
    return body.interpret(arguments, [&](const Node& node, int32_t number, Tensors inputs) {
      Tensors outputs = record_again(node, std::move(inputs));
      auto found = saved.find(value_word(number, 0));
      if (found == saved.end()) return outputs;
      return Tensors{
          record(Primitive::kSaved, {slice_of(reverse_.output(found->second)), outputs[0]})};
    });
  }

  Stack stack(const Tensor& x) {
    auto is_x = [&](const Tensor& other) { return other.is(x); };
    if (auto* slice = std::ranges::find_if(slices_, is_x); slice != slices_.end()) {
      return {slice - slices_.begin(), true};
    }
    if (std::ranges::none_of(stacked_, is_x)) stacked_.push_back(x);
    return {std::ranges::find_if(stacked_, is_x) - stacked_.begin(), false};
  }

  // Stacking the operands must not take much more memory than the loop does already. A body that
  // recomputes has asked for nothing of the kind to be kept.
  bool moves_out(const Node& node) const {
    if (node.primitive != Primitive::kDot || node.get<attr::Dot>().batch_axes != 0) return false;
    int64_t weight = element_count(node.type.shape);
    int64_t operands =
        dims::add(element_count(node.inputs[0].shape()), element_count(node.inputs[1].shape()));
    return !control_.contents.recomputes && (dims::is_symbolic(operands) || operands <= weight);
  }

  // The sum of the terms of `gradient` that stay in the loop, or none.
  Tensor without_products(const Tensor& gradient, std::vector<Product>& products) {
    auto is_own = [&](const Tensor& x) {
      return x.node().epoch >= since_ && !x.node().is_computed();
    };
    Tensor rest;
    for (Tensors terms = {gradient}; !terms.empty();) {
      Tensor term = std::move(terms.back());
      terms.pop_back();
      const Node& node = term.node();
      if (is_own(term) && node.primitive == Primitive::kElementwise &&
          node.opcode == Opcode::kAdd && node.inputs[0].type() == node.type &&
          node.inputs[1].type() == node.type) {
        terms.append(node.inputs);
        continue;
      }
      Tensors views;
      Tensor source = term;
      while (is_own(source) && (source.node().primitive == Primitive::kPermute ||
                                source.node().primitive == Primitive::kReshape)) {
        views.push_back(std::exchange(source, Tensor(source.node().inputs[0])));
      }
      if (!is_own(source) || !moves_out(source.node())) {
        rest = rest ? rest + term : term;
        continue;
      }
      auto axes = source.node().get<attr::Dot>();
      const Tensor& left = source.node().inputs[0];
      int64_t rows = std::ssize(left.shape()) - axes.inner_axes;
      Axes inner_first = axes_from(rows, axes.inner_axes);
      inner_first.append(axes_from(0, rows));
      products.push_back({stack(permuted(left, inner_first, since_)),
                          stack(source.node().inputs[1]), axes, std::move(views)});
    }
    return rest;
  }

  Tensor whole(const Stack& stack) const {
    return stack.is_input ? sliced_[stack.index] : outputs_[state_.size() + stack.index];
  }

  Tensor total(const Place& place) const {
    if (place.stack.index >= 0) return whole(place.stack);
    Tensor sum = place.state >= 0 ? outputs_[place.state] : Tensor();
    for (const auto& [left, right, axes, views] : place.products) {
      Axes inner = axes_from(0, axes.inner_axes + 1);
      DType dtype = compute_type(whole(left).dtype());
      Tensor term = ops::dot_general(ops::cast(whole(left), dtype), whole(right), inner, inner, {},
                                     {}, false, false, {axes.math});
      for (size_t i = views.size(); i-- > 0;) term = record_again(views[i].node(), {term})[0];
      sum = sum ? sum + term : term;
    }
    return sum;
  }

  const Reverse& reverse_;
  const attr::Control control_;
  const attr::Loop loop_;
  uint64_t since_ = 0;
  // Of the backward loop.
  Tensors state_;
  Tensors sliced_;
  Tensors slices_;  // The parameter for each of those.
  Tensors stacked_;
  Tensors outputs_;
};

}  // namespace

Tensors scan_loop_rule(const Reverse& reverse) {
  auto control = reverse.node.get<attr::Control>();
  const attr::Loop& loop = control.loop;
  if (loop.saved > 0 || loop.carried == 0) return LoopReverser(reverse).gradients();
  return reverse_of(reverse, [&](TensorSpan inputs) {
    TensorSpan constants = inputs.subspan(loop.carried + loop.sliced);
    return ops::scan(inputs.first(loop.carried), inputs.subspan(loop.carried, loop.sliced),
                     {loop.length, loop.reverse, ops::Saves::kAlways}, [&](TensorSpan own) {
                       return Function(control.first).call(ops::chained(own, constants));
                     });
  });
}

}  // namespace tenon

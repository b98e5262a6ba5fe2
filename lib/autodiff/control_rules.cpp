// The derivatives of branches and recomputation. Each records its body again.
#include <algorithm>

#include "autodiff/rules.h"
#include "ops/control.h"

namespace tenon {

Tensors while_loop_rule(const Reverse& /*reverse*/) {
  fail(Code::kUnsupported,
       "a while_loop has no gradient, since its length is unknown; use scan (tn_scan) with a bound "
       "on the length, or pass its results through stop_gradient");
}

Tensors cond_rule(const Reverse& reverse) {
  auto control = reverse.node.get<attr::Control>();
  auto gradients_through = [&](const attr::Body& body) {
    return [&] {
      Tensors all =
          reverse_of(reverse, [&](TensorSpan inputs) { return Function(body).call(inputs); });
      Tensors needed;
      for (const Tensor& gradient : all) {
        if (gradient) needed.push_back(gradient);
      }
      return needed;
    };
  };
  Tensors needed = ops::cond(reverse.input(0), gradients_through(control.first),
                             gradients_through(control.second));
  Tensors gradients;
  Tensor* next = needed.begin();
  for (bool is_needed : reverse.needed) gradients.push_back(is_needed ? *next++ : Tensor());
  return gradients;
}

// The barriers keep the compiler from taking this work for the forward pass's, and from starting it
// before its gradient is there.
Tensors recompute_rule(const Reverse& reverse) {
  const Tensor& gate = *std::ranges::find_if(reverse.upstreams, &Tensor::operator bool);
  return reverse_of(reverse, [&](TensorSpan inputs) {
    Tensors held;
    for (const Tensor& x : inputs) {
      held.push_back(x.is_weak() ? x : record(Primitive::kBarrier, {x, gate}));
    }
    return decompose(reverse.node, held);
  });
}

}  // namespace tenon

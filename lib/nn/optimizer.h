// Optimizers: the state of each, and the updates that make one step. The formulas are PyTorch's.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/store.h"
#include "runtime/updates.h"

namespace tenon::nn {

using Variables = std::span<const Ref<Variable>>;

// Immutable, since all that changes lies in variables. So threads may share one.
class Optimizer {
 public:
  // One parameter's value, gradient and state, all f32 or all f64. Halves arrive as f32, and a
  // complex number as each of its parts in turn.
  struct Entry {
    Tensor value;
    Tensor gradient;
    Tensors state;
  };
  // Replaces the value and the state, elementwise.
  using Formula = std::function<void(Entry&)>;
  // What is common to the entries of one type. `rate` and `number`, which counts from 1, are f64.
  struct Step {
    Tensor rate;
    Tensor number;
    DType dtype;
  };
  using Method = std::function<Formula(const Step&)>;

  // `rate` has rank 0. A variable's read stands for the variable, which each step reads afresh.
  Optimizer(const Work& work, Variables parameters, const Tensor& rate,
            std::vector<std::string> state_names, Method method);

  // "step", then a name such as "0.exp_avg" for each part of each parameter's state.
  std::unique_ptr<io::Store> state() const;

  // Only records. With no gradients it takes those that `backward` has added up.
  std::vector<Update> step(TensorSpan gradients) const;
  // The same, from the gradients of `loss`.
  std::vector<Update> minimize(Device& device, const Tensor& loss) const;

 private:
  Entry entry(size_t parameter, TensorSpan gradients) const;

  std::vector<Ref<Variable>> parameters_;
  Tensor constant_rate_;
  Ref<Variable> variable_rate_;
  std::vector<std::string> state_names_;
  Method method_;
  Ref<Variable> steps_taken_;
  std::vector<Ref<Variable>> state_;  // By parameter, then by name.
};

inline std::unique_ptr<io::Store> optimizer_state(const Optimizer& optimizer) {
  return optimizer.state();
}

// Each adds to `updates`, or applies them at once if that is null.
void optimizer_step(const Work& work, const Optimizer& optimizer, TensorSpan gradients,
                    Updates* updates);
void minimize(const Work& work, const Optimizer& optimizer, const Tensor& loss, Updates* updates);

std::unique_ptr<Optimizer> sgd(const Work& work, Variables variables, const Tensor& rate,
                               double momentum, double dampening, double weight_decay,
                               bool nesterov);
std::unique_ptr<Optimizer> adam(const Work& work, Variables variables, const Tensor& rate,
                                double beta1, double beta2, double epsilon, double weight_decay,
                                bool amsgrad, bool decoupled_weight_decay);
std::unique_ptr<Optimizer> adamw(const Work& work, Variables variables, const Tensor& rate,
                                 double beta1, double beta2, double epsilon, double weight_decay);
std::unique_ptr<Optimizer> rmsprop(const Work& work, Variables variables, const Tensor& rate,
                                   double alpha, double epsilon, double weight_decay,
                                   double momentum, bool centered);

}  // namespace tenon::nn

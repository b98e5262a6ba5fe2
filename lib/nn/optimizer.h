// Optimizers: the state of each, and the updates that make one step. The formulas are PyTorch's.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "runtime/updates.h"

namespace tenon::nn {

// A rank-0 float tensor, or a variable that is read afresh at each step.
struct LearningRate {
  Tensor constant;
  Ref<Variable> variable;

  Tensor read() const { return variable ? variable->read() : constant; }
};

struct NamedVariable {
  std::string name;
  Ref<Variable> variable;
};

// Immutable, since all that changes lies in variables. So threads may share one.
class Optimizer {
 public:
  // One parameter's value, gradient and state before a step. The formula replaces the value and the
  // state. Halves arrive as f32, and a complex number as each of its parts in turn.
  struct Slice {
    Tensor value;
    Tensor gradient;
    Tensors state;
  };
  using Formula = std::function<void(Slice&)>;
  // Given the rate and the number of this step, from 1, both as f64.
  using Method = std::function<Formula(const Tensor& rate, const Tensor& step)>;

  Optimizer(Device& device, std::span<const Ref<Variable>> parameters, LearningRate rate,
            std::vector<std::string> state_names, Method method);

  std::span<const Ref<Variable>> parameters() const { return parameters_; }
  // "step", then a name such as "0.exp_avg" for each part of each parameter's state.
  std::vector<NamedVariable> state() const;

  // Only records. With no gradients it takes those that `backward` has added up.
  std::vector<Update> step(TensorSpan gradients) const;
  // The same, from the gradients of `loss`.
  std::vector<Update> minimize(Device& device, const Tensor& loss) const;

 private:
  std::vector<Ref<Variable>> parameters_;
  LearningRate rate_;
  std::vector<std::string> state_names_;
  Method method_;
  Ref<Variable> steps_taken_;
  std::vector<Ref<Variable>> state_;  // By parameter, then by name.
};

Optimizer sgd(Device& device, std::span<const Ref<Variable>> variables, LearningRate rate,
              double momentum, double dampening, double weight_decay, bool nesterov);
Optimizer adam(Device& device, std::span<const Ref<Variable>> variables, LearningRate rate,
               double beta1, double beta2, double epsilon, double weight_decay, bool amsgrad);
Optimizer adamw(Device& device, std::span<const Ref<Variable>> variables, LearningRate rate,
                double beta1, double beta2, double epsilon, double weight_decay);
Optimizer rmsprop(Device& device, std::span<const Ref<Variable>> variables, LearningRate rate,
                  double alpha, double epsilon, double weight_decay, double momentum,
                  bool centered);

}  // namespace tenon::nn

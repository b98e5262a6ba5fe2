// Optimizers: the state of each, and the updates that make one step. The formulas are PyTorch's.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "graph/function.h"
#include "io/store.h"
#include "runtime/updates.h"

namespace tenon::nn {

using Variables = std::span<const Ref<Variable>>;

// Immutable, since all that changes lies in variables. So threads may share one.
class Optimizer : public std::enable_shared_from_this<Optimizer> {
 public:
  // One parameter's value, gradient and state, all f32 or all f64. Halves arrive as f32, and a
  // complex number as each of its parts in turn.
  struct Entry {
    // This parameter's element of something that was computed from a `Step`.
    Tensor own(const Tensor& coefficient) const;

    size_t position;
    Tensor value;
    Tensor gradient;
    Tensors state;
  };
  // Replaces the value and the state, elementwise.
  using Formula = std::function<void(Entry&)>;
  // What is common to the entries of one type. `rate` and `number` are f64, of one shape.
  struct Step {
    Tensor rate;
    // Which of its own steps a parameter is taking, from 1: a vector with an element for each, so
    // that one loop serves them all, or of rank 0 where they are known to be alike.
    Tensor number;
    DType dtype;
  };
  struct Method {
    std::vector<std::string> state_names;
    bool uses_number;
    std::function<Formula(const Step&)> formula;
  };

  // `rate` has rank 0. Each step computes it afresh from the variables beneath it.
  Optimizer(const Work& work, Variables parameters, const Tensor& rate, Method method);

  // "step", "skipped_steps" if the method uses numbers, then a name such as "0.exp_avg" for each
  // part of each parameter's state.
  std::unique_ptr<io::Store> state() const;

  Variables parameters() const { return *parameters_; }
  // Only records. A parameter whose gradient is absent keeps its value and its state. Unless the
  // step is to be taken `at_once`, a program may repeat it from any state.
  Advance step(Device& device, TensorSpan gradients, bool at_once) const;

 private:
  // What a step takes from outside the optimizer's own variables.
  struct Inputs {
    Tensors gradients;
    Tensor rate;
    Tensor increment;  // Of `steps_taken_`.
    Tensor skips;      // 1 for each absent gradient. None if there are none to count.
    bool at_once;
  };

  std::vector<Update> record(const Inputs& inputs, const State& before) const;
  Tensor number(const Inputs& inputs, const State& before, const Tensor& steps_after) const;
  std::span<const Ref<Variable>> state_of(size_t parameter) const;

  std::shared_ptr<const std::vector<Ref<Variable>>> parameters_;
  Function rate_;
  Method method_;
  Ref<Variable> steps_taken_;
  // How many of those each parameter had no gradient for. The usual step only reads it.
  Ref<Variable> steps_skipped_;
  Ref<Buffer> none_skipped_;          // Its first value.
  std::vector<Ref<Variable>> state_;  // By parameter, then by name.
};

inline std::unique_ptr<io::Store> optimizer_state(const Optimizer& optimizer) {
  return optimizer.state();
}

// Each adds to `updates`, or applies them at once if that is null. With no gradients, a step takes
// those that `backward` has added up.
void optimizer_step(const Work& work, const Optimizer& optimizer, TensorSpan gradients,
                    Updates* updates);
void minimize(const Work& work, const Optimizer& optimizer, const Tensor& loss, Updates* updates);

std::shared_ptr<Optimizer> sgd(const Work& work, Variables variables, const Tensor& rate,
                               double momentum, double dampening, double weight_decay,
                               bool nesterov);
std::shared_ptr<Optimizer> adam(const Work& work, Variables variables, const Tensor& rate,
                                double beta1, double beta2, double epsilon, double weight_decay,
                                bool amsgrad, bool decoupled_weight_decay);
std::shared_ptr<Optimizer> adamw(const Work& work, Variables variables, const Tensor& rate,
                                 double beta1, double beta2, double epsilon, double weight_decay);
std::shared_ptr<Optimizer> rmsprop(const Work& work, Variables variables, const Tensor& rate,
                                   double alpha, double epsilon, double weight_decay,
                                   double momentum, bool centered);

}  // namespace tenon::nn

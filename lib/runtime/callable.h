// A function as users have it: with what it captures, and perhaps with updates.
#pragma once

#include <optional>
#include <vector>

#include "graph/closure.h"
#include "runtime/device.h"
#include "runtime/updates.h"

namespace tenon {

// Immutable.
class Callable {
 public:
  Callable(Device& device, TensorSpan inputs, TensorSpan results, std::span<const Update> updates);

  size_t input_count() const { return input_count_; }
  size_t output_count() const { return function_.result_types().size() - written_.size(); }
  const std::vector<Ref<Variable>>& written() const { return written_; }
  bool draws_from_capture() const { return draws_from_capture_; }

  // What it captures, from the variables as `state` has them. Without `history`, nothing is
  // tracked.
  Tensors captures(const State& state, bool history) const;
  // Its function, whose symbols have taken the sizes that `types` gives them. That takes the inputs
  // and then the captures, and gives the outputs and then the new values of `written`.
  Function for_inputs(std::span<const Type> types) const;

 private:
  // One of the three, or the last two.
  struct Capture {
    Ref<Variable> variable = {};
    Tensor value = {};
    std::optional<Function> recipe = {};  // How the value follows from variables.
    Tensors reads = {};                   // What it followed from.
  };

  Callable(Device& device, Closure closure, size_t input_count, std::span<const Update> updates);
  static Capture capture(Device& device, const Tensor& x);

  Function function_;
  size_t input_count_;
  bool draws_from_capture_;
  std::vector<Capture> captures_;
  std::vector<Ref<Variable>> written_;
};

}  // namespace tenon

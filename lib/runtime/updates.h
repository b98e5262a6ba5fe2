// Making variables, and changing them.
#pragma once

#include <exception>
#include <mutex>
#include <vector>

#include "graph/variable.h"
#include "runtime/device.h"
#include "runtime/draft.h"

namespace tenon {

// A draft that threads may share.
class Updates {
 public:
  void add(std::span<const Update> updates);
  Tensors advance(Advance advance);
  // Makes `list` and `take` throw `cause` from now on, unless they already throw something else.
  void poison(std::exception_ptr cause) noexcept;

  std::vector<Update> list() const;
  // No other thread changes the draft while `look` runs.
  void inspect(const std::function<void(const Draft&)>& look) const;
  // Leaves the set empty.
  Draft take();
  // Undoes that. What has been added meanwhile comes after.
  void put_back(Draft taken) noexcept;

 private:
  mutable std::mutex mutex_;
  Draft draft_;
  std::exception_ptr poisoned_;
};

// Computes `initial`.
Ref<Variable> make_variable(const Work& work, const Tensor& initial, bool trainable);

// Computes the values and `also` in one plan, then stores every value, or on failure none.
void apply(const Work& work, std::span<const Update> updates, TensorSpan also = {});
// The same, emptying the set unless it fails. Each advance starts from the variables as they are
// now, so it loses no store that was made since it was recorded.
void apply(const Work& work, Updates& updates, TensorSpan also = {});
// Makes one advance at once. `loss`, which may be none, is computed in the same plan. A large step
// overwrites the variables whose old values nothing else can read.
void apply_step(const Work& work, Advance step, const Tensor& loss);
void assign(const Work& work, const Ref<Variable>& variable, const Tensor& value);

}  // namespace tenon

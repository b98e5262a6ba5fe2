// Making variables, and changing them.
#pragma once

#include <exception>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "graph/variable.h"
#include "runtime/device.h"

namespace tenon {

struct Update {
  Ref<Variable> variable;
  Tensor value;
};

// A set of (variable, new value) pairs, each variable at most once. Threads may share it.
class Updates {
 public:
  // Adds all or none. A value has its variable's shape and type, or is a weak scalar.
  void add(std::span<const Update> updates);
  // Makes `list` and `take` throw `cause` from now on, unless they already throw something else.
  void spoil(std::exception_ptr cause) noexcept;

  std::vector<Update> list() const;
  // The same as `list`, leaving the set empty.
  std::vector<Update> take();

 private:
  mutable std::mutex mutex_;
  std::vector<Update> updates_;
  std::unordered_set<const Variable*> members_;
  std::exception_ptr spoiled_;
};

// Computes `initial`.
Ref<Variable> make_variable(const Work& work, const Tensor& initial, bool trainable);

// Computes the values and `also` in one plan, then stores every value, or on failure none.
void apply(const Work& work, std::span<const Update> updates, TensorSpan also = {});
// The same, emptying the set unless it fails.
void apply(const Work& work, Updates& updates, TensorSpan also = {});
void assign(const Work& work, const Ref<Variable>& variable, const Tensor& value);

}  // namespace tenon

// New values for variables, recorded in order and not yet stored.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "graph/node_index.h"
#include "graph/variable.h"

namespace tenon {

struct Update {
  Ref<Variable> variable;
  Tensor value;
};

// Gives the value that a variable has before a change.
using State = std::function<Tensor(const Ref<Variable>&)>;
// A change that builds on the variables' own values, as an optimizer's step does. It only records.
// It may be asked again from a later state, and then changes the same variables.
using Advance = std::function<std::vector<Update>(const State&)>;

class Draft {
 public:
  // These two make their whole change or none of it. A value has its variable's shape and type, or
  // is a weak scalar. `add` refuses a variable that has a new value already.
  void add(std::span<const Update> updates);
  // Starts from any new values so far. Returns those that it asked the state for, in that order.
  Tensors advance(Advance advance);
  // Makes each of another draft's changes, from the state that this one leaves.
  void append(const Draft& other);

  bool builds_on_variables() const { return !reads_.empty(); }
  // Whether no variable that a change builds on has been stored to since.
  bool is_current() const;
  // Each variable once, with its last value.
  const std::vector<Update>& updates() const { return updates_; }
  // The reads that the changes build on.
  TensorSpan reads() const { return reads_; }
  // Visits a tensor once for each reference that the draft is known to hold.
  void for_each_tensor(const std::function<void(const Tensor&)>& visit) const;

 private:
  // Has one or the other.
  struct Change {
    std::vector<Update> given;
    Advance advance;
  };

  void enter(std::vector<Update> updates, Change change);

  std::vector<Change> changes_;
  std::vector<Update> updates_;
  NodeIndex positions_;  // Of variables in `updates_`.
  Tensors reads_;        // Those that the changes build on.
};

}  // namespace tenon

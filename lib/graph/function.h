// A function: a graph as an immutable value. Of the graph that it was traced from, it holds only
// the tensors that it captures.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "graph/encoding.h"
#include "graph/variable.h"

namespace tenon {

class Function {
 public:
  // Where a value that the function does not compute comes from. Just one of these is set.
  struct Source {
    int32_t parameter = -1;
    Ref<Variable> variable = {};  // Each call reads it afresh.
    Tensor captured = {};  // Output 0 of a node. `trace` captures only computed ones and scalars.
  };

  // The graph between `parameters`, which are placeholders, and `results`. `effects` are ordered
  // ops that run whatever reads them. Throws if the graph has another placeholder, or something
  // that was taken from a variable and cannot be taken again. Needs the graph lock.
  static Function trace(TensorSpan parameters, TensorSpan results, TensorSpan effects = {});
  // The same with no parameters, for `call` alone. It holds only the ops between variables and
  // `results`, and captures their other operands, which may be pending or placeholders.
  static Function trace_from_variables(TensorSpan results);

  const std::vector<Type>& parameter_types() const { return parameter_types_; }
  const std::vector<Type>& result_types() const { return result_types_; }
  bool has_ordered_ops() const { return has_ordered_ops_; }
  bool has_joint_ops() const { return has_joint_ops_; }

  // Its part of a key: the nodes, their sources in order, and each result as a `value_word`. Two
  // functions that differ only in their sources' values have the same.
  IntSpan nodes() const { return nodes_; }
  const std::vector<Source>& sources() const { return sources_; }
  IntSpan results() const { return results_; }

  // Records it again over `arguments`, which have the parameters' types.
  Tensors call(TensorSpan arguments) const;
  // The same function, with `replace` applied to each of its variables.
  Function rebind(const std::function<void(Ref<Variable>&)>& replace) const;

  // Throws unless each node reads only earlier ones, and inference gives the results their types.
  void verify() const;
  // A line for each node, such as "%2: f32[n] = add %0 %1".
  std::string to_string() const;

 private:
  class Tracer;

  std::vector<Type> parameter_types_;
  std::vector<Type> result_types_;
  std::vector<int64_t> nodes_;
  std::vector<Source> sources_;
  std::vector<int64_t> results_;
  bool has_ordered_ops_ = false;
  bool has_joint_ops_ = false;
};

// A zero to put beneath what took something from a variable when it was recorded, and holds no read
// of it. No function can be traced from a graph that has one.
Tensor untraceable_zero();

}  // namespace tenon

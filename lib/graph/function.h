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

  // To and from a node's attributes, for one whose sources are all parameters.
  explicit Function(const attr::Body& body);
  attr::Body as_body() const;

  const std::vector<Type>& parameter_types() const { return parameter_types_; }
  const std::vector<Type>& result_types() const { return result_types_; }
  // Fresh placeholders for all of them, or for the first `count`.
  Tensors new_parameters(size_t count = SIZE_MAX) const;
  const attr::Contents& contents() const { return contents_; }
  bool has_ordered_ops() const { return has_ordered_ops_; }
  bool has_joint_ops() const { return has_joint_ops_; }

  // Its part of a key: the nodes, their sources in order, and each result as a `value_word`. Two
  // functions that differ only in their sources' values have the same.
  IntSpan nodes() const { return nodes_; }
  const std::vector<Source>& sources() const { return sources_; }
  IntSpan results() const { return results_; }

  // Records it again over `arguments`, which have the parameters' types.
  // `read` gives a variable's value, which is otherwise its present one.
  Tensors call(TensorSpan arguments,
               const std::function<Tensor(const Ref<Variable>&)>& read = {}) const;
  // The same for one whose sources are all parameters, with `visit` in place of `record_again`.
  // It is given each node of a private copy of the graph, the node's number and what stands for its
  // inputs. What it returns stands for the node's outputs, whatever their types.
  using Visit = std::function<Tensors(const Node& node, int32_t number, Tensors inputs)>;
  Tensors interpret(TensorSpan arguments, const Visit& visit) const;
  // For such a function: which parameters the `wanted` results depend on.
  std::vector<bool> parameters_read(const std::vector<bool>& wanted) const;
  // For such a function: the same with other sizes for some symbols.
  Function with_sizes(std::span<const std::pair<int64_t, int64_t>> symbols_and_sizes) const;
  // The same function, with `replace` applied to each of its variables.
  Function rebind(const std::function<void(Ref<Variable>&)>& replace) const;

  // Throws unless each node reads only earlier ones, and inference gives the results their types.
  void verify() const;
  // A line for each node, such as "%2: f32[n] = add %0 %1".
  std::string to_string() const;

 private:
  class Tracer;

  Function() = default;

  std::vector<Type> parameter_types_;
  std::vector<Type> result_types_;
  Ints weak_parameters_;
  attr::Contents contents_;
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

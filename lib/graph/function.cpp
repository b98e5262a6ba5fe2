#include "graph/function.h"

#include "base/debug.h"
#include "graph/infer.h"
#include "graph/sizes.h"
#include "graph/walk.h"

namespace tenon {

class Function::Tracer {
 public:
  explicit Tracer(TensorSpan parameters) {
    for (const Tensor& parameter : parameters) {
      auto position = static_cast<int32_t>(function_.parameter_types_.size());
      if (parameter.node().primitive != Primitive::kPlaceholder) {
        fail(Code::kInvalidArgument, "inputs[", position, "], ", parameter,
             ", is not a placeholder");
      }
      if (int32_t same = parameters_.find(&parameter.node()); same != NodeIndex::kAbsent) {
        fail(Code::kInvalidArgument, "inputs[", position, "] is the same placeholder as inputs[",
             same, "]");
      }
      parameters_.insert(&parameter.node(), position);
      function_.parameter_types_.push_back(parameter.type());
      function_.weak_parameters_.push_back(int64_t{parameter.is_weak()});
    }
  }

  // Captures the nodes that `captures` picks, in place of the graph beneath them.
  int64_t add(const Tensor& root, bool (*captures)(const Node&)) {
    auto descend = [&](Node& node) { return !captures(node); };
    auto visit = [&](Node& node, std::span<const int32_t> inputs) {
      if (node.primitive == Primitive::kRead && !captures(node) && repeats_read(node)) return;
      bool is_scalar = node.primitive == Primitive::kScalar;
      bool is_given = !is_scalar && (captures(node) || node.primitive == Primitive::kPlaceholder ||
                                     node.primitive == Primitive::kRead ||
                                     (node.is_computed() && inputs.empty()));
      if (is_given || is_scalar) {
        function_.sources_.push_back(captures(node) ? Source{.captured = node.output()}
                                                    : source_of(node));
      }
      function_.has_ordered_ops_ |= !is_given && node.is_ordered();
      function_.has_joint_ops_ |= !is_given && node.is_joint();
      if (!is_given) note_contents(node);
      encode_node(function_.nodes_, node, inputs, is_given);
    };
    return value_word(walk_.from(root.node(), descend, visit), root.index());
  }

  Function finish(TensorSpan results, bool (*captures)(const Node&)) {
    for (const Tensor& result : results) {
      function_.results_.push_back(add(result, captures));
      function_.result_types_.push_back(result.type());
    }
    if (kDebugBuild) function_.verify();
    return std::move(function_);
  }

 private:
  void note_contents(const Node& node) {
    attr::Contents& contents = function_.contents_;
    contents.calls_back |= node.calls_back();
    contents.draws |= node.draws();
    if (!has_bodies(node.primitive)) return;
    auto inner = node.get<attr::Contents>();
    contents.depth = std::max(contents.depth, inner.depth);
    contents.recomputes |= inner.recomputes;
  }

  // A read that has given up its value is of no one version. So it and another read of the same
  // variable are one source, and the later of them is written as a view of the earlier.
  bool repeats_read(Node& read) {
    if (!read.has_given_up_value()) {
      if (valued_.find(read.variable) != NodeIndex::kAbsent) {
        fail(Code::kInvalidArgument, "the graph holds two versions of the variable ", read.type,
             ", which was assigned while it was being recorded; detach one to make it a constant");
      }
      valued_.insert(read.variable, 0);
    }
    int32_t first = variables_.find(read.variable);
    if (first == NodeIndex::kAbsent) {
      variables_.insert(read.variable, walk_.count());
      return false;
    }
    Tensor view = record(Primitive::kReshape, {read.output()}, pack(attr::None{}, read.type.shape));
    encode_node(function_.nodes_, view.node(), {&first, 1}, false);
    return true;
  }

  Source source_of(Node& node) {
    if (node.primitive == Primitive::kPlaceholder) {
      int32_t position = parameters_.find(&node);
      if (position != NodeIndex::kAbsent) return {.parameter = position};
      fail(Code::kInvalidArgument, "the graph reads a placeholder, ", node.type,
           ", that is not among the inputs");
    }
    if (node.primitive == Primitive::kRead) {
      return {.variable = Ref<Variable>::share(node.variable)};
    }
    if (!node.lineage.from_variable) return {.captured = node.output()};
    if (node.primitive == Primitive::kScalar) {
      fail(Code::kInvalidArgument,
           "the graph holds a size or a gradient that was taken from a variable when it was "
           "recorded, and that no run can take again; detach it to make it a constant");
    }
    fail(Code::kInvalidArgument, "the graph holds a value, ", node.type,
         ", that was computed from a variable and can no longer be recomputed, because it was read "
         "or its chain passed the pending limits; record it again without reading it, raise those "
         "limits, or detach it to make it a constant");
  }

  Function function_;
  Walk walk_;
  NodeIndex parameters_;
  NodeIndex variables_;  // The number of each one's first read.
  NodeIndex valued_;     // Those with a read that has a value.
};

Function Function::trace(TensorSpan parameters, TensorSpan results, TensorSpan effects) {
  auto is_constant = [](const Node& node) { return node.is_computed() && !node.lineage.varies(); };
  Tracer tracer(parameters);
  for (const Tensor& effect : effects) tracer.add(effect, is_constant);
  return tracer.finish(results, is_constant);
}

// An ordered op counts as coming from a variable, though its inputs may not.
Function Function::trace_from_variables(TensorSpan results) {
  return Tracer({}).finish(results, [](const Node& node) {
    auto from_variable = [](const Tensor& x) { return x.node().lineage.from_variable; };
    if (!node.is_ordered() || node.inputs.empty()) return !node.lineage.from_variable;
    return std::ranges::none_of(node.inputs, from_variable);
  });
}

Function::Function(const attr::Body& body)
    : weak_parameters_(body.weak_parameters),
      nodes_(body.nodes.begin(), body.nodes.end()),
      results_(body.results.begin(), body.results.end()) {
  for (Type& type : unpack_types(body.parameter_types)) parameter_types_.push_back(std::move(type));
  for (Type& type : unpack_types(body.result_types)) result_types_.push_back(std::move(type));
  for (int64_t source : body.sources) sources_.push_back({static_cast<int32_t>(source)});
}

attr::Body Function::as_body() const {
  Ints sources;
  for (const Source& source : sources_) {
    if (source.parameter < 0) fail(Code::kInternal, "a body captures a tensor");
    sources.push_back(source.parameter);
  }
  return {pack_types(result_types_),
          pack_types(parameter_types_),
          weak_parameters_,
          std::move(sources),
          results(),
          nodes()};
}

Tensors Function::new_parameters(size_t count) const {
  Tensors parameters;
  for (size_t i = 0; i < std::min(count, parameter_types_.size()); ++i) {
    parameters.push_back(parameter(parameter_types_[i], weak_parameters_[i] != 0));
  }
  return parameters;
}

Tensors Function::call(TensorSpan arguments,
                       const std::function<Tensor(const Ref<Variable>&)>& read) const {
  if (has_ordered_ops_) fail(Code::kUnsupported, "an ordered custom op cannot be recorded again");
  if (!std::ranges::equal(arguments, parameter_types_, {}, &Tensor::type)) {
    fail(Code::kInvalidArgument,
         "the arguments do not have the types of the function's parameters");
  }
  Decoder decoder(nodes_);
  for (auto source = sources_.begin(); !decoder.at_end();) {
    auto [tensor, is_given, is_scalar] = decoder.take_node();
    if (is_given || is_scalar) {
      const auto& [parameter, variable, captured] = *source++;
      decoder.nodes.back() = variable   ? (read ? read(variable) : variable->read())
                             : captured ? captured
                                        : arguments[parameter];
    } else if (tensor.node().primitive == Primitive::kWatch) {
      decoder.nodes.back() = tensor.node().inputs[0];  // The watch belonged to the traced graph.
    }
  }
  Tensors results;
  for (int64_t result : results_) results.push_back(decoder.value(result));
  return results;
}

Tensors Function::interpret(TensorSpan arguments, const Visit& visit) const {
  Decoder decoder(nodes_);
  NodeIndex numbers;
  std::vector<Tensors> values;
  auto value_of = [&](const Tensor& x) { return values[numbers.find(&x.node())][x.index()]; };
  for (auto source = sources_.begin(); !decoder.at_end();) {
    auto [tensor, is_given, is_scalar] = decoder.take_node();
    const Node& node = tensor.node();
    auto number = static_cast<int32_t>(values.size());
    numbers.insert(&node, number);
    Tensors inputs;
    for (const Tensor& input : node.inputs) inputs.push_back(value_of(input));
    values.push_back(is_given ? Tensors{arguments[source++->parameter]}
                              : visit(node, number, std::move(inputs)));
  }
  Tensors results;
  for (int64_t result : results_) results.push_back(value_of(decoder.value(result)));
  return results;
}

std::vector<bool> Function::parameters_read(const std::vector<bool>& wanted) const {
  Tensors parameters = new_parameters();
  Tensors results = call(parameters);
  Walk walk;
  for (size_t i = 0; i < results.size(); ++i) {
    if (wanted[i])
      walk.from(
          results[i].node(), [](Node&) { return true; }, [](Node&, auto) {});
  }
  std::vector<bool> read;
  for (const Tensor& x : parameters) read.push_back(walk.number(x.node()) != NodeIndex::kAbsent);
  return read;
}

Function Function::with_sizes(
    std::span<const std::pair<int64_t, int64_t>> symbols_and_sizes) const {
  Attributes words = pack(as_body());
  std::vector<int64_t> symbols;
  for (int64_t word : words) dims::collect_symbols(word, symbols);
  dims::Sizes sizes;
  for (int64_t symbol : symbols) sizes.bind(symbol, symbol);
  for (const auto& [symbol, size] : symbols_and_sizes) sizes.bind(symbol, size);
  for (int64_t& word : words) word = sizes.resolve(word);
  return Function(unpack<attr::Body>(words));
}

Function Function::rebind(const std::function<void(Ref<Variable>&)>& replace) const {
  Function rebound = *this;
  for (Source& source : rebound.sources_) {
    if (source.variable) replace(source.variable);
  }
  return rebound;
}

void Function::verify() const {
  Decoder decoder(nodes_);
  while (!decoder.at_end()) decoder.take_node();
  for (size_t i = 0; i < results_.size(); ++i) {
    if (Tensor result = decoder.value(results_[i]); result.type() != result_types_[i]) {
      fail(Code::kInternal, "result ", i, " is ", result_types_[i], ", not ", result);
    }
  }
}

std::string Function::to_string() const {
  Decoder decoder(nodes_);
  NodeIndex numbers;
  auto name_of = [&](const Tensor& x) {
    return concat(" %", numbers.find(&x.node()), x.index() == 0 ? "" : concat(".", x.index()));
  };
  std::string text;
  for (auto source = sources_.begin(); !decoder.at_end();) {
    auto [tensor, is_given, is_scalar] = decoder.take_node();
    const Node& node = tensor.node();
    auto number = static_cast<int32_t>(decoder.nodes.size() - 1);
    numbers.insert(&node, number);
    text += concat("%", number, ": ", node.type);
    for (const Type& type : node.further_types) text += concat(", ", type);
    if (is_given || is_scalar) {
      const auto& [parameter, variable, captured] = *source++;
      text += parameter >= 0 ? concat(" = parameter ", parameter)
              : variable     ? " = variable"
              : is_scalar    ? " = scalar"
                             : " = constant";
    } else {
      bool has_opcode = node.primitive == Primitive::kElementwise;
      text += concat(" = ", has_opcode ? name(node.opcode) : name(node.primitive));
      for (const Tensor& input : node.inputs) text += name_of(input);
      text += describe_attributes(node);
    }
    text += "\n";
  }
  text += "return";
  for (int64_t result : results_) text += name_of(decoder.value(result));
  return text + "\n";
}

Tensor untraceable_zero() {
  Tensor zero = 0;
  zero.node().lineage.from_variable = true;
  return zero;
}

}  // namespace tenon

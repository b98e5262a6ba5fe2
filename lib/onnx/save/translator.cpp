#include "onnx/save/translator.h"

#include "base/dim_table.h"
#include "graph/walk.h"
#include "onnx/save/forms.h"
#include "onnx/training.h"
#include "ops/elementwise.h"
#include "ops/quantized.h"
#include "runtime/host.h"

namespace tenon::onnx {
namespace {

Tensors outputs_of(const Tensor& x) {
  Tensors all;
  for (uint32_t index = 0; index < x.node().output_count(); ++index)
    all.push_back(x.node().output(index));
  return all;
}

}  // namespace

Contents Translator::translate(const Function& function) && {
  if (function.contents().calls_back) {
    fail(Code::kUnsupported, "the program has a custom op, whose callback no file can hold");
  }
  if (function.result_types().empty()) fail(Code::kInvalidArgument, "the program has no outputs");
  std::vector<io::Store::Entry> variables = named_variables(function);
  std::vector<Ref<Buffer>> buffers = io::snapshot(work_, variables);
  size_t next = 0;
  Tensors inputs = function.new_parameters();
  Tensors results = function.call(inputs, [&](const Ref<Variable>& variable) {
    size_t index = next++;
    return stored(constant(variable->type(), buffers[index]), {variables[index].name});
  });
  bind_symbols(inputs, results);
  contents_.graph = graph_fields(inputs, results, /*is_main=*/true);
  contents_.opsets[""] = kOpset;
  contents_.metadata["producer_name"] = "tenon";
  return std::move(contents_);
}

// No lock is needed, since no other thread has the nodes that are not computed.
void Translator::bind_symbols(TensorSpan inputs, TensorSpan results) {
  for (const Tensor& x : inputs) {
    for (int64_t axis = 0; axis < std::ssize(x.shape()); ++axis) {
      if (!dims::is_symbol(x.shape()[axis]) || dims_.contains(x.shape()[axis])) continue;
      Tensor shape = op("Shape", {x}, {DType::kI64, {std::ssize(x.shape())}});
      dims_[x.shape()[axis]] = op("Gather", {shape, size(axis)}, {DType::kI64, {}});
    }
  }
  auto visit = [&](Node& node, std::span<const int32_t> operands) {
    if (node.primitive != Primitive::kBindSize || operands.empty()) return;
    dims_.try_emplace(node.get<attr::DimValue>().dim, ops::cast(node.inputs[1], DType::kI64));
  };
  Walk walk;
  for (const Tensor& result : results) {
    walk.from(
        result.node(), [](Node& node) { return !node.is_computed(); }, visit);
  }
}

Translator::Entry& Translator::add(const Tensor& x, Entry entry) {
  refuse_complex(x.node());
  entry.held = x;
  return entries_[&x.node()] = std::move(entry);
}

Tensor Translator::op(std::string_view name, Tensors inputs, Type result, std::string attributes) {
  return add(placeholder(std::move(result)),
             {.op = name, .inputs = std::move(inputs), .attributes = std::move(attributes)})
      .held;
}

Tensors Translator::outputs(std::string_view name, Tensors inputs, Types results,
                            std::string attributes, std::vector<Body> bodies, Tensors captures) {
  Entry entry{.op = name,
              .inputs = std::move(inputs),
              .attributes = std::move(attributes),
              .bodies = std::move(bodies),
              .captures = std::move(captures)};
  return outputs_of(add(placeholder(std::move(results)), std::move(entry)).held);
}

Tensor Translator::stored(const Tensor& value, message::Names names) {
  return add(placeholder(value.type()), {.stored = Value(value), .names = std::move(names)}).held;
}

Tensor Translator::literal_of(Type type, std::string bytes) {
  Tensor& known = literals_[concat(type, bytes)];
  if (!known)
    known = stored(from_host(work_.device, type.dtype, type.shape, bytes.data(), bytes.size()));
  return known;
}

Tensor Translator::number(Scalar value, DType dtype) {
  std::string bytes(size_of(dtype), 0);
  value.store(dtype, bytes.data());
  return literal_of({dtype, {}}, std::move(bytes));
}

Tensor Translator::numbers(const Ints& values) {
  return literal_of(
      {DType::kI64, {std::ssize(values)}},
      {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(int64_t)});
}

Tensor Translator::size(int64_t dim) {
  if (!dims::is_symbolic(dim)) return number(Scalar(dim), DType::kI64);
  if (auto found = dims_.find(dim); found != dims_.end()) return found->second;
  return dims_[dim] = spelled(dim);
}

// Its operands are nodes that get their forms later, so nothing recurses.
Tensor Translator::spelled(int64_t dim) {
  using Kind = dims::Expression::Kind;
  const dims::Expression& expression = dims::expression_of(dim);
  auto apply = [&](std::string_view name, const Tensor& a, const Tensor& b) {
    return op(name, {a, b}, {DType::kI64, {}});
  };
  if (expression.kind == Kind::kSymbol) {
    fail(Code::kInvalidArgument, "no input gives a size to the symbol ", expression.name);
  }
  if (expression.kind == Kind::kPolynomial) {
    Tensor sum;
    for (const auto& [monomial, coefficient] : expression.terms) {
      Tensor term = coefficient != 1 || monomial.factors.empty() ? Tensor(coefficient) : Tensor();
      for (const dims::Expression* factor : monomial.factors)
        term = term ? apply("Mul", term, literal(factor->id)) : literal(factor->id);
      sum = sum ? apply("Add", sum, term) : term;
    }
    return sum;
  }
  Tensor a = literal(expression.left);
  Tensor b = literal(expression.right);
  // Div rounds towards 0.
  if (expression.kind == Kind::kFloorDivide)
    return apply("Div", apply("Sub", a, apply("Mod", a, b)), b);
  if (expression.kind == Kind::kMin || expression.kind == Kind::kMax)
    return apply(expression.kind == Kind::kMin ? "Min" : "Max", a, b);
  return apply(expression.kind == Kind::kAdd   ? "Add"
               : expression.kind == Kind::kSub ? "Sub"
                                               : "Mul",
               a, b);
}

Tensor Translator::sizes(const Ints& dims) {
  if (!is_symbolic(dims)) return numbers(dims);
  Tensor& known = lists_[{dims.begin(), dims.end()}];
  if (known) return known;
  if (dims.size() == 1)
    return known = op("Unsqueeze", {size(dims[0]), numbers({0})}, {DType::kI64, {1}});
  Tensors parts;
  for (int64_t dim : dims) parts.push_back(sizes({dim}));
  return known =
             op("Concat", parts, {DType::kI64, {std::ssize(dims)}}, message::attribute("axis", 0));
}

Tensor Translator::expanded(const Tensor& tiles, attr::Blocks matrix) {
  Tensor own = beneath_identities(tiles);
  if (!own.node().is_computed())
    fail(Code::kUnsupported, "the blocks of a quantised tensor are not a constant");
  Tensor& known = matrices_[own.buffer().get()];
  if (!known) known = stored(ops::spell_quantized(own, {matrix, {matrix.rows, matrix.columns}}));
  return known;
}

Tensor Translator::form(const Tensor& x) {
  const Node& node = x.node();
  if (!entries_.contains(&node)) {
    refuse_complex(node);
    Tensors form = node.is_computed() ? outputs_of(x) : form_of(*this, node);
    if (node.is_computed()) {
      for (Tensor& output : form) output = stored(output);
    }
    add(x, {.form = form});
  }
  const Tensors& form = entries_.at(&node).form;
  return form.empty() ? Tensor() : form[x.index()];
}

Tensor Translator::part(const Tensor& z, bool imaginary) {
  Tensors& known = parts_[{&z.node(), z.index()}];
  if (known.empty()) {
    known = z.node().is_computed() ? Tensors{stored(ops::real(z)), stored(ops::imag(z))}
                                   : parts_form(*this, z);
    known.push_back(z);
  }
  return known[imaginary ? 1 : 0];
}

Tensor Translator::resolved(Tensor x) {
  while (Tensor next = form(x)) x = next;
  return x;
}

std::string Translator::name_of(const Tensor& x) {
  if (!x) return "";
  Tensor own = resolved(x);
  return entries_.at(&own.node()).names[own.index()];
}

void Translator::write_needs(const Tensor& root, std::string& graph) {
  std::vector<std::pair<Entry*, size_t>> path;  // With how many of its needs are done.
  auto enter = [&](const Tensor& x) {
    if (!x) return;
    Entry& entry = entries_.at(&resolved(x).node());
    if (entry.stored || entry.names.empty()) path.emplace_back(&entry, 0);
  };
  for (enter(root); !path.empty();) {
    auto& [entry, done] = path.back();
    if (size_t next = done++; next < entry->inputs.size()) {
      enter(entry->inputs[next]);
    } else if (next -= entry->inputs.size(); next < entry->captures.size()) {
      enter(entry->captures[next]);
    } else {
      write(*entry, graph);
      path.pop_back();
    }
  }
}

void Translator::write(Entry& entry, std::string& graph) {
  work_.cancellation.check();
  if (entry.stored) {
    if (entry.names.empty()) entry.names = {fresh_name("constant")};
    contents_.initializers.push_back({entry.names[0], *entry.stored});
    return entry.stored.reset();
  }
  std::string attributes = entry.attributes;
  for (const auto& [attribute, parameters, results] : entry.bodies) {
    attributes += message::attribute(attribute, message::AttributeType::kGraph,
                                     graph_fields(parameters, results, /*is_main=*/false));
  }
  message::Names inputs;
  for (const Tensor& input : entry.inputs) inputs.push_back(name_of(input));
  while (entry.names.size() < entry.held.node().output_count())
    entry.names.push_back(fresh_name(entry.op));
  graph += message::node(entry.op, inputs, entry.names, attributes);
  written_.push_back(&entry);
}

// What a body writes cannot be read outside it, so it is forgotten at the end.
std::string Translator::graph_fields(TensorSpan parameters, TensorSpan results, bool is_main) {
  size_t first = written_.size();
  std::string fields = is_main ? "" : message::graph_name("body");
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Tensor& x = parameters[i];
    std::string name = is_main ? concat("input_", i) : fresh_name("parameter");
    add(x, {.names = {name}});
    fields += message::input(name, &element_type(x.dtype()), x.shape());
  }
  for (size_t i = 0; i < results.size(); ++i) {
    const Tensor& y = results[i];
    write_needs(y, fields);
    std::string name = is_main ? concat("output_", i) : fresh_name("result");
    fields += message::node("Identity", {name_of(y)}, {name}) +
              message::output(name, &element_type(y.dtype()), y.shape());
  }
  for (; written_.size() > first; written_.pop_back()) written_.back()->names.clear();
  return fields;
}

}  // namespace tenon::onnx

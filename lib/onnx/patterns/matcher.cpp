#include "onnx/patterns/matcher.h"

#include <algorithm>
#include <cmath>

#include "runtime/host.h"

namespace tenon::onnx {
namespace {

bool is_near(double found, double wanted) {
  return std::abs(found - wanted) <= 2e-7 * std::abs(wanted);
}

}  // namespace

Matcher::Matcher(const Work& work, const Values& constants, const Graph& graph)
    : work_(work), constants_(constants) {
  for (const GraphNode& node : graph.nodes) {
    if (!node.outputs.empty() && node.outputs[0] != kAbsent) makers_[node.outputs[0]] = &node;
    if (node.op->name == "Shape") continue;
    for (ValueId id : node.reads) ++readers_[id];
  }
  for (const Declared& output : graph.outputs) ++readers_[output.value];
}

const GraphNode* Matcher::node(ValueId id, std::string_view op) const {
  auto found = makers_.find(id);
  // Before opset 7, an attribute says how operands broadcast.
  bool is_found =
      found != makers_.end() && found->second->op->name == op && found->second->opset >= 7;
  return is_found ? found->second : nullptr;
}

ValueId Matcher::input(ValueId id, std::string_view op, size_t index) const {
  const GraphNode* maker = node(id, op);
  return maker != nullptr && index < maker->inputs.size() ? maker->inputs[index] : kAbsent;
}

std::array<Matcher::Pair, 2> Matcher::either_way(ValueId id, std::string_view op) const {
  ValueId first = input(id, op, 0);
  ValueId second = input(id, op, 1);
  return {{{first, second}, {second, first}}};
}

ValueId Matcher::beside(ValueId id, std::string_view op, double number) const {
  for (auto [own, other] : either_way(id, op)) {
    if (is_number(other, number)) return own;
  }
  return kAbsent;
}

ValueId Matcher::before_cast(ValueId id) const {
  const GraphNode* cast = node(id, "Cast");
  if (cast == nullptr) return id;
  Ints to = integers(*cast, "to");
  constexpr std::array<int64_t, 3> kFloats = {1, 10, 16};  // f32, f16 and bf16, in onnx.proto.
  return to.size() == 1 && std::ranges::count(kFloats, to[0]) > 0 ? input(id, "Cast") : id;
}

Matcher::Scaled Matcher::scaled(ValueId id) const {
  for (auto [own, other] : either_way(id, "Mul")) {
    if (double factor = number(other); std::isnormal(factor)) return {own, factor};
  }
  double divisor = number(input(id, "Div", 1));
  return std::isnormal(divisor) ? Scaled{input(id, "Div"), 1 / divisor} : Scaled{id, 1};
}

ValueId Matcher::times(ValueId id, double factor) const {
  Scaled found = scaled(id);
  return is_near(found.factor, factor) ? found.value : kAbsent;
}

double Matcher::number(ValueId id) const {
  double found = NAN;
  if (id == kAbsent) return found;
  const Tensor& x = constants_[id].tensor;
  if (x && element_count(x.shape()) == 1 && !is_complex(x.dtype()))
    to_host(work_, x, DType::kF64, &found, sizeof(found));
  return found;
}

bool Matcher::is_number(ValueId id, double wanted) const { return is_near(number(id), wanted); }

Ints Matcher::integers(const GraphNode& node, std::string_view name, size_t input) const {
  auto found = std::ranges::find(node.attributes, name, &Attribute::name);
  if (found != node.attributes.end()) return found->integers;
  double only = input < node.inputs.size() ? number(node.inputs[input]) : NAN;
  return std::abs(only) <= kMaxRank ? Ints{static_cast<int64_t>(only)} : Ints{};
}

int Matcher::readers(ValueId id) const {
  auto found = readers_.find(id);
  return found != readers_.end() ? found->second : 0;
}

}  // namespace tenon::onnx

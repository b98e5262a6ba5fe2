#include "autodiff/transform.h"

#include <algorithm>
#include <unordered_map>

#include "autodiff/rule.h"
#include "autodiff/slice_gradients.h"
#include "graph/history.h"
#include "graph/walk.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"

namespace tenon {
namespace {

// All reads of a variable are one thing to differentiate by.
const void* identity_of(const Node& node) {
  return node.primitive == Primitive::kRead ? static_cast<const void*>(node.variable) : &node;
}

// Which kinds of source are asked for, so that the walk can leave the rest of history alone.
struct Sources {
  bool may_lie_beneath(Node& node) const {
    if (variables && node.lineage.trainable) return true;
    if (placeholders && node.lineage.unbound && passes_gradients(node)) return true;
    return watches && node.watched && is_tracked(node);
  }

  bool variables = false;
  bool placeholders = false;
  bool watches = false;
};

Tensor fit(Tensor gradient, const Type& type) {
  if (gradient.shape() != type.shape) gradient = ops::sum_to_shape(gradient, type.shape);
  if (is_complex(gradient.dtype()) && !is_complex(type.dtype)) gradient = ops::real(gradient);
  bool converts = gradient.dtype() != type.dtype || gradient.is_weak();
  return converts ? ops::cast(gradient, type.dtype) : gradient;
}

void accumulate(Tensor& total, Tensor part) {
  total = total ? ops::add(total, part) : std::move(part);
}

}  // namespace

Tape::Tape(TensorSpan outputs, TensorSpan wrt, Over over) : wrt_(wrt) {
  Sources sources;
  NodeIndex positions;
  uint64_t since = UINT64_MAX;
  for (const Tensor& source : wrt) {
    const Node& node = source.node();
    since = std::min(since, node.epoch);
    sources.variables |= node.primitive == Primitive::kRead;
    sources.placeholders |= node.primitive == Primitive::kPlaceholder;
    sources.watches |= node.primitive == Primitive::kWatch;
    if (positions.find(identity_of(node)) == NodeIndex::kAbsent) {
      positions.insert(identity_of(node), static_cast<int32_t>(first_alike_.size()));
    }
    first_alike_.push_back(positions.find(identity_of(node)));
  }

  std::vector<int32_t> first_places;  // By the walk's numbers.
  auto place_of = [&](const Tensor& tensor, int32_t number) {
    bool on_tape = first_places[number] != kOffTape && is_differentiable(tensor.dtype());
    return on_tape ? first_places[number] + static_cast<int32_t>(tensor.index()) : kOffTape;
  };
  auto descend = [&](Node& node) {
    if (over == Over::kPrivateGraph) {
      return positions.find(&node) == NodeIndex::kAbsent && node.epoch >= since &&
             passes_gradients(node);
    }
    return !(wrt.size() == 1 && &node == &wrt[0].node()) && sources.may_lie_beneath(node);
  };
  auto visit = [&](Node& node, std::span<const int32_t> inputs) {
    SmallVector<int32_t, 3> places;
    for (size_t i = 0; i < inputs.size(); ++i)
      places.push_back(place_of(node.inputs[i], inputs[i]));
    bool leads_on = std::ranges::any_of(places, [](int32_t place) { return place != kOffTape; });
    int32_t position = positions.find(identity_of(node));
    first_places.push_back(leads_on || position != NodeIndex::kAbsent ? place_count_ : kOffTape);
    if (first_places.back() == kOffTape) return;
    entries_.push_back({Ref<Node>::share(&node), place_count_, position,
                        leads_on ? node.inputs : Tensors(), std::move(places)});
    place_count_ += static_cast<int32_t>(node.output_count());
  };
  Walk walk;
  for (const Tensor& output : outputs) {
    output_places_.push_back(place_of(output, walk.from(output.node(), descend, visit)));
  }
}

Tensors Tape::pull_back(TensorSpan cotangents) const {
  std::vector<Tensor> gradients(place_count_);
  for (size_t i = 0; i < cotangents.size(); ++i) {
    if (output_places_[i] != kOffTape) accumulate(gradients[output_places_[i]], cotangents[i]);
  }
  std::unordered_map<int32_t, SliceGradients> slices;  // By place.
  Tensors results(wrt_.size());
  for (size_t i = entries_.size(); i-- > 0;) {
    const Entry& entry = entries_[i];
    for (size_t output = 0; output < entry.node->output_count(); ++output) {
      auto found = slices.extract(entry.first_place + static_cast<int32_t>(output));
      if (!found) continue;
      for (Tensor& term : found.mapped().terms(entry.node->type_of(output))) {
        accumulate(gradients[found.key()], std::move(term));
      }
    }
    if (entry.wrt != kOffTape && gradients[entry.first_place]) {
      accumulate(results[entry.wrt], gradients[entry.first_place]);
    }
    if (entry.inputs.empty()) continue;
    const Shape& whole = entry.inputs[0].shape();
    const Tensor& upstream = gradients[entry.first_place];
    bool is_taken =
        upstream && SliceGradients::narrows_one_axis(*entry.node, whole) &&
        slices[entry.input_places[0]].take(*entry.node, whole, fit(upstream, entry.node->type));
    if (!is_taken) pull_back_through(entry, gradients);
  }
  for (size_t i = 0; i < results.size(); ++i) {
    const Tensor& found = results[first_alike_[i]];
    results[i] = found ? found : ops::zeros(wrt_[i].shape(), wrt_[i].dtype());
  }
  return results;
}

std::vector<bool> Tape::reached() const {
  std::vector<bool> reached(wrt_.size());
  for (const Entry& entry : entries_) {
    if (entry.wrt != kOffTape) reached[entry.wrt] = true;
  }
  for (size_t i = 0; i < reached.size(); ++i) reached[i] = reached[first_alike_[i]];
  return reached;
}

void Tape::pull_back_through(const Entry& entry, std::vector<Tensor>& gradients) const {
  Node& node = *entry.node;
  TensorSpan upstreams = TensorSpan(gradients).subspan(entry.first_place, node.output_count());
  if (std::ranges::none_of(upstreams, [](const Tensor& t) { return static_cast<bool>(t); })) return;

  SmallVector<bool, 8> needed;
  for (int32_t place : entry.input_places) needed.push_back(place != kOffTape);
  Tensors parts = reverse_rule({node, entry.inputs, upstreams, needed});
  for (size_t i = 0; i < parts.size(); ++i) {
    if (!needed[i] || !parts[i]) continue;
    accumulate(gradients[entry.input_places[i]], fit(std::move(parts[i]), entry.inputs[i].type()));
  }
}

Tensor stand_in(const Tensor& x) {
  Tensor view = record(Primitive::kReshape, {x}, pack(attr::None{}, x.shape()));
  view.node().weak = x.is_weak();
  return view;
}

Tensors pull_back_privately(TensorSpan outputs, TensorSpan upstreams, TensorSpan wrt) {
  Tensors reached;
  Tensors cotangents;
  for (size_t index = 0; index < outputs.size(); ++index) {
    if (!upstreams[index]) continue;
    reached.push_back(outputs[index]);
    cotangents.push_back(upstreams[index]);
  }
  return Tape(reached, wrt, Tape::Over::kPrivateGraph).pull_back(cotangents);
}

void check_loss(const Tensor& loss) {
  if (!is_float(loss.dtype())) {
    fail(Code::kTypeMismatch, "the loss must be a real float, but it is ", loss);
  }
  if (std::ranges::any_of(loss.shape(), [](int64_t dim) { return dim != 1; })) {
    fail(Code::kShapeMismatch, "the loss must have one element, but it is ", loss);
  }
}

Tensor seed_for(const Tensor& loss) {
  check_loss(loss);
  return ops::full(loss.shape(), literal(1), loss.dtype());
}

}  // namespace tenon

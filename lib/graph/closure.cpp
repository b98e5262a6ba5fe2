#include "graph/closure.h"

#include <algorithm>
#include <map>

#include "graph/walk.h"

namespace tenon {
namespace {

// These mean something to the graph around a function, which cannot see into it.
bool belongs_outside(const Node& node) {
  return node.primitive == Primitive::kWatch || node.primitive == Primitive::kDetach ||
         node.primitive == Primitive::kBindSize || node.primitive == Primitive::kScalar ||
         node.primitive == Primitive::kPlaceholder;
}

class Converter {
 public:
  Converter(uint64_t since, TensorSpan parameters, Invariants invariants)
      : since_(since), invariants_(invariants), parameters_(parameters) {
    for (const Tensor& x : parameters) {
      if (own_.find(&x.node()) == NodeIndex::kAbsent) own_.insert(&x.node(), 0);
    }
  }

  Closure convert(std::span<const Tensors> results) && {
    std::vector<Tensors> copies;
    for (const Tensors& list : results) {
      Tensors& copy = copies.emplace_back();
      for (const Tensor& result : list) {
        closure_.draws_from_capture |= survey(result.node()).holds_fixed_draw;
        copy.push_back(copy_of(result));
      }
    }
    for (const Tensors& copy : copies) {
      closure_.functions.push_back(Function::trace(parameters_, copy));
    }
    return std::move(closure_);
  }

 private:
  struct Facts {
    bool depends = false;  // On a parameter.
    bool is_inside = false;
    bool holds_fixed_draw = false;
  };

  bool is_recent(const Node& node) const {
    return node.epoch >= since_ && !node.is_computed() && !node.has_given_up_value();
  }

  Facts survey(Node& root) {
    auto visit = [&](Node& node, std::span<const int32_t> inputs) {
      Facts facts{.depends = own_.find(&node) != NodeIndex::kAbsent};
      bool has_own_key = false;
      for (size_t i = 0; i < inputs.size(); ++i) {
        const Facts& input = facts_[inputs[i]];
        facts.depends |= input.depends;
        facts.holds_fixed_draw |= input.holds_fixed_draw;
        has_own_key |= node.inputs[i].dtype() == DType::kU64 &&
                       (input.depends || node.inputs[i].node().lineage.detached);
      }
      // A draw that only goes into another key is not repeated.
      if (node.primitive == Primitive::kRandomBits || node.primitive == Primitive::kDetach) {
        facts.holds_fixed_draw = false;
      }
      facts.holds_fixed_draw |= is_recent(node) && node.draws() && !has_own_key;
      facts.is_inside = facts.depends || stays_inside(node);
      if (is_recent(node)) refuse_if_unfit(node, facts);
      facts_.push_back(facts);
    };
    int32_t number = survey_.from(
        root, [&](Node& node) { return is_recent(node); }, visit);
    return facts_[number];
  }

  bool stays_inside(const Node& node) const {
    if (!is_recent(node) || belongs_outside(node)) return false;
    return invariants_ == Invariants::kStayInside || is_view(node.primitive) ||
           is_leaf(node.primitive) || is_identity(node.primitive);
  }

  static void refuse_if_unfit(const Node& node, const Facts& facts) {
    if (node.is_ordered()) {
      fail(Code::kUnsupported,
           "a function may not hold an ordered custom op, such as a collective");
    }
    if (facts.depends && node.primitive == Primitive::kBindSize) {
      fail(Code::kUnsupported,
           "a function may not hold a size from data, as dynamic_truncate takes");
    }
  }

  bool is_inside(const Node& node) const { return facts_[survey_.number(node)].is_inside; }

  // The same value, recorded again over the parameters alone.
  Tensor copy_of(const Tensor& root) {
    auto visit = [&](Node& node, std::span<const int32_t>) {
      Tensors inputs;
      if (own_.find(&node) != NodeIndex::kAbsent) return copies_.push_back({node.output()});
      if (!is_inside(node)) return copies_.push_back({});
      for (const Tensor& input : node.inputs) inputs.push_back(known_copy(input));
      copies_.push_back(record_again(node, std::move(inputs)));
    };
    copying_.from(
        root.node(), [&](Node& node) { return is_inside(node); }, visit);
    return known_copy(root);
  }

  Tensor known_copy(const Tensor& x) {
    if (is_inside(x.node())) return copies_[copying_.number(x.node())][x.index()];
    auto [known, is_new] = captured_.try_emplace({&x.node(), x.index()}, parameters_.size());
    if (is_new) {
      closure_.captures.push_back(x);
      parameters_.push_back(parameter(x.type(), x.is_weak()));
    }
    return parameters_[known->second];
  }

  const uint64_t since_;
  const Invariants invariants_;
  Tensors parameters_;  // The caller's, and then one for each capture.
  NodeIndex own_;
  Walk survey_;
  std::vector<Facts> facts_;
  Walk copying_;
  std::vector<Tensors> copies_;
  std::map<std::pair<const Node*, uint32_t>, size_t> captured_;
  Closure closure_;
};

}  // namespace

Closure close_over(uint64_t since, TensorSpan parameters, std::span<const Tensors> results,
                   Invariants invariants) {
  return Converter(since, parameters, invariants).convert(results);
}

}  // namespace tenon

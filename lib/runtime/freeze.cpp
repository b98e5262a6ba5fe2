#include "runtime/freeze.h"

#include <algorithm>

#include "graph/walk.h"
#include "runtime/evaluate.h"

namespace tenon {
namespace {

// Views and converted scalars cost a run nothing, and a buffer for one could be large.
bool is_worth_folding(const Node& node) {
  if (node.lineage.varies() || node.is_computed() || is_leaf(node.primitive) ||
      is_view(node.primitive) || stays_pending(node.primitive)) {
    return false;
  }
  return node.primitive != Primitive::kElementwise || node.opcode != Opcode::kCast ||
         !is_leaf(node.inputs[0].node().primitive) || node.inputs[0].node().is_computed();
}

// The ordered ops that wait for a program, and whose placeholders are all among `inputs`. Whether
// anything reads such an op may differ between processes that must all run it.
Tensors ordered_over(Device& device, TensorSpan inputs) {
  enum Needs : uint8_t { kInput = 1, kOtherPlaceholder = 2 };
  std::vector<uint8_t> needs;
  auto visit = [&](Node& node, std::span<const int32_t> operands) {
    uint8_t own = 0;
    if (node.primitive == Primitive::kPlaceholder) {
      own = std::ranges::any_of(inputs, [&](const Tensor& x) { return &x.node() == &node; })
                ? kInput
                : kOtherPlaceholder;
    }
    for (int32_t operand : operands) own |= needs[operand];
    needs.push_back(own);
  };
  auto descend = [](Node& node) { return node.lineage.unbound; };
  Tensors candidates = device.ordered.unbound();
  Tensors taken;
  Walk walk;  // It takes no lock, since an unbound node is never computed and so keeps its inputs.
  for (const Tensor& op : candidates) {
    if (needs[walk.from(op.node(), descend, visit)] == kInput) taken.push_back(op);
  }
  return taken;
}

// Finds the draws whose key is constant and not detached, and what is computed from them. A draw
// that the user has computed is data, and so is one that only goes into another key.
class FixedDraws {
 public:
  bool reach(Node& root) {
    if (!root.lineage.drawn) return false;
    auto descend = [](Node& node) { return node.lineage.varies() || !node.is_computed(); };
    auto visit = [&](Node& node, std::span<const int32_t> inputs) {
      bool varies = node.primitive == Primitive::kPlaceholder || node.lineage.from_variable ||
                    std::ranges::any_of(inputs, [&](int32_t input) { return varies_[input]; });
      varies_.push_back(varies);
      bool holds = node.holds_draw;
      if (node.primitive == Primitive::kRandomBits) {
        holds |= !node.is_computed() && !varies && !node.lineage.detached;
      } else if (node.primitive != Primitive::kDetach) {
        holds |= std::ranges::any_of(inputs, [&](int32_t input) { return holds_[input]; });
      }
      if (has_bodies(node.primitive) && node.draws() && !inputs.empty()) {
        bool has_own_key = false;
        for (size_t i = 0; i < inputs.size(); ++i) {
          has_own_key |= node.inputs[i].dtype() == DType::kU64 &&
                         (varies_[inputs[i]] || node.inputs[i].node().lineage.detached);
        }
        holds |= !has_own_key;
      }
      holds_.push_back(holds);
    };
    int32_t number = walk_.from(root, descend, visit);
    return holds_[number];
  }

 private:
  Walk walk_;
  std::vector<bool> varies_;  // With the data. A symbolic size does not change a key.
  std::vector<bool> holds_;
};

// What a program must take care of before its function is traced.
struct Survey {
  explicit Survey(TensorSpan roots) {
    auto descend = [](Node& node) {
      return node.lineage.varies() || (!node.is_computed() && !is_worth_folding(node));
    };
    FixedDraws draws;
    auto visit = [&](Node& node, std::span<const int32_t>) {
      if (node.is_ordered()) ordered.push_back(node.output());
      if (node.primitive == Primitive::kBindSize) sizes_from_data.push_back(node.output());
      if (!is_worth_folding(node)) return;
      constants.push_back(node.output());
      if (draws.reach(node)) fixed_draws.push_back(node.output());
    };
    Walk walk;
    for (const Tensor& root : roots) {
      walk.from(root.node(), descend, visit);
      repeats_a_draw |= draws.reach(root.node());
    }
    std::ranges::sort(ordered, {}, [](const Tensor& op) { return op.node().scalar.bits(); });
  }

  Tensors ordered;  // In recording order.
  Tensors sizes_from_data;
  Tensors constants;    // To compute once.
  Tensors fixed_draws;  // Among those.
  bool repeats_a_draw = false;
};

}  // namespace

Frozen freeze(const Work& work, TensorSpan inputs, TensorSpan results, bool has_updates,
              OrderedQueue::Claim& claim) {
  Tensors roots = results;
  roots.append(ordered_over(work, inputs));
  std::unique_lock guard(work.device.graph_lock);
  Survey survey(roots);
  guard.unlock();
  if (has_updates && survey.repeats_a_draw) {
    fail(Code::kInvalidArgument,
         "the program has updates, and a random draw, such as dropout's, whose key is constant, so "
         "every run would draw the same numbers; take the key from a variable with random_next, "
         "or detach the key if that is meant");
  }
  claim.take(survey.ordered);
  // A constant may be the detached result of an ordered op, which must not overtake earlier ones.
  auto may_call_back = [](const Tensor& x) { return x.node().unlimited.load(); };
  if (std::ranges::any_of(survey.constants, may_call_back)) run_ordered(work.device);
  evaluate_only(work, survey.constants);

  guard.lock();
  for (const Tensor& draw : survey.fixed_draws) draw.node().holds_draw = true;
  return {Function::trace(inputs, results, survey.ordered), std::move(survey.sizes_from_data)};
}

}  // namespace tenon

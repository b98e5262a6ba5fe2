#include "runtime/edits.h"

#include "compile/key.h"
#include "graph/history.h"
#include "runtime/evaluate.h"
#include "runtime/plan_cache.h"

namespace tenon {
namespace {

// The read of `variable` that a pending edit starts from, or null. With `is_sole`, nothing else may
// lead to it. Needs the graph lock.
Node* edited_read(Node& edit, const Variable& variable, bool is_sole) {
  if (edit.is_computed() || is_tracked(edit)) return nullptr;
  for (Node* node = &edit.inputs[0].node();; node = &node->inputs[0].node()) {
    if (is_sole && node->references.count() != 1) return nullptr;
    if (node->primitive == Primitive::kRead) return node->variable == &variable ? node : nullptr;
    if (node->primitive != Primitive::kStopGradient || node->is_computed()) return nullptr;
  }
}

struct StillVisible {};

}  // namespace

// From the launch until the nodes have their buffers, it holds the graph lock, so that no other
// thread can compute them from a variable that is half written.
class Edits::Overwriting final : public Frame::LateInputs {
 public:
  Overwriting(Edits& edits, Transaction& transaction)
      : edits_(edits),
        transaction_(transaction),
        guard_(edits.device_.graph_lock, std::defer_lock) {
    withdrawn_.reserve(edits.edits_.size());
  }

  void bind(const Work& work, const Plan& plan, Frame& frame, Turn& turn) override {
    transaction_.read(work, edits_.reads_, plan, frame, &turn, /*but_for_reads=*/true);
    if (frame.donated_count() != edits_.reads_.size()) throw StillVisible();
  }

  void confirm(Frame& frame) override {
    // The variable's, the read's, and the frame's as an input and as an output.
    constexpr uint32_t kOwnReferences = 4;
    guard_.lock();
    for (size_t i = 0; i < edits_.edits_.size(); ++i) {
      const auto& [variable, input] = edits_.reads_[i];
      Node* read = edited_read(edits_.values_[edits_.edits_[i].position].node(), *variable, true);
      if (read == nullptr || !variable->withdraw(*read)) throw StillVisible();
      withdrawn_.push_back(read);
      if (frame.input(input)->references.count() != kOwnReferences) throw StillVisible();
    }
  }

  void unbind(Frame& frame) noexcept override {
    for (Node* read : withdrawn_) read->variable->reinstate(*read);
    withdrawn_.clear();
    if (guard_.owns_lock()) guard_.unlock();
    transaction_.unread(edits_.reads_, frame);
  }

  void give_buffers(const Plan& plan, const Frame& frame) noexcept {
    for (size_t i = 0; i < edits_.edits_.size(); ++i) {
      Node& node = edits_.values_[edits_.edits_[i].position].node();
      node.buffers.push_back(frame.result(plan, i));
      node.computed.store(true, std::memory_order_release);
      node.inputs.clear();
    }
    guard_.unlock();
  }

 private:
  Edits& edits_;
  Transaction& transaction_;
  std::unique_lock<std::mutex> guard_;
  std::vector<Node*> withdrawn_;
};

Edits::Edits(Device& device, std::span<const Ref<Variable>> variables, TensorSpan values)
    : device_(device), variables_(variables), values_(values) {
  for (size_t i = 0; i < values.size(); ++i) {
    Node& node = values[i].node();
    if (!has_traits(node.primitive, trait::kEditsInput) || !variables[i]->is_large()) continue;
    // A GPU learns of a bad index only after the node would have been given its buffer.
    if (node.lineage.unbound || !device.backend().place().is_host()) continue;
    std::lock_guard guard(device.graph_lock);
    if (edited_read(node, *variables[i], false) == nullptr) continue;
    edits_.push_back({i, TensorSpan(node.inputs).subspan(1)});
  }
}

Tensors Edits::prerequisites() const {
  Tensors tensors;
  auto edit = edits_.begin();
  for (size_t i = 0; i < values_.size(); ++i) {
    if (edit != edits_.end() && edit->position == i) {
      tensors.append((edit++)->operands);
    } else {
      tensors.push_back(values_[i]);
    }
  }
  return tensors;
}

bool Edits::commit(const Work& work, Transaction& transaction) {
  KeyWriter key;
  key.begin(device_.plan_settings());
  Frame frame;
  Tensors nodes;
  for (const auto& [position, operands] : edits_) {
    const Node& edit = values_[position].node();
    auto first = static_cast<int32_t>(nodes.size());
    reads_.push_back({variables_[position], static_cast<uint32_t>(frame.input_count())});
    Tensors inputs = {placeholder(edit.type)};
    frame.add_input({});
    for (const Tensor& operand : operands) {
      Ref<Buffer> buffer =
          operand.node().is_computed() ? operand.buffer() : buffer_of(work, operand);
      inputs.push_back(constant(operand.type(), buffer));
      frame.add_input(std::move(buffer));
    }
    for (const Tensor& input : inputs) key.add_node(input.node(), {}, true);
    nodes.append(inputs);
    nodes.push_back(record(edit.primitive, inputs, edit.attributes));
    key.add_node(nodes.back().node(), std::array{first, first + 1, first + 2}, false);
  }
  constexpr int32_t kNodesPerEdit = 4;
  for (int32_t i = 0; i < std::ssize(reads_); ++i) {
    key.add_result(value_word(kNodesPerEdit * (i + 1) - 1, 0),
                   static_cast<int32_t>(reads_[i].input));
  }
  std::shared_ptr<const Plan> plan = device_.plans().get(key.words());
  frame.set_scalars(*plan, {});

  Overwriting overwriting(*this, transaction);
  try {
    frame.run(work, *plan, &overwriting);
  } catch (const StillVisible&) {
    return false;
  }
  overwriting.give_buffers(*plan, frame);
  transaction.commit(work, [&](size_t i) { return values_[i].buffer(); });
  return true;
}

}  // namespace tenon

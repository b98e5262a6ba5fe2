// One evaluation outside a program: the pending subgraph's key, the buffers and scalars that it
// reads, and the nodes that get buffers from it.
#pragma once

#include <memory>
#include <vector>

#include "compile/key.h"
#include "graph/walk.h"
#include "runtime/device.h"
#include "runtime/draft.h"
#include "runtime/frame.h"
#include "runtime/plan_cache.h"
#include "runtime/transaction.h"

namespace tenon {

struct Evaluation {
  enum class Purpose : uint8_t {
    kValues,
    kBackward,  // Also writes the history beneath computed nodes, for the compiler to
                // differentiate.
    kStep,     // A loss, then values that nobody can differentiate, whose history needs no buffers.
    kOverdue,  // kValues, and the state of a long chain gets buffers too.
    kEarly,    // kOverdue, and those computed from variables keep their recipes.
    kPeek,     // Leaves the graph exactly as it is.
  };

  // A read of a trainable variable beneath the roots.
  struct TrainableRead {
    Tensor read;
    int32_t number;
  };

  // Which costly nodes a step gives buffers to, for whatever reads them afterwards.
  struct History {
    bool beneath_roots = false;
    int64_t small_bytes = 0;  // Of small ones anywhere, in all.
  };

  // Writes the key as far as its results: those of each node that will get buffers. For kPeek they
  // are just the roots. Takes the graph lock.
  void capture(Device& device, TensorSpan roots, Purpose purpose);
  // The same for `roots`, and then a result for each of a current draft's updates, whose nodes get
  // no buffers. Returns the inputs that those replace.
  std::vector<Transaction::Read> capture_step(Device& device, TensorSpan roots, History history,
                                              const Draft& draft);
  // Finds the plan for the key as it now stands.
  void plan_with(Device& device, PlanCache::Heat heat = PlanCache::Heat::kHot);
  // Gives the nodes their buffers, after `frame` has run. Takes the graph lock.
  void commit(Device& device) noexcept;

  bool reset() noexcept;

  KeyWriter key;
  Frame frame;
  std::shared_ptr<const Plan> plan;
  size_t result_count = 0;
  bool has_custom_history = false;  // For kBackward.
  std::vector<int32_t> root_numbers;
  std::vector<TrainableRead> trainable_reads;  // For kBackward.

 private:
  struct Entry {
    Node* node;
    int32_t last_reader;
    bool pending;
    bool keep;
    int32_t first_input;  // Of the plan, if the node is computed.
  };

  struct Kept {
    Ref<Node> node;
    bool keeps_inputs;
  };

  void visit(Node& node, std::span<const int32_t> inputs);
  void keep_checkpoints();
  void keep_state();
  void ask_for_kept(Device& device);

  Purpose purpose_ = Purpose::kValues;
  bool keeps_for_history_ = true;
  bool is_in_place_ = false;
  int64_t small_bytes_ = 0;  // As in History, and what is left of them.
  int64_t small_bytes_left_ = 0;
  Walk walk_;
  std::vector<Entry> entries_;  // By the walk's numbers.
  std::vector<Scalar> scalars_;
  std::vector<Kept> kept_;
  int64_t times_third_ = 0;  // How many nodes are being computed for the third time or more.
};

}  // namespace tenon

// One evaluation outside a program: the pending subgraph's key, the buffers and scalars that it
// reads, and the nodes that get buffers from it.
#pragma once

#include <memory>
#include <vector>

#include "compile/key.h"
#include "graph/walk.h"
#include "runtime/device.h"
#include "runtime/frame.h"
#include "runtime/plan_cache.h"

namespace tenon {

struct Evaluation {
  enum class Purpose : uint8_t {
    kValues,
    kBackward,  // Also writes the history beneath computed nodes, for the compiler to
                // differentiate.
    kStep,   // A loss, then values that nobody can differentiate, whose history needs no buffers.
    kEarly,  // kValues, and those computed from variables keep their recipes.
    kPeek,   // Leaves the graph exactly as it is.
  };

  // A read of a trainable variable beneath the roots.
  struct TrainableRead {
    Tensor read;
    int32_t number;
  };

  // Writes the key as far as its results: those of each node that will get buffers. For kPeek they
  // are just the roots. Takes the graph lock.
  void capture(Device& device, TensorSpan roots, Purpose purpose);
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
  };

  struct Kept {
    Ref<Node> node;
    bool keeps_inputs;
  };

  void visit(Node& node, std::span<const int32_t> inputs);
  void keep_checkpoints();
  void ask_for_kept(Device& device);

  Purpose purpose_ = Purpose::kValues;
  bool keeps_for_history_ = true;
  Walk walk_;
  std::vector<Entry> entries_;  // By the walk's numbers.
  std::vector<Scalar> scalars_;
  std::vector<Kept> kept_;
  int64_t times_third_ = 0;  // How many nodes are being computed for the third time or more.
};

}  // namespace tenon

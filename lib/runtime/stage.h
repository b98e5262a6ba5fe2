// A frozen graph, ready to run: it binds sizes, finds the plan for them, and launches it.
#pragma once

#include "base/stock.h"
#include "runtime/freeze.h"

namespace tenon {

struct SymbolSize {
  int64_t symbol;
  int64_t size;
};

class Stage {
 public:
  // The sizes that came from data, which the inputs' shapes do not give.
  using Given = std::span<const SymbolSize>;

  explicit Stage(FrozenGraph graph);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  const FrozenGraph& graph() const { return graph_; }

  // These need as many inputs and outputs as the graph has. `plan` returns the plan's key.
  std::vector<int64_t> plan(Device& device, TensorSpan inputs, Given given);
  // Takes a turn of its own, unless it is one of several stages that share `transaction`.
  void run(const Work& work, TensorSpan inputs, Given given, std::span<Tensor> outputs,
           Transaction* transaction = nullptr);

 private:
  struct Runner;

  void prepare(Device& device, Runner& runner, TensorSpan inputs, Given given) const;
  bool is_planned(const Runner& runner, TensorSpan inputs, Given given) const;
  dims::Sizes bind_sizes(Runner& runner, TensorSpan inputs, Given given) const;
  void bind_inputs(const Work& work, Frame& frame, TensorSpan inputs) const;

  const FrozenGraph graph_;
  Stock<Runner> runners_;
};

}  // namespace tenon

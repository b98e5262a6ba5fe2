// A program: a graph frozen between placeholders and outputs, with optional updates.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/device.h"
#include "runtime/updates.h"

namespace tenon {

class Stage;
class Transaction;
struct SymbolSize;

class Program {
 public:
  Program(const Work& work, TensorSpan inputs, TensorSpan outputs, std::span<const Update> updates);
  // The same program, with each of `from` replaced by its counterpart in `to`.
  Program(const Program& model, std::span<const Ref<Variable>> from,
          std::span<const Ref<Variable>> to);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  size_t input_count() const;
  size_t output_count() const;

  // Threads may run one program at the same time. Throws if either count is wrong.
  void run(const Work& work, TensorSpan inputs, std::span<Tensor> outputs) const;
  // For a run that failed before it came to `run`, and that other processes may be waiting for.
  void forfeit_run(Device& device, const Error& cause) const noexcept;
  // The key of the plan that a run with these inputs would use.
  std::vector<int64_t> key(const Work& work, TensorSpan inputs) const;

 private:
  // A symbol, and the part of the graph that computes its size.
  struct SizeStage {
    int64_t symbol;
    std::unique_ptr<Stage> stage;
  };

  void run_stages(const Work& work, TensorSpan inputs, std::span<Tensor> outputs) const;
  SmallVector<SymbolSize, 2> compute_sizes(const Work& work, TensorSpan inputs,
                                           Transaction& transaction) const;

  std::vector<SizeStage> size_stages_;
  std::unique_ptr<Stage> main_;
};

}  // namespace tenon

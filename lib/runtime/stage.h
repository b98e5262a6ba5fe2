// A function, ready to run: it binds sizes, finds the plan for them, and launches it.
#pragma once

#include "base/stock.h"
#include "graph/function.h"
#include "runtime/outlines.h"
#include "runtime/transaction.h"

namespace tenon {

struct SymbolSize {
  int64_t symbol;
  int64_t size;
};

class Stage {
 public:
  // The sizes that came from data, which the inputs' shapes do not give.
  using Given = std::span<const SymbolSize>;

  // The function's last results are the new values of `written`, and the rest are the outputs.
  explicit Stage(Function function, std::vector<Ref<Variable>> written = {});
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  const Function& function() const { return function_; }
  std::span<const Transaction::Read> reads() const { return reads_; }
  std::span<const Ref<Variable>> written() const { return written_; }
  size_t output_count() const { return function_.result_types().size() - written_.size(); }
  // That of the plan that it last looked up, if any.
  std::optional<Load> last_load() const;

  // These need as many inputs and outputs as it has. `plan` returns the plan's key.
  std::vector<int64_t> plan(Device& device, TensorSpan inputs, Given given);
  // Opens a transaction of its own, unless it is one of several stages that share `transaction`.
  void run(const Work& work, TensorSpan inputs, Given given, std::span<Tensor> outputs,
           Transaction* transaction = nullptr);

 private:
  struct Runner;

  void prepare(Device& device, Runner& runner, TensorSpan inputs, Given given) const;
  bool is_planned(const Runner& runner, TensorSpan inputs, Given given) const;
  dims::Sizes bind_sizes(Runner& runner, TensorSpan inputs, Given given) const;
  void bind_inputs(const Work& work, Frame& frame, TensorSpan inputs) const;

  const Function function_;
  const std::vector<Ref<Variable>> written_;
  // The function's sources, as its plans take them.
  std::vector<Scalar> scalars_;
  std::vector<Transaction::Read> reads_;
  std::vector<int32_t> replaced_;  // The plan's input that holds each written variable, or -1.
  Stock<Runner> runners_;
  mutable Outlines outlines_;
  mutable SpinLock load_lock_;
  mutable std::optional<Load> last_load_;
};

}  // namespace tenon

// A program: a graph frozen between placeholders and outputs, with optional updates.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "runtime/device.h"
#include "runtime/runnable.h"
#include "runtime/updates.h"

namespace tenon {

class Stage;
class Transaction;
struct Load;
struct SymbolSize;

class Program final : public Runnable {
 public:
  Program(const Work& work, TensorSpan inputs, TensorSpan outputs, std::span<const Update> updates);
  Program(const Program& model, std::span<const Ref<Variable>> from,
          std::span<const Ref<Variable>> to);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() override;

  void run(const Work& work, TensorSpan inputs, std::span<Tensor> outputs) const override;
  void forfeit_run(Device& device, const Error& cause) const noexcept override;
  std::vector<int64_t> key(const Work& work, TensorSpan inputs) const override;
  std::shared_ptr<Runnable> rebind(std::span<const Ref<Variable>> from,
                                   std::span<const Ref<Variable>> to) override {
    return std::make_shared<Program>(*this, from, to);
  }

  // The whole of its graph, with its updates.
  const Stage& main_stage() const { return *main_; }

 private:
  // A symbol, and the part of the graph that computes its size.
  struct SizeStage {
    int64_t symbol;
    std::unique_ptr<Stage> stage;
  };

  std::optional<Load> load_of_all_stages(const Work& work) const;
  void run_stages(const Work& work, TensorSpan inputs, std::span<Tensor> outputs) const;
  SmallVector<SymbolSize, 2> compute_sizes(const Work& work, TensorSpan inputs,
                                           Transaction& transaction) const;

  std::vector<SizeStage> size_stages_;
  std::unique_ptr<Stage> main_;
};

}  // namespace tenon

// What the back end keeps for a plan as a whole.
#pragma once

#include <memory>
#include <vector>

#include "backend/cuda/runtime/replay.h"

namespace tenon::cuda {

class LinkedPlan final : public Kernel {
 public:
  explicit LinkedPlan(std::shared_ptr<const Context> context) : context(std::move(context)) {}
  static LinkedPlan& of(const Plan& plan) { return static_cast<LinkedPlan&>(*plan.linked); }

  // As in Backend, which builds the steps in order and then the undos. Both may stop outputs from
  // overwriting variables, where a failure could not leave the old value.
  std::unique_ptr<Kernel> build(const Group& group, Libraries& libraries, Plan& plan);
  void link(Modules& modules, Failure* record, Plan& plan);

  const std::shared_ptr<const Context> context;  // First, so that it outlives the driver's objects.
  std::vector<DeviceFunction> functions;
  // The steps, and then the undos that a failure on the device may need.
  std::vector<Task> tasks;
  // For each of the plan's undos. Its guard lets it store if a later step has failed on the device,
  // and is null if it overwrites no variable.
  std::vector<Task> undos;
  // By output: whether it holds only a variable's new value, so that a failure puts the old there.
  std::vector<bool> falls_back;
  size_t first_final_store = SIZE_MAX;  // The first step that may overwrite with no undo.
  bool checks_indices = false;
  bool updates_variables = false;
  bool calls_back = false;
  bool passes_input_on = false;  // As a result, perhaps to a variable.
  Function restore_variables{};
  Function end_run{};

  // Runs change these, under the queue's lock.
  Block scalar_table;
  std::vector<uint64_t> scalars_sent;  // What that holds, or nothing.
  Replay replay;

 private:
  // What linking needs of a group.
  struct Built {
    Task task;
    SmallVector<uint32_t, 2> outputs;
    bool checks_indices;
  };

  void choose_outputs(Plan& plan);
  void add_tasks(Failure* record, const Plan& plan);

  std::vector<FunctionSource> wanted_;  // Like the next, only until the plan is linked.
  std::vector<Built> built_;
};

}  // namespace tenon::cuda

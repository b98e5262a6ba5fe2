#include "backend/cuda/runtime/linked_plan.h"

#include <algorithm>
#include "backend/cuda/kernels.h"

namespace tenon::cuda {
namespace {

constexpr const char* kEndRunSource = "#include \"end_run.cu\"\n";

SmallVector<uint32_t, 6> slots_written(const Group& group) {
  SmallVector<uint32_t, 6> slots;
  for (const Store& store : group.loop.stores) slots.push_back(store.slot);
  for (const Reduction& reduction : group.loop.reductions) slots.push_back(reduction.slot);
  if (group.has_loop()) return slots;
  for (const Operand& result : group.results) slots.push_back(result.slot);
  return slots;
}

SmallVector<uint32_t, 6> slots_touched(const Group& group) {
  SmallVector<uint32_t, 6> slots = slots_written(group);
  for (const Operand& input : group.inputs) slots.push_back(input.slot);
  for (const Instruction& instruction : group.loop.code) {
    if (instruction.opcode != Opcode::kLoad) continue;
    slots.push_back(group.loop.loads[instruction.operands[0]].slot);
  }
  return slots;
}

}  // namespace

std::unique_ptr<Kernel> LinkedPlan::build(const Group& group, Libraries& libraries, Plan& plan) {
  Builder builder(context->gpu.properties, libraries, wanted_);
  std::unique_ptr<CudaKernel> kernel = kernel_for(group.primitive).build.value()(group, builder);
  calls_back |= kernel->is_on_host;
  plan.workspace_bytes = std::max(plan.workspace_bytes, kernel->workspace_bytes);

  Built built{{kernel.get(), {}, slots_touched(group)},
              {},
              can_fail(group.primitive) && !kernel->is_on_host};
  for (uint32_t slot : slots_written(group)) {
    if (slot < plan.first_output_slot()) continue;
    built.outputs.push_back(slot - plan.first_output_slot());
    if (!kernel->checks_guard) plan.outputs[built.outputs.back()].overwrites = -1;
  }
  checks_indices |= built.checks_indices;
  built_.push_back(std::move(built));
  return kernel;
}

// An output that is also another result must be poisoned by a failure, and so cannot be the buffer
// that a variable keeps. A step on the host lets other runs onto the queue, and may fail there.
void LinkedPlan::choose_outputs(Plan& plan) {
  std::vector<int> uses(plan.outputs.size());
  for (uint32_t slot : plan.results) {
    if (slot >= plan.first_output_slot()) {
      ++uses[slot - plan.first_output_slot()];
    } else {
      passes_input_on = true;
    }
  }
  for (size_t i = 0; i < plan.outputs.size(); ++i) {
    Plan::Output& output = plan.outputs[i];
    falls_back.push_back(output.replaces >= 0 && uses[i] == 1);
    updates_variables |= output.replaces >= 0;
    if (!falls_back.back() || calls_back) output.overwrites = -1;
  }
}

void LinkedPlan::add_tasks(Failure* record, const Plan& plan) {
  auto overwrites = [&](uint32_t output) { return plan.outputs[output].overwrites >= 0; };
  auto number = [](size_t step) { return static_cast<unsigned>(step + 1); };
  size_t last_check = 0;
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    Built& built = built_[step];
    if (built.checks_indices) last_check = step;
    bool stores = std::ranges::any_of(built.outputs, overwrites);
    if (built.checks_indices || stores) built.task.guard = {record, 0, 0, number(step)};
    if (stores && std::ranges::find(plan.undos, step, &Undo::step) == plan.undos.end()) {
      first_final_store = std::min(first_final_store, step);
    }
    tasks.push_back(std::move(built.task));
  }
  for (size_t i = 0; i < plan.undos.size(); ++i) {
    size_t step = plan.undos[i].step;
    Built& built = built_[plan.steps.size() + i];
    Task& undo = undos.emplace_back(std::move(built.task));
    if (std::ranges::none_of(built.outputs, overwrites)) continue;
    // Its indices are the step's, so it finds nothing that has not been reported.
    undo.guard = {record, number(step) + 1, Failure::kEarlierRun - 1,
                  number(plan.steps.size() + i)};
    if (step < last_check) tasks.push_back(undo);
  }
}

void LinkedPlan::link(Modules& modules, Failure* record, Plan& plan) {
  choose_outputs(plan);
  add_tasks(record, plan);
  if (checks_indices || updates_variables) {
    restore_variables = static_cast<Function>(wanted_.size());
    wanted_.push_back({kEndRunSource, "restore_variables"});
    end_run = static_cast<Function>(wanted_.size());
    wanted_.push_back({kEndRunSource, "end_run"});
  }
  functions = modules.link(wanted_);
  if (!plan.scalar_table.empty()) {
    scalar_table = context->new_block(plan.scalar_table.size() * Plan::kScalarBytes);
    scalars_sent.reserve(plan.scalar_table.size());
  }
  wanted_ = std::vector<FunctionSource>();
  built_ = std::vector<Built>();
  // The driver does not tell what graphs keep.
  retained_bytes += heap_bytes_of(functions, tasks, undos) + 2 * heap_bytes(scalars_sent);
}

}  // namespace tenon::cuda

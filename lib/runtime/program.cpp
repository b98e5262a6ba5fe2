#include "runtime/program.h"

#include <algorithm>
#include <unordered_map>

#include "runtime/data_sizes.h"
#include "runtime/evaluate.h"
#include "runtime/freeze.h"
#include "runtime/stage.h"
#include "runtime/vote.h"

namespace tenon {
namespace {

using Substitutions = std::unordered_map<const Variable*, Ref<Variable>>;

std::unique_ptr<Stage> substitute(const Stage& stage, const Substitutions& substitutions) {
  auto replace = [&](Ref<Variable>& variable) {
    auto found = substitutions.find(variable.get());
    if (found != substitutions.end()) variable = found->second;
  };
  std::vector<Ref<Variable>> written(stage.written().begin(), stage.written().end());
  std::ranges::for_each(written, replace);
  return std::make_unique<Stage>(stage.function().rebind(replace), std::move(written));
}

std::unordered_set<const Variable*> variables_of(const Stage& stage) {
  std::unordered_set<const Variable*> variables;
  for (const Transaction::Read& read : stage.reads()) variables.insert(read.variable.get());
  for (const Ref<Variable>& variable : stage.written()) variables.insert(variable.get());
  return variables;
}

std::vector<Port> ports_of(TensorSpan tensors) {
  std::vector<Port> ports;
  for (const Tensor& x : tensors) ports.push_back({"", x.dtype(), x.shape()});
  return ports;
}

// The joint ops that were recorded outside the program come first.
void start_joint_run(Device& device) {
  run_ordered(device, Occasion::kRun);
  device.voters.tell_errors();
  device.voters.settle(Occasion::kStart);
}

}  // namespace

Program::Program(const Work& work, TensorSpan inputs, TensorSpan outputs,
                 std::span<const Update> updates) {
  signature_ = {ports_of(inputs), ports_of(outputs)};
  OrderedQueue::Claim claim(work.device.ordered);
  Tensors results = outputs;
  std::vector<Ref<Variable>> written;
  for (const auto& [variable, value] : updates) {
    written.push_back(variable);
    results.push_back(value);
  }
  auto [function, sizes_from_data] = freeze(work, inputs, results, !updates.empty(), claim);
  for (const Tensor& binding : sizes_from_data) {
    int64_t symbol = binding.node().get<attr::DimValue>().dim;
    if (std::ranges::find(size_stages_, symbol, &SizeStage::symbol) != size_stages_.end()) continue;
    // An unbound node is never computed, so its inputs stay.
    Function size = freeze(work, inputs, {&binding.node().inputs[1], 1}, false, claim).function;
    if (size.has_ordered_ops()) {
      fail(Code::kUnsupported,
           "the size to truncate to depends on an ordered custom op, which would run twice: once "
           "for the size, and once with the rest");
    }
    size_stages_.push_back({symbol, std::make_unique<Stage>(std::move(size))});
  }
  main_ = std::make_unique<Stage>(std::move(function), std::move(written));
  bool symbolic = std::ranges::any_of(inputs, [](auto& x) { return is_symbolic(x.shape()); });
  if (!symbolic && size_stages_.empty()) main_->plan(work.device, inputs, {});
  claim.keep();
}

Program::Program(const Program& model, std::span<const Ref<Variable>> from,
                 std::span<const Ref<Variable>> to) {
  if (from.size() != to.size()) {
    fail(Code::kInvalidArgument, "there are ", from.size(), " variables to replace, but ",
         to.size(), " replacements");
  }
  signature_ = model.signature_;
  std::unordered_set<const Variable*> used = variables_of(*model.main_);
  Substitutions substitutions;
  for (size_t i = 0; i < from.size(); ++i) {
    if (!used.contains(from[i].get()) || !substitutions.emplace(from[i].get(), to[i]).second) {
      fail(Code::kInvalidArgument, "variables[", i,
           "] is repeated, or is not one of the program's");
    }
    if (from[i]->type() != to[i]->type()) {
      fail(
          from[i]->type().dtype == to[i]->type().dtype ? Code::kShapeMismatch : Code::kTypeMismatch,
          "variables[", i, "] is ", from[i]->type(), ", but its replacement is ", to[i]->type());
    }
  }
  main_ = substitute(*model.main_, substitutions);
  if (variables_of(*main_).size() != used.size()) {
    fail(Code::kInvalidArgument, "the replacements would make two of the program's variables one");
  }
  for (const auto& [symbol, stage] : model.size_stages_) {
    size_stages_.push_back({symbol, substitute(*stage, substitutions)});
  }
}

Program::~Program() = default;

SmallVector<SymbolSize, 2> Program::compute_sizes(const Work& work, TensorSpan inputs,
                                                  Transaction& transaction) const {
  SmallVector<SymbolSize, 2> sizes;
  for (const auto& [symbol, stage] : size_stages_) {
    Tensor size;
    stage->run(work, inputs, sizes, {&size, 1}, &transaction);
    sizes.push_back({symbol, read_size(work, size)});
  }
  return sizes;
}

void Program::run(const Work& work, TensorSpan inputs, std::span<Tensor> outputs) const {
  bool is_joint = main_->function().has_joint_ops();
  Occasion occasion = main_->written().empty() ? Occasion::kRead : storing(inputs);
  with_vote(work, is_joint ? Occasion::kRun : occasion, [&](const Work& voting) {
    if (is_joint) start_joint_run(work.device);
    run_stages(voting, inputs, outputs);
  });
}

void Program::forfeit_run(Device& device, const Error& cause) const noexcept try {
  if (!main_->function().has_joint_ops()) return;
  with_vote(device, Occasion::kRun, [&](const Work&) {
    start_joint_run(device);
    throw Error(cause);
  });
} catch (const std::exception&) {
  return;  // The caller has the cause to give.
}

// An edit of a large variable waits for the runs that hold it, so those must not queue between
// their stages. They take one turn for all, unless they may have to wait for somebody else.
std::optional<Load> Program::load_of_all_stages(const Work& work) const {
  auto is_large = [](const Transaction::Read& read) { return read.variable->is_large(); };
  bool calls_back = work.vote != nullptr || main_->function().contents().calls_back;
  if (calls_back || std::ranges::none_of(main_->reads(), is_large)) return std::nullopt;
  constexpr Load kGuess = {.nanoseconds = 1e7};
  Load load = main_->last_load().value_or(kGuess);
  load.has_runs_inside = true;
  return load;
}

void Program::run_stages(const Work& work, TensorSpan inputs, std::span<Tensor> outputs) const {
  check_count("outputs", outputs.size(), output_count());
  check_count("inputs", inputs.size(), input_count());
  if (size_stages_.empty()) return main_->run(work, inputs, {}, outputs);
  evaluate(work, inputs);  // Before the transaction, which others wait for.
  Transaction transaction(work, main_->written());
  std::optional<Turn> turn;
  if (std::optional<Load> load = load_of_all_stages(work)) {
    turn.emplace(work.device.backend().runs, *load, work.cancellation);
  }
  // The main stage's reads include those of the sizes.
  transaction.snapshot(work, main_->reads(), turn ? &*turn : nullptr);
  main_->run(work, inputs, compute_sizes(work, inputs, transaction), outputs, &transaction);
}

std::vector<int64_t> Program::key(const Work& work, TensorSpan inputs) const {
  check_count("inputs", inputs.size(), input_count());
  Transaction reading(work, {});
  reading.snapshot(work, main_->reads(), nullptr);
  return main_->plan(work.device, inputs, compute_sizes(work, inputs, reading));
}

}  // namespace tenon

#include "compile/compile.h"

#include "base/debug.h"
#include "base/float_mode.h"
#include "compile/outline.h"
#include "compile/passes.h"
#include "compile/scalarize.h"
#include "compile/steps.h"
#include "compile/verify.h"
#include "plan/control.h"
#include "plan/load.h"

namespace tenon {
namespace {

// A shorter plan takes little memory, and its launches are spared the finding of their locations.
constexpr size_t kFewestStepsToShare = 48;

// A body's outputs are scratch, which a failure need not put back.
enum class Whose : bool { kCaller, kBody };

Plan compile_for(Whose whose, KeyView key, Backend& backend, std::vector<Group>* groups);

// `replaces` is how many of the first results are the new values of the first inputs.
std::shared_ptr<const BodyPlan> compile_body(const Group& group, const attr::Body& words,
                                             int64_t replaces, PlanSettings settings,
                                             Backend& backend) {
  Function body(words);
  Tensors parameters = body.new_parameters();
  Tensors arguments = parameters;
  NodeIndex scalars;
  for (int32_t i = 0; i < std::ssize(arguments); ++i) {
    const Operand& input = group.inputs[i];
    if (input.slot != Plan::kScalarSlot || !input.shape.empty()) continue;
    arguments[i] = input.dtype == DType::kF64 ? Tensor(0.0) : Tensor(0);
    scalars.insert(&arguments[i].node(), i);
  }
  bool scalarizes = settings.fusion && backend.place().is_host();
  Function traced = Function::trace(
      parameters, scalarizes ? call_scalarized(body, arguments) : body.call(arguments));

  auto compiled = std::make_shared<BodyPlan>();
  std::vector<int32_t> replaced(traced.results().size(), kNone);
  for (const auto& [parameter, variable, captured] : traced.sources()) {
    if (captured) {
      compiled->scalars.push_back(scalars.find(&captured.node()));
      continue;
    }
    if (parameter < replaces) replaced[parameter] = static_cast<int32_t>(compiled->inputs.size());
    compiled->inputs.push_back(parameter);
  }
  KeyWriter key;
  key.begin(settings);
  key.add_function(traced, replaced);
  compiled->plan = compile_for(Whose::kBody, key.words(), backend, nullptr);
  return compiled;
}

void compile_bodies(Group& group, PlanSettings settings, Backend& backend) {
  auto control = unpack<attr::Control>(group.attributes);
  // A GPU takes a replaced input for a variable, which it must restore after a failure.
  int64_t replaces = backend.place().is_host() ? control.loop.carried : 0;
  group.bodies.push_back(compile_body(group, control.first, replaces, settings, backend));
  if (group.primitive == Primitive::kScanLoop) return;
  group.bodies.push_back(compile_body(group, control.second, 0, settings, backend));
}

Dataflow scheduled_flow(KeyView key, const Backend& backend) {
  const PlanSettings settings = settings_of(key);
  Dataflow flow;
  {
    Request request(key);
    flow = simplify(request, backend);
  }
  if (kDebugBuild) verify_simplified(flow);
  fuse(flow, settings.fusion);
  if (kDebugBuild) verify_fused(flow);
  schedule(flow);
  return flow;
}

Plan plan_of(Whose whose, Dataflow flow, PlanSettings settings, Backend& backend,
             std::vector<Group>* groups) {
  if (kDebugBuild) verify_scheduled(flow);
  Plan plan;
  assign_slots(flow, plan);
  if (kDebugBuild) verify_slots(flow, plan);
  plan.steps.reserve(flow.order.size());
  std::vector<std::pair<size_t, Group>> undos;  // A back end builds them after all the steps.
  bool shares = whose == Whose::kCaller && backend.shares_kernels() &&
                flow.order.size() >= kFewestStepsToShare;
  StepBuilder steps(backend, settings.variant, plan, shares);
  for_each_group(flow, [&](Group& group) {
    size_t step = plan.steps.size();
    if (is_control(group.primitive)) compile_bodies(group, settings, backend);
    steps.add(group);
    const Operation& first = flow.operations[flow.clusters[flow.order[step]].operations[0]];
    if (whose == Whose::kCaller && first.can_be_undone()) {
      undos.emplace_back(step, emit_undo(flow, first, group));
    }
    if (groups != nullptr) groups->push_back(group);
  });
  for (const auto& [step, undo] : undos) {
    plan.undos.push_back({step, backend.build(undo, settings.variant, plan)});
  }
  backend.link(plan);
  add_memory_to_load(plan);
  plan.shrink();
  return plan;
}

Plan compile_for(Whose whose, KeyView key, Backend& backend, std::vector<Group>* groups) {
  return plan_of(whose, scheduled_flow(key, backend), settings_of(key), backend, groups);
}

std::optional<Dataflow> resized(const Outline& outline, KeyView key, const Backend& backend) try {
  std::optional<Dataflow> flow = outline.resize(key, backend);
  if (kDebugBuild && flow) {
    Request request(key);
    verify_resized(*flow, simplify(request, backend));
  }
  return flow;
} catch (const Error& error) {
  if (error.code() == Code::kInternal) throw;
  return std::nullopt;  // The whole graph may have an earlier fault to name.
}

}  // namespace

Plan compile(KeyView key, Backend& backend, std::vector<Group>* groups) {
  StandardFloatMode mode;  // Literals are converted here, for every thread that shares the plan.
  return compile_for(Whose::kCaller, key, backend, groups);
}

Plan compile(KeyView key, Backend& backend, std::shared_ptr<const Outline>& outline) {
  StandardFloatMode mode;
  std::optional<Dataflow> flow = outline ? resized(*outline, key, backend) : std::nullopt;
  if (!flow) {
    flow = scheduled_flow(key, backend);
    outline = std::make_shared<const Outline>(key, *flow, backend);
  }
  return plan_of(Whose::kCaller, std::move(*flow), settings_of(key), backend, nullptr);
}

}  // namespace tenon

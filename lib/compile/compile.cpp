#include "compile/compile.h"

#include "base/debug.h"
#include "base/float_mode.h"
#include "compile/passes.h"
#include "compile/verify.h"

namespace tenon {

Plan compile(KeyView key, Backend& backend, std::vector<Group>* groups) {
  StandardFloatMode mode;  // Literals are converted here, for every thread that shares the plan.
  Request request = read_key(key);
  Dataflow flow = simplify(request, backend);
  if (kDebugBuild) verify_simplified(flow);
  fuse(flow, backend, request.settings.fusion);
  if (kDebugBuild) verify_fused(flow);
  schedule(flow);
  if (kDebugBuild) verify_scheduled(flow);
  Plan plan;
  assign_slots(flow, plan);
  if (kDebugBuild) verify_slots(flow, plan);
  std::vector<Group> emitted = emit_groups(flow);
  plan.steps.reserve(emitted.size());
  for (const Group& group : emitted) {
    plan.steps.push_back({backend.build(group, request.settings.variant, plan), summarize(group)});
  }
  for (size_t step = 0; step < emitted.size(); ++step) {
    const Operation& first = flow.operations[flow.clusters[flow.order[step]].operations[0]];
    if (!first.can_be_undone()) continue;
    Group undo = emit_undo(flow, first, emitted[step]);
    plan.undos.push_back({step, backend.build(undo, request.settings.variant, plan)});
  }
  backend.link(plan);
  if (groups != nullptr) *groups = std::move(emitted);
  return plan;
}

}  // namespace tenon

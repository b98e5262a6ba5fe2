// What each pass promises the next. Debug builds check it. Each throws on the first fault.
#pragma once

#include "compile/dataflow.h"
#include "plan/plan.h"

namespace tenon {

// Each operation reads only earlier values, and only within them.
void verify_simplified(const Dataflow& flow);
// What is needed lies in a cluster, and what leaves its cluster is stored.
void verify_fused(const Dataflow& flow);
// A flow from an outline has the operations and the operands of one simplified from nothing.
void verify_resized(const Dataflow& flow, const Dataflow& fresh);
// Each cluster runs once, after those that it reads.
void verify_scheduled(const Dataflow& flow);
// Temporaries lie within the arena, and none is overwritten before its last read.
void verify_slots(const Dataflow& flow, const Plan& plan);

}  // namespace tenon

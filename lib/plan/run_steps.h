// The run protocol, which every back end follows.
#pragma once

#include "base/cancellation.h"
#include "plan/backend.h"

namespace tenon {

// Launches a plan's steps in order, and stops if one fails or the run is cancelled. The parts of
// variables that earlier steps wrote in place are then put back, the last first. Whole values need
// no such care: they are stored after the last step that can fail, and a run cannot be cancelled
// past them.
//
// The back end's `executor` has these methods:
//   size_t launch(size_t step)  Launches that step and perhaps more, and returns the next.
//   void mark(size_t done)      Notes the time after `done` steps, in a run that is being timed.
//   void finish(size_t next)    Follows the last step.
//   void undo(size_t index)     Launches one of the plan's undos.
//   void abandon(size_t next)   Follows the undos of a run that stopped at step `next`.
template <class Executor>
void run_steps(const Plan& plan, const Bindings& bindings, Executor& executor) {
  size_t next = 0;
  try {
    if (bindings.is_timed()) executor.mark(0);
    while (next < plan.steps.size()) {
      if (bindings.cancellation != nullptr && next < plan.cancellable_steps)
        bindings.cancellation->check();
      next = executor.launch(next);
      if (bindings.is_timed()) executor.mark(next);
    }
    executor.finish(next);
  } catch (...) {
    for (size_t index = plan.undos.size(); index-- > 0;) {
      if (plan.undos[index].step < next) executor.undo(index);
    }
    executor.abandon(next);
    throw;
  }
}

}  // namespace tenon

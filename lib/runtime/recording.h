// What a program was recorded with. A read of a variable shares its buffer, so a run could not
// update that in place. But a graph over placeholders is never computed, and needs no value.
#pragma once

#include "runtime/device.h"
#include "runtime/updates.h"

namespace tenon {

// Takes the value from each read beneath `outputs` and `updates` that only such graphs lead to.
// Those graphs can still be differentiated and compiled.
void release_recorded_values(Device& device, TensorSpan outputs, const Updates* updates);

}  // namespace tenon

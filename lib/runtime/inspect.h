// Seeing what runs.
#pragma once

#include <string>

#include "runtime/runnable.h"

namespace tenon {

// The plan that would compute exactly these tensors now.
std::string explain(Device& device, TensorSpan tensors, PlanFormat format);
std::string explain_program(const Work& work, const Runnable& program, TensorSpan inputs,
                            PlanFormat format);

}  // namespace tenon

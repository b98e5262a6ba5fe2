// Seeing what runs.
#pragma once

#include <string>

#include "runtime/program.h"

namespace tenon {

// The plan that would compute exactly these tensors now.
std::string explain(Device& device, TensorSpan tensors, PlanFormat format);
std::string explain_program(const Work& work, const Program& program, TensorSpan inputs,
                            PlanFormat format);

}  // namespace tenon

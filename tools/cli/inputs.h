// A model's inputs from the operands NAME=INPUT.npy.
#pragma once

#include <span>

#include "library.h"

namespace cli {

enum class Missing { kRefuse, kLeaveZero };

// A tensor for each of the model's inputs, in its order and of the type that it declares.
std::vector<tn_tensor> read_inputs(tn_scope scope, const Model& model,
                                   std::span<const std::string> operands, Missing missing);

}  // namespace cli

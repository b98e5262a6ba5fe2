// The models of models.py, written against Tenon's public ABI.
#pragma once

#include <tenon.h>

#include <string>
#include <vector>

#include "worker.h"

namespace bench {

using Tensors = std::vector<tn_tensor>;

struct Arguments {
  const Tensors& inputs;
  const Tensors& weights;
  const Sizes& sizes;
};

// Records the model's output, which is its loss if it is differentiated or trained.
using Model = tn_tensor (*)(tn_scope, const Arguments&);

Model find_model(const std::string& name);

}  // namespace bench

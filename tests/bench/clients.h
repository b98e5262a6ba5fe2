// The `serve` command of serving.py, for Tenon.
#pragma once

#include <string>
#include <vector>

#include "tenon.h"

namespace bench {

// The program has one output.
void serve_clients(tn_device device, tn_program program,
                   const std::vector<std::vector<tn_tensor>>& input_sets, size_t clients,
                   const std::string& path);

}  // namespace bench

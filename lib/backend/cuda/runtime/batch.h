// Several sources joined into one program. NVRTC spends far longer starting than on a small kernel.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

struct Batch {
  struct Member {
    size_t index;        // Among the sources.
    std::string suffix;  // Which its function's name has gained.
  };

  std::string program;
  std::vector<Member> members;
};

// Puts each source in one batch, with at most `most` in any. A source shares one only if it is
// lines that include .cuh files, and then one kernel and its helpers with no directive.
std::vector<Batch> make_batches(std::span<const FunctionSource* const> sources, size_t most);

}  // namespace tenon::cuda

// Writes a loop as a struct of device code. The text holds no size, stride or offset: only the
// operations, and those facts of the layout that make a difference to speed.
#pragma once

#include <string>
#include <string_view>

#include "backend/cuda/launches.h"

namespace tenon::cuda {

struct LoopForm {
  int width = 1;  // How many consecutive elements a thread takes at once.
  // Whether to assume nothing of the loads' strides, so that every layout shares the text. The loop
  // must pass `fits_any_layout`.
  bool any_layout = false;
};

bool fits_any_layout(const Loop& loop);
// The most elements that fill at most 16 bytes of each operand.
int natural_width(const Loop& loop);

// A struct, left open for the caller to add methods and data. It defines `Index`, which is i32 if
// that is enough for the loop, and
//
//   template <int kWidth> void apply(Index i, T anchor, Lanes<T, kWidth>& total...) const
//
// which computes and stores the elements from i. It has `anchor` only if the loop has a kAnchor,
// and a `total` to combine into for each reduction, whose pointer is `resultN`.
struct LoopSource {
  static constexpr std::string_view kIncludes = "#include \"loop.cuh\"\n";

  std::string text;  // It needs `using namespace tenon::cuda`.
  Parameter parameter;
};

LoopSource write_loop(const Loop& loop, std::string_view name, const LoopForm& form = {});

}  // namespace tenon::cuda

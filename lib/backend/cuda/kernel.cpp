#include "backend/cuda/kernel.h"

#include <algorithm>

namespace tenon::cuda {

Function Builder::function(std::string source, std::string name) {
  FunctionSource function{std::move(source), std::move(name)};
  auto index = std::ranges::find(wanted_, function) - wanted_.begin();
  if (index == std::ssize(wanted_)) wanted_.push_back(std::move(function));
  return static_cast<Function>(index);
}

}  // namespace tenon::cuda

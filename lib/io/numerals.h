// Writing the elements of a tensor in one notation, so that they line up.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace tenon::io {

// Each has the same number of decimals: the fewest that lose nothing at `precision`. The notation
// is scientific if the magnitudes are very large, very small or far apart.
std::vector<std::string> write_floats(std::span<const double> values, int precision);

}  // namespace tenon::io

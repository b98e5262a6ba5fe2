#include "io/numerals.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace tenon::io {
namespace {

// NumPy's thresholds, but for the ratio: at its 1e3, most random matrices would be scientific.
std::chars_format notation_for(std::span<const double> values) {
  double smallest = INFINITY;
  double largest = 0;
  for (double value : values) {
    if (!std::isfinite(value) || value == 0) continue;
    smallest = std::min(smallest, std::abs(value));
    largest = std::max(largest, std::abs(value));
  }
  bool scientific = largest >= 1e8 || smallest < 1e-4 || largest / smallest > 1e6;
  return scientific ? std::chars_format::scientific : std::chars_format::fixed;
}

// Unlike printf, to_chars ignores the locale.
std::string write(double value, std::chars_format notation, int decimals) {
  if (std::isnan(value)) return "nan";
  std::array<char, 48> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), value, notation, decimals).ptr;
  return {digits.data(), end};
}

int needed_decimals(std::string_view numeral) {
  size_t point = numeral.find('.');
  if (point == numeral.npos) return 0;
  return static_cast<int>(numeral.substr(0, numeral.find('e')).find_last_not_of('0') - point);
}

}  // namespace

std::vector<std::string> write_floats(std::span<const double> values, int precision) {
  std::chars_format notation = notation_for(values);
  int decimals = std::min(precision, 1);
  for (double value : values) {
    decimals = std::max(decimals, needed_decimals(write(value, notation, precision)));
  }
  std::vector<std::string> numerals;
  numerals.reserve(values.size());
  for (double value : values) numerals.push_back(write(value, notation, decimals));
  return numerals;
}

}  // namespace tenon::io

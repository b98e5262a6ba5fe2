#include "io/numerals.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace tenon::io {
namespace {

// Unlike printf, to_chars ignores the locale.
std::string write(double value, std::chars_format notation, int decimals) {
  if (std::isnan(value)) return "nan";
  std::array<char, 48> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), value, notation, decimals).ptr;
  return {digits.data(), end};
}

double as_written(double value, std::chars_format notation, int decimals) {
  std::string numeral = write(value, notation, decimals);
  std::from_chars(numeral.data(), numeral.data() + numeral.size(), value);
  return value;
}

// NumPy's thresholds, but for the ratio: at its 1e3, most random matrices would be scientific.
// Small numbers are scientific too if their leading zeros would crowd out their digits.
std::chars_format notation_for(std::span<const double> values, int precision) {
  using enum std::chars_format;
  double smallest = INFINITY;
  double largest = 0;
  for (double value : values) {
    if (!std::isfinite(value) || value == 0) continue;
    smallest = std::min(smallest, std::abs(value));
    largest = std::max(largest, std::abs(value));
  }
  if (largest >= 1e8 || smallest < 1e-4 || largest / smallest > 1e6) return scientific;
  double small = largest < 1e-2 ? 1e-2 : 1e-3;
  auto loses_digits = [&](double value) {
    return std::abs(value) < small &&
           as_written(value, fixed, precision) != as_written(value, scientific, precision);
  };
  return std::ranges::any_of(values, loses_digits) ? scientific : fixed;
}

int needed_decimals(std::string_view numeral) {
  size_t point = numeral.find('.');
  if (point == numeral.npos) return 0;
  return static_cast<int>(numeral.substr(0, numeral.find('e')).find_last_not_of('0') - point);
}

}  // namespace

std::vector<std::string> write_floats(std::span<const double> values, int precision) {
  std::chars_format notation = notation_for(values, precision);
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

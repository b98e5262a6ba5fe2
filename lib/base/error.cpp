#include "base/error.h"

#include <array>
#include <charconv>

namespace tenon {

// to_chars ignores the host's locale and gives the shortest text that reads back exactly.
void append(std::string& text, double number) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

}  // namespace tenon

// Each target's seeds, and random changes to them, with no libFuzzer.
#include <doctest/doctest.h>

#include "../length.h"
#include "targets.h"

namespace tenon::testing {
namespace {

std::string mutated(const std::vector<std::string>& seeds, Dice& dice) {
  std::string input = dice.among(seeds);
  for (size_t changes = 1 + dice.below(4); changes > 0; --changes) {
    const std::string& other = dice.among(seeds);
    size_t at = dice.below(input.size() + 1);
    switch (dice.below(5)) {
      case 0:
        input.erase(at, 1 + dice.below(4));
        break;
      case 1: {
        size_t from = dice.below(other.size());
        input.insert(at, other, from, 1 + dice.below(8));
        break;
      }
      case 2:
        input.replace(at, 1, 1, dice.among(other));
        break;
      case 3:
        input.replace(at, 1, 1, static_cast<char>(dice.below(256)));
        break;
      default:
        for (int i = 0; i < 16; ++i)
          input += static_cast<char>(dice.one_in(2) ? dice.below(256) : 0);
    }
  }
  return input;
}

std::string in_hexadecimal(std::string_view input) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (unsigned char byte : input) text += {kDigits[byte / 16], kDigits[byte % 16]};
  return text;
}

TEST_CASE("each fuzz target accepts its seeds, and finds nothing in changes to them") {
  for (const FuzzTarget* target : kFuzzTargets) {
    const std::string name = target->name;
    const std::vector<std::string> seeds = target->seeds();
    for (const std::string& seed : seeds) {
      INFO(name, ": ", in_hexadecimal(seed));
      CHECK(target->run(seed));
    }
    Dice dice;
    for (int64_t i = 0; i < length(200, 100'000); ++i) {
      // With no spare capacity, in which a read past the end could hide.
      const std::string text = mutated(seeds, dice);
      const std::vector<char> input(text.begin(), text.end());
      INFO(name, ": ", in_hexadecimal(text));
      CHECK_NOTHROW(target->run({input.data(), input.size()}));
    }
  }
}

}  // namespace
}  // namespace tenon::testing

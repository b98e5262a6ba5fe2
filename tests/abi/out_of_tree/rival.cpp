// A host's own definitions of names that the static library also uses inside. If they clashed, the
// link would fail, or Tenon would call these.

#include <cstdlib>
#include <string>

namespace tenon {
void append(std::string&, double) { std::abort(); }
}  // namespace tenon

extern "C" void XXH3_64bits() { std::abort(); }

// This instantiates tables of the standard library that Tenon has its own copies of.
std::string rival_text(unsigned long number) { return std::to_string(number); }

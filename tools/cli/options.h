// The command line.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

// A mistake that shows without reading any file. It gives status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Options {
  bool help = false;
  bool version = false;
  std::string device = "cpu";
  int64_t threads = 0;  // 0 leaves the choice to the library.
  std::string output;
  int64_t elements = 100;
  int64_t runs = 20;
  std::map<std::string, int64_t> sizes;
  std::vector<std::string> operands;
};

// `words` begins with the command's name. `letters` are its options, besides help and version.
Options parse_options(std::span<char*> words, std::string_view letters);
// A line of help for each of those options.
void print_options(std::string_view letters);

}  // namespace cli

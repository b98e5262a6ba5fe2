#include "options.h"

#include <getopt.h>

#include <charconv>

#include "console.h"

namespace cli {
namespace {

struct Flag {
  char letter;
  const char* name;
  const char* value;  // Null if it takes none.
  const char* help;
};

constexpr Flag kFlags[] = {
    {'o', "output", "FOLDER", "also save each output there, as NAME.npy"},
    {'e', "elements", "N", "print only the edges of an output with more (default: 100)"},
    {'s', "size", "NAME=N", "the size of a symbolic dimension (default: 1)"},
    {'r', "runs", "N", "how many repeated runs to time (default: 20)"},
    {'d', "device", "NAME", "cpu, cuda, cuda:1 or auto (default: cpu)"},
    {'t', "threads", "N", "how many threads compute (default: the library's choice)"},
    {'h', "help", nullptr, "print this help"},
    {'V', "version", nullptr, "print the library's version"},
};

bool is_offered(const Flag& flag, std::string_view letters) {
  return flag.value == nullptr || letters.find(flag.letter) != std::string_view::npos;
}

int64_t number_for(const std::string& option, std::string_view text, int64_t least) {
  int64_t number = 0;
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < least) {
    throw UsageError(option + " takes a whole number from " + std::to_string(least) + ", not " +
                     in_quotes(text));
  }
  return number;
}

void add_size(Options& options, const std::string& text) {
  size_t equals = text.rfind('=');
  if (equals == std::string::npos) throw UsageError("--size takes NAME=N, not " + in_quotes(text));
  std::string name = text.substr(0, equals);
  if (!options.sizes.emplace(name, number_for("--size", text.substr(equals + 1), 0)).second) {
    throw UsageError("--size gives " + in_quotes(name) + " twice");
  }
}

void set_option(Options& options, int letter, const char* value) {
  if (letter == 'o' && *value == '\0') throw UsageError("--output takes a folder");
  switch (letter) {
    case 'o':
      options.output = value;
      break;
    case 'e':
      options.elements = number_for("--elements", value, 0);
      break;
    case 's':
      add_size(options, value);
      break;
    case 'r':
      options.runs = number_for("--runs", value, 1);
      break;
    case 'd':
      options.device = value;
      break;
    case 't':
      options.threads = number_for("--threads", value, 1);
      break;
    case 'h':
      options.help = true;
      break;
    case 'V':
      options.version = true;
      break;
  }
}

}  // namespace

Options parse_options(std::span<char*> words, std::string_view letters) {
  std::string shorts =
      ":";  // The colon keeps getopt from printing words that may not be printable.
  std::vector<option> longs;
  for (const Flag& flag : kFlags) {
    if (!is_offered(flag, letters)) continue;
    shorts.append(1, flag.letter).append(flag.value ? ":" : "");
    longs.push_back(
        {flag.name, flag.value ? required_argument : no_argument, nullptr, flag.letter});
  }
  longs.emplace_back();

  Options options;
  for (;;) {
    int letter = getopt_long(words.size(), words.data(), shorts.c_str(), longs.data(), nullptr);
    if (letter == -1) break;
    std::string word = words[optind - 1];
    if (letter == ':') throw UsageError(word + " needs a value");
    if (letter == '?') {
      bool is_short = optopt != 0 && optopt != 'h' && optopt != 'V';
      if (is_short) word = {'-', static_cast<char>(optopt)};
      throw UsageError("unknown option " + in_quotes(word));
    }
    set_option(options, letter, optarg);
  }
  options.operands.assign(words.begin() + optind, words.end());
  return options;
}

void print_options(std::string_view letters) {
  Rows rows;
  for (const Flag& flag : kFlags) {
    if (!is_offered(flag, letters)) continue;
    std::string usage = std::string{'-', flag.letter} + ", --" + flag.name;
    rows.push_back({flag.value ? usage + " " + flag.value : usage, flag.help});
  }
  print_section("options", rows);
}

}  // namespace cli

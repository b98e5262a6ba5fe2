#include "console.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cwchar>
#include <cwctype>
#include <system_error>

namespace cli {
namespace {

// The C library counts these as printable, though they reorder the rest of the line.
bool changes_direction(wchar_t letter) {
  return (letter >= 0x202a && letter <= 0x202e) || (letter >= 0x2066 && letter <= 0x2069);
}

size_t width_of(std::string_view cell) {
  return std::ranges::count_if(printable(cell), [](char byte) { return (byte & 0xc0) != 0x80; });
}

[[noreturn]] void fail_to_write() {
  throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    std::mbstate_t state{};
    wchar_t letter = 0;
    size_t length = std::mbrtowc(&letter, text.data(), text.size(), &state);
    bool is_whole = length > 0 && length <= text.size();
    if (is_whole && std::iswprint(letter) != 0 && !changes_direction(letter)) {
      shown += text.substr(0, length);
      text.remove_prefix(length);
    } else {
      char escape[sizeof "\\xff"];
      std::snprintf(escape, sizeof escape, "\\x%02x", static_cast<unsigned char>(text.front()));
      shown += escape;
      text.remove_prefix(1);
    }
  }
  return shown;
}

void print_line(std::string_view line) {
  if (std::puts(printable(line).c_str()) == EOF) fail_to_write();
}

void print_lines(std::string_view text) {
  while (!text.empty()) {
    size_t end = std::min(text.find('\n'), text.size());
    print_line(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

void print_section(std::string_view title, const Rows& rows) {
  if (rows.empty()) return;
  // One very long name must not push every other row off the screen.
  constexpr size_t kWidestColumn = 72;
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(width_of(row[i]), kWidestColumn));
    }
  }
  print_line(std::string(title) + ":");
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      line.append("  ").append(row[i]);
      if (i + 1 < row.size()) line.append(widths[i] - std::min(widths[i], width_of(row[i])), ' ');
    }
    print_line(line);
  }
}

void flush_output() {
  if (std::fflush(stdout) != 0) fail_to_write();
}

void print_error(std::string_view message) {
  std::fprintf(stderr, "tenon: %s\n", printable(message).c_str());
}

std::string in_quotes(std::string_view name) { return std::string("\"").append(name) + '"'; }

std::string listed(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list.append(list.empty() ? "" : ", ") += in_quotes(name);
  return list.empty() ? "none" : list;
}

}  // namespace cli

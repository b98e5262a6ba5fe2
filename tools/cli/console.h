// What the command prints. Names come from files, so all text passes through `printable`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cli {

// The text with `\xNN` for each byte of a control character, or of one that the locale lacks.
std::string printable(std::string_view text);

void print_line(std::string_view line);
// For the library's own layouts, such as a tensor's rows, whose line breaks are kept.
void print_lines(std::string_view text);

using Rows = std::vector<std::vector<std::string>>;
// A title, and the rows beneath it in aligned columns. With no rows it prints nothing.
void print_section(std::string_view title, const Rows& rows);

// Throws if anything printed so far could not be written.
void flush_output();
void print_error(std::string_view message);

std::string in_quotes(std::string_view name);
// `"a", "b"`, or `none`.
std::string listed(const std::vector<std::string>& names);

}  // namespace cli

// The `tenon` command: chooses what to do, and turns each failure into a message and a status.
#include <algorithm>
#include <clocale>
#include <cstdio>

#include "commands.h"
#include "console.h"
#include "library.h"

namespace cli {
namespace {

struct Command {
  std::string_view name;
  std::string_view file;  // What its first operand is called.
  bool takes_inputs;
  std::string_view letters;
  std::string_view summary;
  std::string_view details;
  void (*perform)(tn_device, const Options&);
};

constexpr Command kCommands[] = {
    {"inspect", "FILE", false, "", "describe a model, a checkpoint or an array",
     "Describes an ONNX model, a safetensors, .npz or .npy file, or a sharded checkpoint,\n"
     "given as its index or its folder.",
     inspect},
    {"run", "MODEL", true, "oedt", "run an ONNX model on .npy files",
     "Runs an ONNX model on a .npy file for each input, and prints its outputs. Integers\n"
     "or floats of another width are converted if no value changes.",
     run},
    {"bench", "MODEL", true, "srdt", "time an ONNX model, with a profile by op",
     "Times loading an ONNX model, its first run and repeated runs, and profiles its ops.\n"
     "An input that is not given is made from its type: floats at random, and others 1.",
     bench},
};

void print_version() {
  uint32_t version = tn_version();
  print_line("tenon " + std::to_string(version >> 16) + "." + std::to_string(version >> 8 & 0xff) +
             "." + std::to_string(version & 0xff));
}

void print_overview() {
  print_lines("usage: tenon COMMAND [OPTION...] FILE [NAME=INPUT.npy...]\n\n");
  Rows rows;
  for (const Command& each : kCommands) {
    rows.push_back({std::string(each.name), std::string(each.summary)});
  }
  print_section("commands", rows);
  print_options("");
  print_lines("\n`tenon COMMAND --help` gives a command's options.");
}

void print_help(const Command& command) {
  print_line("usage: tenon " + std::string(command.name) + " [OPTION...] " +
             std::string(command.file) + (command.takes_inputs ? " [NAME=INPUT.npy...]" : ""));
  print_lines(std::string("\n").append(command.details) + "\n\n");
  print_options(command.letters);
}

void check_operands(const Command& command, std::span<const std::string> operands) {
  if (operands.empty()) throw UsageError(std::string(command.file) + " is missing");
  for (const std::string& extra : operands.subspan(1)) {
    if (!command.takes_inputs) throw UsageError("unexpected argument " + in_quotes(extra));
    if (extra.find('=') == std::string::npos) {
      throw UsageError("an input is given as NAME=INPUT.npy, not as " + in_quotes(extra));
    }
  }
}

void perform(const Command& command, std::span<char*> words) {
  Options options = parse_options(words, command.letters);
  if (options.help) return print_help(command);
  if (options.version) return print_version();
  check_operands(command, options.operands);
  Scope device(tn_device_open(options.device.c_str()));
  if (options.threads > 0) check(tn_set_option(device, TN_OPTION_THREADS, options.threads));
  command.perform(device, options);
}

void answer_without_command(std::span<char*> words) {
  // What follows a mistyped command are that command's options, so they are not read.
  Options options = parse_options(words.first(std::min<size_t>(words.size(), 2)), "");
  if (options.help) return print_overview();
  if (options.version) return print_version();
  if (options.operands.empty()) throw UsageError("a command is missing");
  throw UsageError("unknown command " + in_quotes(options.operands.front()));
}

int status_of(std::span<char*> words) {
  const Command* command =
      std::ranges::find(kCommands, words.size() > 1 ? words[1] : "", &Command::name);
  bool has_command = command != std::end(kCommands);
  try {
    has_command ? perform(*command, words.subspan(1)) : answer_without_command(words);
    flush_output();
    return 0;
  } catch (const UsageError& error) {
    print_error(error.what());
    std::fprintf(stderr, "Try `tenon %s%s--help`.\n", has_command ? words[1] : "",
                 has_command ? " " : "");
    return 2;
  } catch (const std::exception& error) {
    print_error(error.what());
    return 1;
  }
}

}  // namespace
}  // namespace cli

int main(int count, char** words) {
  std::setlocale(LC_CTYPE, "");
  return cli::status_of({words, static_cast<size_t>(count)});
}

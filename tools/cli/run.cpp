// `tenon run`.
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <set>

#include "commands.h"
#include "console.h"
#include "inputs.h"

namespace cli {
namespace {

char lower_case(char letter) { return letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter; }

// The name as in a URL, so that it is one visible file's and cannot be taken for an option.
std::string file_stem(std::string_view name) {
  constexpr size_t kLongestStem = 200;  // Leaves room in the usual 255 for the endings.
  std::string stem;
  for (size_t i = 0; i < name.size() && stem.size() < kLongestStem; ++i) {
    char letter = lower_case(name[i]);
    bool is_word = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (is_word || letter == '_' || (i > 0 && (letter == '.' || letter == '-'))) {
      stem += name[i];
    } else {
      char escape[sizeof "%FF"];
      std::snprintf(escape, sizeof escape, "%%%02X", static_cast<unsigned char>(name[i]));
      stem += escape;
    }
  }
  return stem;
}

// Stems clash if they were cut, or differ only in case. No stem holds `~`, which then parts them.
std::vector<std::string> file_names(const std::vector<Port>& outputs) {
  std::vector<std::string> names;
  std::set<std::string> taken{""};
  for (const Port& port : outputs) {
    std::string stem = file_stem(port.name);
    std::string folded = stem;
    std::ranges::transform(folded, folded.begin(), lower_case);
    if (!taken.insert(folded).second) stem.append("~") += std::to_string(names.size());
    names.push_back(stem + ".npy");
  }
  return names;
}

Rows save_outputs(tn_scope scope, const Model& model, const std::vector<tn_tensor>& outputs,
                  const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw std::system_error(error, "cannot make the folder " + folder.string());
  Rows saved;
  std::vector<std::string> names = file_names(model.outputs);
  for (size_t i = 0; i < outputs.size(); ++i) {
    // The format has no bf16, and f32 holds every such value.
    bool is_bf16 = tn_dtype_of(outputs[i]) == TN_BF16;
    std::string path = folder / names[i];
    check(tn_npy_save(is_bf16 ? tn_cast(scope, outputs[i], TN_F32) : outputs[i], path.c_str()));
    saved.push_back({model.outputs[i].name, path});
  }
  return saved;
}

}  // namespace

void run(tn_device device, const Options& options) {
  Model model = load_model(device, options.operands.front());
  std::vector<tn_tensor> outputs = run_model(
      device, model,
      read_inputs(device, model, std::span(options.operands).subspan(1), Missing::kRefuse));
  // Saving comes first, so that a reader who closes the pipe early still gets the files.
  Rows saved;
  if (!options.output.empty()) saved = save_outputs(device, model, outputs, options.output);
  for (size_t i = 0; i < outputs.size(); ++i) {
    std::string text = take_text(tn_to_text(device, outputs[i], /*precision=*/4, options.elements));
    print_lines(printable(model.outputs[i].name) + ": " + text);
  }
  print_section("saved", saved);
}

}  // namespace cli

// `tenon inspect`.
#include <filesystem>
#include <fstream>

#include "commands.h"
#include "console.h"
#include "library.h"

namespace cli {
namespace {

enum class Format { kModel, kStore, kArray };

// Empty for a pipe, whose bytes could be read only once.
std::string start_of(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  std::string start(256, '\0');
  std::ifstream file(path, std::ios::binary);
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  return start;
}

Format format_of(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return Format::kStore;
  std::string start = start_of(path);
  if (start.starts_with("\x93NUMPY")) return Format::kArray;
  // Safetensors begins with the length of a JSON header in eight bytes, whose last four are 0.
  bool is_safetensors = start.size() > 8 && start.substr(4, 5) == std::string("\0\0\0\0{", 5);
  size_t first_word = start.find_first_not_of(" \t\r\n");
  bool is_index = first_word != std::string::npos && start[first_word] == '{';
  if (is_safetensors || is_index || start.starts_with("PK") || start.starts_with("GGUF"))
    return Format::kStore;
  // ONNX has no signature, but writers begin with the field that holds its version.
  if (start.starts_with('\x08')) return Format::kModel;
  // The file is most likely damaged, and the reader that its name suggests can best say how.
  if (path.ends_with(".npy")) return Format::kArray;
  for (const char* ending : {".safetensors", ".gguf", ".npz", ".json"}) {
    if (path.ends_with(ending)) return Format::kStore;
  }
  return Format::kModel;
}

// A tokenizer's vocabulary is one value.
std::string abridged(const std::string& text) {
  constexpr size_t kMostBytes = 200;
  if (text.size() <= kMostBytes) return text;
  size_t end = kMostBytes;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // Not inside a letter of UTF-8.
  return text.substr(0, end) + "... (" + std::to_string(text.size()) + " bytes)";
}

void print_metadata(tn_handle holder, int64_t count,
                    tn_text (*key_at)(tn_scope, tn_handle, int64_t),
                    tn_text (*value_of)(tn_scope, tn_handle, const char*)) {
  Rows rows;
  for (int64_t i = 0; i < count; ++i) {
    std::string key = take_text(key_at(0, holder, i));
    rows.push_back({key, abridged(take_text(value_of(0, holder, key.c_str())))});
  }
  print_section("metadata", rows);
}

void print_ports(std::string_view title, const std::vector<Port>& ports) {
  Rows rows;
  for (const Port& port : ports) {
    rows.push_back({port.name, port.like != 0 ? type_text(port.like)
                                              : dtype_name(port.dtype) + " of any rank"});
  }
  print_section(title, rows);
}

void inspect_model(const Model& model) {
  print_metadata(model.program, tn_program_metadata_count(model.program), tn_program_metadata_key,
                 tn_program_metadata);
  print_ports("inputs", model.inputs);
  print_ports("outputs", model.outputs);
}

Rows totals_of(const std::vector<tn_tensor>& tensors) {
  uint64_t elements = 0;
  uint64_t bytes = 0;
  for (tn_tensor each : tensors) {
    uint64_t count = 1;
    for (int64_t size : dims_of(each)) count *= size;
    elements += count;
    bytes += tn_device_bytes(each);
  }
  return {{"elements", std::to_string(elements)}, {"bytes", std::to_string(bytes)}};
}

void inspect_store(tn_scope scope, tn_store store) {
  print_metadata(store, tn_store_metadata_count(store), tn_store_metadata_key, tn_store_metadata);
  Rows rows;
  std::vector<tn_tensor> tensors;
  for (int64_t i = 0; i < tn_store_count(store); ++i) {
    std::string name = take_text(tn_store_name(scope, store, i));
    tensors.push_back(check(tn_store_get(scope, store, name.c_str())));
    rows.push_back({name, type_text(tensors.back())});
    if (tn_block_format format = tn_block_format_of(tensors.back())) {
      rows.back().push_back(block_format_name(format));
    }
  }
  print_section("tensors", rows);
  Rows totals = totals_of(tensors);
  totals.insert(totals.begin(), {"tensors", std::to_string(tensors.size())});
  print_section("total", totals);
}

void inspect_array(tn_tensor array) {
  Rows rows = totals_of({array});
  rows.insert(rows.begin(), {"type", type_text(array)});
  print_section("array", rows);
}

}  // namespace

void inspect(tn_device device, const Options& options) {
  const std::string& path = options.operands.front();
  switch (format_of(path)) {
    case Format::kModel:
      return inspect_model(load_model(device, path));
    case Format::kStore:
      return inspect_store(device, check(tn_store_load(device, path.c_str())));
    case Format::kArray:
      return inspect_array(check(tn_npy_load(device, path.c_str())));
  }
}

}  // namespace cli

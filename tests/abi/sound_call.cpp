#include "sound_call.h"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "../onnx_writer.h"

namespace tenon::testing {
namespace {

constexpr const char* kUsualTensor = "f32[2,2]";

// Null if the type needs no value to go by.
Json example_of(const Json& parameter) {
  static const Json usual = {
      {"tensor[]", {kUsualTensor}},
      {"variable[]", {kUsualTensor}},
      {"int64", 1},
      {"int64[]", {1}},
      {"uint64", 1},
      {"double", 0.5},
      {"double[]", {0.5}},
      {"bool", false},
      {"dtype", "f32"},
      {"chars", 64},
  };
  return parameter.value("example",
                         parameter.value("default", usual.value(parameter["type"], Json())));
}

bool is_differentiable(const std::string& type) {
  return type.starts_with("f") || type.starts_with("bf") || type.starts_with("complex");
}

void write_empty_store(std::span<Word> memory, size_t bytes) {
  std::string header = "{}" + std::string(bytes - sizeof(Word) - 2, ' ');
  memory[0] = header.size();
  std::memcpy(&memory[1], header.data(), header.size());
}

// Its doc_string makes up the length.
void write_model(std::span<Word> memory, size_t bytes) {
  std::string model = onnx::negation();
  model += onnx::fields(6, {std::string(bytes - model.size() - 2, ' ')});
  std::memcpy(memory.data(), model.data(), bytes);
}

}  // namespace

SoundCall::SoundCall(const ForeignLibrary& library, const Json& function, Word device)
    : library_(library),
      function_(function),
      shares_device_(device != 0),
      device_(shares_device_ ? device : call("device_open", {address("cpu")})),
      scope_(call("scope_open", {device_})) {
  arguments_.reserve(function["parameters"].size());  // Places point into it.
  std::string previous;
  for (const Json& parameter : function["parameters"]) {
    if (parameter["role"] == "owner") {
      places_.push_back({"scope", "scope", true, true, &arguments_.emplace_back(scope_)});
    } else if (parameter["role"] == "argument") {
      add_argument(parameter);
    } else if (parameter["role"] == "output") {
      add_output(parameter);
    } else {
      values_.push_back(
          {parameter["name"], "count", &arguments_.emplace_back(counts_.at(previous))});
    }
    if (parameter["c_type"].get<std::string>().ends_with('*')) {
      values_.push_back({parameter["name"], "pointer", &arguments_.back()});
    }
    previous = parameter["name"];
  }
}

SoundCall::~SoundCall() {
  callbacks_.clear();
  if (!file_.empty()) unlink(file_.c_str());
  if (exported_ != nullptr && *exported_ != 0) call("from_" + dlpack_, {scope_, *exported_});
  if (not_yet_imported_ != 0) call("from_" + dlpack_, {scope_, not_yet_imported_});
  for (Word handle : unowned_) call("release", {handle});
  call("release", {shares_device_ ? scope_ : device_});
}

Word SoundCall::invoke() {
  if (std::ranges::count(arguments_, not_yet_imported_) > 0) not_yet_imported_ = 0;
  Word result = call(function_["name"], arguments_);
  if (library_.is_handle(function_["returns"]["type"])) unowned_.push_back(result);
  for (Word handle : output_handles()) unowned_.push_back(handle);
  return result;
}

std::vector<Word> SoundCall::output_handles() const {
  std::vector<Word> handles;
  for (std::span<Word> output : outputs_)
    handles.insert(handles.end(), output.begin(), output.end());
  return handles;
}

Word SoundCall::call(const std::string& name, std::vector<Word> arguments) const {
  return library_.call(name, std::move(arguments));
}

std::span<Word> SoundCall::allocate(size_t count) {
  return std::span(memory_.emplace_back(std::max(count, shares_device_ ? kRoom : 0))).first(count);
}

Word SoundCall::make_tensor(const std::string& type) {
  size_t bracket = type.find('[');
  std::vector<int64_t> shape = Json::parse(type.substr(bracket));
  size_t count = 1;
  for (int64_t size : shape) count *= size;
  std::vector<double> values(count, is_differentiable(type) ? 0.5 : 0);
  Word wide = call("from_host", {scope_, library_.constant("dtype", "f64"), address(shape.data()),
                                 shape.size(), address(values.data()), count * sizeof(double)});
  return call("cast", {scope_, wide, library_.constant("dtype", type.substr(0, bracket))});
}

Word SoundCall::make_variable(const std::string& type) {
  return call("variable", {scope_, make_tensor(type), is_differentiable(type) ? 1U : 0U});
}

const std::string& SoundCall::make_file(const std::string& name) {
  file_ = std::filesystem::temp_directory_path() / (std::to_string(getpid()) + "-" + name);
  if (name.ends_with(".onnx")) {
    std::ofstream(file_) << onnx::negation();
  } else if (name.ends_with(".npy")) {
    call("npy_save", {make("tensor"), address(file_.c_str())});
  } else {
    call("store_save", {make("store"), address(file_.c_str())});
  }
  return file_;
}

Word SoundCall::make_graph(const std::string& maker, bool is_condition) {
  const int64_t shape[] = {2, 2};
  Word input = call("placeholder", {scope_, library_.constant("dtype", "f32"), address(shape), 2});
  Word output = call("neg", {scope_, input});
  if (is_condition) output = call("any_all", {scope_, call("isnan", {scope_, input})});
  return call(maker, {scope_, address(&input), 1, address(&output), 1, 0});
}

Word SoundCall::make(const std::string& type, const Json& example) {
  const std::string tensor_type = example.is_string() ? example.get<std::string>() : kUsualTensor;
  if (type == "tensor" || type == "handle") {
    if (!is_differentiable(tensor_type)) return make_tensor(tensor_type);
    // It has both kinds of history, so a function can differentiate it, or by it.
    return call("watch", {scope_, make_variable(tensor_type)});
  }
  if (type == "variable") return make_variable(tensor_type);
  if (type == "device") return device_;
  if (type == "scope") return call("scope_open", {scope_});
  if (type == "updates") return call("updates_new", {scope_});
  const std::string name = function_["name"];
  if (type == "program" &&
      (name.starts_with("program_metadata") || name == "program_with_weights")) {
    const std::string model = onnx::negation();
    return call("program_load_memory", {scope_, address(model.data()), model.size()});
  }
  if (type == "program") return make_graph("compile", false);
  if (type == "function") return make_graph("function_new", example == "condition");
  if (type == "error") return call("cast", {scope_, make("tensor"), 1000});
  if (type == "text") return call("to_text", {scope_, make("tensor"), 4, 1000});
  if (type == "mapping") return unowned_.emplace_back(call("map", {make("tensor")}));
  if (type == "store") {
    Word store = call("store_new", {scope_});
    if (name.starts_with("program_")) return store;  // The programs above have no weights.
    call("store_put", {store, address("weight"), make("variable")});
    call("store_set_metadata", {store, address("format"), address("pt")});
    return store;
  }
  if (type == "custom") return make_family(library_, scope_, nullptr);
  if (type == "call") {
    const std::string role = example.is_string() ? example.get<std::string>() : "kernel";
    return callbacks_.emplace_back(library_, scope_, make("tensor"), role).call();
  }
  if (type == "optimizer") {
    Word variable = make("variable");
    Word half = std::bit_cast<Word>(0.5);
    Word rate = call("scalar", {scope_, half});
    return call("adamw", {scope_, address(&variable), 1, rate, half, half, half, half});
  }
  throw std::runtime_error("SoundCall::make needs a way to make a " + type);
}

Word SoundCall::make_value(const std::string& type, const Json& example) {
  if (library_.is_handle(type)) return make(type, example);
  if (library_.is_enum(type)) return example.is_null() ? 0 : library_.constant(type, example);
  if (type.starts_with("dlpack")) {
    dlpack_ = type;
    call("to_" + dlpack_, {make("tensor"), address(&not_yet_imported_)});
    return not_yet_imported_;
  }
  if (example.is_null())
    throw std::runtime_error("an argument of type " + type + " needs an example");
  if (type == "string") {
    const std::string text = example;
    return address(std::memcpy(allocate(text.size() / 8 + 1).data(), text.data(), text.size()));
  }
  if (type == "double") {
    return std::bit_cast<Word>(example.is_string() ? std::stod(example.get<std::string>())
                                                   : example.get<double>());
  }
  return example.is_boolean() ? Word{example.get<bool>()} : example.get<int64_t>();
}

void SoundCall::add_argument(const Json& parameter) {
  const std::string name = parameter["name"];
  std::string type = parameter["type"];
  const Json example = example_of(parameter);
  bool optional = parameter.value("optional", false);
  Word* first = &arguments_.emplace_back(0);
  if (type == "bytes" || type == "chars") {
    counts_[name] = example;
    std::span<Word> memory = allocate(counts_[name] / 8 + 1);
    if (function_["name"] == "store_load_memory") write_empty_store(memory, counts_[name]);
    if (function_["name"] == "program_load_memory") write_model(memory, counts_[name]);
    *first = address(memory.data());
  } else if (name == "path") {
    *first = address(make_file(example).c_str());
  } else if (type.ends_with("[]")) {
    type.resize(type.size() - 2);
    std::span<Word> entries = allocate(counts_[name] = example.size());
    std::vector<Word>& room = memory_.back();
    for (size_t i = 0; i < room.size() && !entries.empty(); ++i) {
      room[i] = i < entries.size() ? make_value(type, example[i]) : entries.back();
      if (i < entries.size() && !library_.is_handle(type))
        values_.push_back({name, type, &room[i]});
    }
    *first = address(entries.data());
    first = entries.data();
    if (library_.is_handle(type) && parameter.value("out", false))
      return outputs_.push_back(entries);
  } else if (!optional || !example.is_null() || type == "scope") {
    counts_[name] = *first = make_value(type, example);
    if (library_.is_enum(type) || type == "int64" || type == "double" || type == "bool") {
      values_.push_back({name, type, first});
    }
  }
  if (library_.is_handle(type) && first != nullptr) {
    places_.push_back({name, type, false, optional, first});
  }
}

void SoundCall::add_output(const Json& parameter) {
  size_t count = parameter.contains("count") ? counts_.at(parameter["count"]) : 1;
  if (parameter.contains("count_query")) {
    count = std::max<int64_t>(call(parameter["count_query"], {arguments_[1]}), 0);
  }
  std::span<Word> output = allocate(counts_[parameter["name"]] = count);
  arguments_.push_back(address(output.data()));
  if (library_.is_handle(parameter["type"])) outputs_.push_back(output);
  if (std::string type = parameter["type"]; type.starts_with("dlpack")) {
    dlpack_ = type;
    exported_ = output.data();
  }
}

}  // namespace tenon::testing

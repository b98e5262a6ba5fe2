// Writing a model's file, and its external data if it needs any.
#pragma once

#include <map>

#include "onnx/value.h"
#include "runtime/runnable.h"

namespace tenon::onnx {

struct Initializer {
  std::string name;
  Value value;  // A tensor, which may be pending.
};

struct Contents {
  std::string graph;  // Its fields, apart from its name and its initializers.
  std::vector<Initializer> initializers;
  std::map<std::string, int64_t, std::less<>> opsets;
  decltype(Signature::metadata) metadata;  // As a load gives it.
};

// A failure or a kill leaves the old model or the new one, each with its own data.
void write_file(const Work& work, const Contents& contents, std::string_view path);

// The elements of a tensor, as a file holds them.
std::string raw_data(const Work& work, const Value& value);

}  // namespace tenon::onnx

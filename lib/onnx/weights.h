// Reading a model's tensors onto a device.
#pragma once

#include <filesystem>
#include <optional>

#include "io/file.h"
#include "onnx/proto.h"
#include "onnx/value.h"
#include "runtime/device.h"

namespace tenon::onnx {

class WeightReader {
 public:
  // With no path the model is the caller's memory, and can have no external data. Otherwise it is a
  // copy of the file, whose tensors' pages go back to the system as they are read, so each is read
  // once.
  WeightReader(Device& device, std::string_view path) : device_(device), path_(path) {}

  Value read(const proto::Stored& stored);

 private:
  Value read_dense(const proto::Tensor& tensor);
  Tensor read_external(const proto::Tensor& tensor, const ElementType& type, uint64_t bytes);
  const io::Source& open(std::string_view location);

  Device& device_;
  std::filesystem::path path_;
  // The last file of external data.
  std::string_view location_;
  std::optional<io::Source> source_;
};

}  // namespace tenon::onnx

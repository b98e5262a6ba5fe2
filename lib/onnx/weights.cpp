#include "onnx/weights.h"

#include <algorithm>
#include <charconv>

#include "base/os.h"
#include "io/elements.h"
#include "io/lookalikes.h"
#include "onnx/wire.h"
#include "ops/create.h"
#include "ops/gather.h"
#include "ops/index.h"
#include "ops/reduce.h"
#include "ops/shape.h"
#include "runtime/host.h"

namespace tenon::onnx {
namespace {

namespace fs = std::filesystem;

// What `raw_data` would be, from the typed lists. An entry has an element, or a byte of narrow
// ones.
std::string bytes_of_lists(const proto::Tensor& tensor, const ElementType& type, uint64_t most) {
  std::string bytes;
  auto add = [&](auto number, size_t width) {
    if (bytes.size() <= most) bytes.append(reinterpret_cast<const char*>(&number), width);
  };
  auto add_real = [&](auto number) { add(number, sizeof(number)); };
  for_each_field(tensor.message, [&](const Field& field) {
    if (field.number == 4) field.for_each_real<float>(add_real);
    if (field.number == 10) field.for_each_real<double>(add_real);
    if (field.number == 5 || field.number == 7 || field.number == 11) {
      field.for_each_integer([&](int64_t number) { add(number, std::clamp(type.bits / 8, 1, 8)); });
    }
  });
  return bytes;
}

// The first element of each byte is in its low bits.
template <class Wide, class Widen>
Tensor unpacked(Device& device, io::Stream& stream, const ElementType& type, const Shape& shape,
                const Widen& widen) {
  std::vector<Wide> values(1 << type.bits);
  for (int code = 0; code < std::ssize(values); ++code) values[code] = widen(code);
  std::string packed = stream.text(stream.left());
  std::vector<Wide> elements(element_count(shape));
  for (size_t i = 0, bit = 0; i < elements.size(); ++i, bit += type.bits) {
    elements[i] = values[static_cast<uint8_t>(packed[bit / 8]) >> bit % 8 & (values.size() - 1)];
  }
  return from_host(device, type.dtype, shape, elements.data(), elements.size() * sizeof(Wide));
}

Tensor read_range(Device& device, const io::Source& source, uint64_t offset, uint64_t bytes,
                  const ElementType& type, const Shape& shape) {
  io::RangeStream stream(source, offset, bytes);
  if (!type.is_narrow()) return io::read_elements(device, stream, {type.dtype, shape});
  if (is_float(type.dtype)) {
    return unpacked<uint16_t>(device, stream, type, shape,
                              [&](int code) { return io::widen(type.format(), code); });
  }
  return unpacked<int8_t>(device, stream, type, shape, [&](int code) {
    return static_cast<int8_t>(code > type.highest() ? code - (1 << type.bits) : code);
  });
}

uint64_t external_number(const proto::Tensor& tensor, std::string_view key, uint64_t otherwise) {
  auto found = tensor.external_data.find(key);
  if (found == tensor.external_data.end()) return otherwise;
  std::string_view text = found->second;
  uint64_t number = 0;
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    fail(Code::kFileError, "the ", key, " of its external data is ", in_quotes(text));
  }
  return number;
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::canonical(path, error);
  if (error) fail(Code::kFileError, path.string(), ": cannot open it: ", error.message());
  return real;
}

bool lies_in(const fs::path& file, const fs::path& folder) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

}  // namespace

Value WeightReader::read(const proto::Stored& stored) try {
  Value values = read_dense(stored.values);
  if (!stored.indices) return values;
  Tensor indices = ops::as_indices(read_dense(*stored.indices).tensor);
  const Shape& shape = stored.dense_shape;
  Tensor dense = ops::zeros(shape, values.tensor.dtype());
  if (indices.rank() == 1) {
    dense =
        ops::reshape(ops::put_along_axis(ops::flatten(dense), indices, values.tensor, 0), shape);
  } else {
    Axes axes = ops::all_axes(dense);
    dense =
        ops::scatter(dense, indices, values.tensor, {}, axes, {}, {}, axes, 1, ScatterMode::kSet);
  }
  return {dense, values.stated};
} catch (const Error& error) {
  fail(error.code(), "the tensor ", in_quotes(stored.values.name), ": ", error.what());
}

Value WeightReader::read_dense(const proto::Tensor& tensor) {
  const ElementType& type = element_type(tensor.element_type);
  validate_shape(type.dtype, tensor.shape);
  uint64_t bytes = (static_cast<uint64_t>(element_count(tensor.shape)) * type.bits + 7) / 8;
  if (tensor.is_external) return {read_external(tensor, type, bytes), &type};
  std::string listed = tensor.raw_data ? "" : bytes_of_lists(tensor, type, bytes);
  std::string_view data = tensor.raw_data.value_or(listed);
  if (data.size() != bytes) {
    fail(Code::kFileError, type.name, tensor.shape, " takes ", bytes, " bytes, but it has ",
         data.size() > bytes ? "more" : concat(data.size()));
  }
  Tensor x = read_range(device_, io::Source(data.data(), bytes), 0, bytes, type, tensor.shape);
  if (!path_.empty()) os::discard_pages(const_cast<char*>(data.data()), bytes);
  return {x, &type};
}

Tensor WeightReader::read_external(const proto::Tensor& tensor, const ElementType& type,
                                   uint64_t bytes) {
  auto location = tensor.external_data.find("location");
  if (location == tensor.external_data.end()) {
    fail(Code::kFileError, "its external data has no location");
  }
  const io::Source& source = open(location->second);
  uint64_t offset = external_number(tensor, "offset", 0);
  if (uint64_t length = external_number(tensor, "length", 0); length != 0 && length != bytes) {
    source.refuse(type.name, tensor.shape, " takes ", bytes, " bytes, but its length is ", length);
  }
  if (offset > source.size() || bytes > source.size() - offset) {
    source.refuse("it is cut short: it has ", source.size(), " bytes, and the tensor takes ", bytes,
                  " from ", offset);
  }
  return read_range(device_, source, offset, bytes, type, tensor.shape);
}

// A hub's cache makes both the model and its data symbolic links, to files that lie side by side.
const io::Source& WeightReader::open(std::string_view location) {
  if (source_ && location == location_) return *source_;
  if (path_.empty()) {
    fail(Code::kFileError, "its data is in the file ", in_quotes(location),
         ", so the model must be loaded by its path");
  }
  std::string written(location);
  std::ranges::replace(written, '\\', '/');  // As a model that was saved on Windows may have.
  fs::path relative = fs::path(written).lexically_normal();
  fs::path folder = path_.has_parent_path() ? path_.parent_path() : ".";
  bool is_inside = !relative.empty() && relative.is_relative() && *relative.begin() != ".." &&
                   written.find('\0') == std::string::npos;
  fs::path file = is_inside ? resolved(folder / relative) : "";
  if (!is_inside ||
      !(lies_in(file, resolved(folder)) || file.parent_path() == resolved(path_).parent_path())) {
    fail(Code::kFileError, "its external data, ", in_quotes(location),
         ", is outside the model's folder");
  }
  source_.emplace(file.string());
  io::refuse_git_lfs_pointer(*source_);
  location_ = location;
  return *source_;
}

}  // namespace tenon::onnx

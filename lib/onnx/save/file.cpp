#include "onnx/save/file.h"

#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>

#include "io/elements.h"
#include "io/file.h"
#include "onnx/limits.h"
#include "onnx/proto.h"
#include "onnx/save/message.h"
#include "runtime/evaluate.h"
#include "runtime/host.h"

namespace tenon::onnx {
namespace {

// Smaller tensors stay in the model, where shape inference can read them.
constexpr uint64_t kLeastExternalBytes = 1024;
// A runtime may map each external tensor.
constexpr uint64_t kPageBytes = 4096;

uint64_t stored_bytes(const Value& value) {
  return (static_cast<uint64_t>(element_count(value.tensor.shape())) * value.type().bits + 7) / 8;
}

// The first element of each byte is in its low bits.
template <class Wide, class Narrow>
std::string packed(const Work& work, const Value& value, const Narrow& narrow) {
  std::vector<Wide> elements(element_count(value.tensor.shape()));
  to_host(work, value.tensor, value.tensor.dtype(), elements.data(),
          elements.size() * sizeof(Wide));
  int bits = value.type().bits;
  std::string bytes(stored_bytes(value), 0);
  for (size_t i = 0, bit = 0; i < elements.size(); ++i, bit += bits) {
    bytes[bit / 8] =
        static_cast<char>(bytes[bit / 8] | (narrow(elements[i]) & ((1 << bits) - 1)) << bit % 8);
  }
  return bytes;
}

std::string packed_floats(const Work& work, const Value& value) {
  std::vector<int> widened(1 << value.type().bits);
  for (int code = 0; code < std::ssize(widened); ++code)
    widened[code] = io::widen(value.type().format(), code);
  auto is_nan = [](int bits) { return (bits & 0x7FFF) > 0x7F80; };
  std::vector<uint8_t> codes(
      1 << 16, static_cast<uint8_t>(std::ranges::find_if(widened, is_nan) - widened.begin()));
  for (size_t code = 0; code < widened.size(); ++code)
    codes[widened[code]] = static_cast<uint8_t>(code);
  return packed<uint16_t>(work, value, [&](uint16_t bits) { return codes[bits]; });
}

void write_tensor(const Work& work, Replacement& file, const Value& value) {
  work.cancellation.check();
  if (!value.type().is_narrow()) {
    return io::write_elements(work.device, file, *buffer_of(work, value.tensor),
                              value.tensor.type());
  }
  std::string bytes = raw_data(work, value);
  file.write(bytes.data(), bytes.size());
}

// The fields that come before the graph, and the graph's name.
std::pair<std::string, std::string> model_fields(const Contents& contents) {
  auto metadata = contents.metadata;
  auto take = [&](const char* key) {
    auto entry = metadata.extract(key);
    return entry ? entry.mapped() : "";
  };
  // A file's own key of that name may hold anything, and then stays one.
  auto take_number = [&](const char* key, int64_t number) {
    auto found = metadata.find(key);
    if (found == metadata.end()) return number;
    int64_t parsed = 0;
    const std::string& text = found->second;
    std::from_chars(text.data(), text.data() + text.size(), parsed);
    if (concat(parsed) != text) return number;
    metadata.erase(found);
    return parsed;
  };
  // Before version 4, every initializer had to be an input too.
  std::string fields = message::integer(1, std::max<int64_t>(take_number("ir_version", 8), 4));
  for (auto [field, key] :
       {std::pair(2, "producer_name"), {3, "producer_version"}, {4, "domain"}, {6, "doc_string"}}) {
    if (std::string text = take(key); !text.empty()) fields += message::bytes(field, text);
  }
  if (int64_t version = take_number("model_version", 0); version != 0)
    fields += message::integer(5, version);
  take_number("opset", 0);
  for (const auto& [domain, version] : contents.opsets)
    fields += message::bytes(8, message::bytes(1, domain) + message::integer(2, version));
  std::string name = take("graph_name");
  for (const auto& [key, value] : metadata) fields += message::key_and_value(14, key, value);
  return {fields, message::graph_name(name.empty() ? "main" : name)};
}

// The model's file: each text, and after it the elements of its tensor, if it has one.
class Layout {
 public:
  // With a `location`, the large tensors go there.
  Layout(const Contents& contents, std::string_view location) {
    auto [fields, name] = model_fields(contents);
    pieces_ = {{}, {name + contents.graph}};
    uint64_t offset = 0;
    for (const auto& [own_name, value] : contents.initializers) {
      std::string tensor = message::tensor(own_name, value.type(), value.tensor.shape());
      uint64_t bytes = stored_bytes(value);
      if (location.empty() || bytes < kLeastExternalBytes) {
        tensor += message::header(message::kRawData, bytes);
        pieces_.push_back({message::header(5, tensor.size() + bytes) + tensor, &value});
        continue;
      }
      uint64_t gap = -offset % kPageBytes;
      tensor += message::key_and_value(13, "location", location) +
                message::key_and_value(13, "offset", concat(offset + gap)) +
                message::key_and_value(13, "length", concat(bytes)) + message::integer(14, 1);
      pieces_.push_back({message::bytes(5, tensor)});
      external_.push_back({std::string(gap, 0), &value});
      offset += gap + bytes;
    }
    pieces_[0].text = fields + message::header(7, size());
  }

  uint64_t size() const {
    uint64_t total = 0;
    for (const auto& [text, value] : pieces_)
      total += text.size() + (value != nullptr ? stored_bytes(*value) : 0);
    return total;
  }
  void write_model(const Work& work, Replacement& file) const { write(work, file, pieces_); }
  void write_data(const Work& work, Replacement& file) const { write(work, file, external_); }

 private:
  struct Piece {
    std::string text;
    const Value* value = nullptr;
  };

  static void write(const Work& work, Replacement& file, const std::vector<Piece>& pieces) {
    for (const auto& [text, value] : pieces) {
      file.write(text.data(), text.size());
      if (value != nullptr) write_tensor(work, file, *value);
    }
  }

  std::vector<Piece> pieces_;
  std::vector<Piece> external_;
};

// Two files cannot be replaced at once, so the data takes a name that nothing has.
std::string free_data_path(const std::string& path) {
  for (int64_t number = 1;; ++number) {
    std::string data = concat(path, ".", number, ".data");
    if (!io::exists(data) && io::link_text(data).empty()) return data;
  }
}

// The external data that an earlier save gave the model at `path`. Such a model's own file is
// small, and the name is one that no other writer uses.
std::set<std::string> earlier_data(const std::string& path) try {
  constexpr uint64_t kMostBytes = uint64_t{1} << 26;
  if (!io::link_text(path).empty()) return {};
  io::Source source(path);
  if (source.size() > kMostBytes) return {};
  std::string bytes = source.text(0, source.size());
  std::string folder = folder_of(path);
  std::set<std::string> found;
  proto::Model model = proto::parse(bytes);
  for (const proto::Stored& stored : model.graph.initializers) {
    auto location = stored.values.external_data.find("location");
    if (location == stored.values.external_data.end()) continue;
    std::string data = concat(folder, location->second);
    int64_t number = 0;
    if (data.size() > path.size())
      std::from_chars(data.data() + path.size() + 1, data.data() + data.size(), number);
    if (data == concat(path, ".", number, ".data")) found.insert(data);
  }
  return found;
} catch (const Error&) {
  return {};  // There is no model there.
}

// Weights are as private as the model that they belong to.
std::optional<mode_t> permissions_of(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? std::optional((status.st_mode & 0777) | S_IWUSR)
                                          : std::nullopt;
}

void remove_if_there(const std::string& path) {
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
}

}  // namespace

std::string raw_data(const Work& work, const Value& value) {
  const Tensor& x = value.tensor;
  if (value.type().is_narrow()) {
    return is_float(x.dtype()) ? packed_floats(work, value)
                               : packed<uint8_t>(work, value, std::identity());
  }
  std::string bytes(stored_bytes(value), 0);
  to_host(work, x, x.dtype(), bytes.data(), bytes.size());
  return bytes;
}

void write_file(const Work& work, const Contents& contents, std::string_view path) {
  std::string target(path);
  std::string data_path;
  Layout layout(contents, "");
  if (layout.size() > kMostFileBytes) {
    data_path = free_data_path(target);
    layout = Layout(contents, std::string_view(data_path).substr(folder_of(target).size()));
  }
  if (layout.size() > kMostFileBytes) {
    fail(Code::kLimitExceeded, "the graph alone takes ", layout.size(),
         " bytes, and an ONNX file has under 2 GiB");
  }
  Replacement file = io::replace(target);
  std::set<std::string> outdated = earlier_data(target);
  layout.write_model(work, file);
  if (!data_path.empty()) {
    Replacement data(data_path, permissions_of(target));
    layout.write_data(work, data);
    data.commit();
    outdated.erase(data_path);
  }
  try {
    file.commit();
  } catch (const Error&) {
    remove_if_there(data_path);
    throw;
  }
  std::ranges::for_each(outdated, remove_if_there);
}

}  // namespace tenon::onnx

// Reading versions 2 and 3 of GGUF.
#include <algorithm>
#include <bit>
#include <cstring>

#include "base/blocks.h"
#include "base/multiples.h"
#include "io/elements.h"
#include "io/gguf.h"
#include "io/host_threads.h"
#include "io/json.h"
#include "io/lookalikes.h"
#include "io/tiles.h"

namespace tenon::io {
namespace {

constexpr uint64_t kMostGgufHeaderBytes = 256 << 20;
constexpr uint64_t kMostGgufEntries = 1'000'000;

// The formats that files have and Tenon lacks, by their numbers.
constexpr auto kOtherFormats =
    std::to_array<std::pair<uint32_t, std::string_view>>({{9, "Q8_1"},
                                                          {15, "Q8_K"},
                                                          {16, "IQ2_XXS"},
                                                          {17, "IQ2_XS"},
                                                          {18, "IQ3_XXS"},
                                                          {19, "IQ1_S"},
                                                          {21, "IQ3_S"},
                                                          {22, "IQ2_S"},
                                                          {29, "IQ1_M"},
                                                          {34, "TQ1_0"},
                                                          {35, "TQ2_0"}});

// The header's many small fields, from few reads.
class HeaderCursor {
 public:
  explicit HeaderCursor(const Source& source) : source_(source) {}

  uint64_t position() const { return position_; }

  // The view lasts until the next call.
  std::string_view take(uint64_t bytes) {
    constexpr uint64_t kWindow = 64 << 10;
    require_room(bytes, 1, "a field");
    if (position_ + bytes > start_ + window_.size())
      window_ = source_.text(start_ = position_, std::max(bytes, kWindow));
    return std::string_view(window_).substr(std::exchange(position_, position_ + bytes) - start_,
                                            bytes);
  }
  template <class T>
  T number() {
    T value = 0;
    std::memcpy(&value, take(sizeof(value)).data(), sizeof(value));
    return value;
  }
  std::string string() { return std::string(take(number<uint64_t>())); }
  std::string name() {
    std::string text = string();
    if (!is_utf8(text))
      fail(Code::kFileError, "it is damaged: the name ", excerpt(text), " is not UTF-8");
    if (text.find('\0') != std::string::npos)
      fail(Code::kFileError, "it is damaged: the name ", excerpt(text), " has a zero byte");
    return text;
  }

  // For `count` things that take at least `bytes` each.
  void require_room(uint64_t count, uint64_t bytes, std::string_view what) const {
    if (count > (source_.size() - position_) / bytes) {
      fail(Code::kFileError, "it is cut short or damaged: ", what, " of ", count,
           " would pass its end, at ", source_.size(), " bytes");
    }
    if (position_ + count * bytes > kMostGgufHeaderBytes)
      fail(Code::kLimitExceeded, "its header is past the limit of 256 MiB");
  }

 private:
  const Source& source_;
  uint64_t position_ = 0;
  uint64_t start_ = 0;
  std::string window_;
};

TypedValue take_value(HeaderCursor& cursor) {
  TypedValue value = {{}, {cursor.number<uint32_t>()}};
  if (value.type.element == ValueType::kString) return {cursor.string()};
  if (value.type.element == ValueType::kArray) value.type = {cursor.number<uint32_t>(), true};
  int bytes = value.type.element_bytes();
  if (value.type.element == ValueType::kArray) fail(Code::kUnsupported, "it is an array of arrays");
  if (bytes < 0)
    fail(Code::kFileError, "it is damaged: no type has the number ", value.type.element);
  auto copy_length = [&] {
    auto length = cursor.number<uint64_t>();
    value.bytes.append(reinterpret_cast<const char*>(&length), sizeof(length));
    return length;
  };
  uint64_t count = value.type.is_array ? copy_length() : 1;
  cursor.require_room(count, bytes == 0 ? sizeof(uint64_t) : bytes, "a count");
  if (bytes > 0) value.bytes += cursor.take(count * bytes);
  for (uint64_t i = 0; bytes == 0 && i < count; ++i) {
    uint64_t length = copy_length();
    value.bytes += cursor.take(length);
  }
  return value;
}

struct GgufTensor {
  std::string name;
  Type type = {DType::kF32, {}};
  BlockFormat format = BlockFormat::kNone;
  uint64_t offset = 0;
  uint64_t bytes = 0;
};

void take_description(HeaderCursor& cursor, GgufTensor& tensor) {
  auto rank = cursor.number<uint32_t>();
  if (rank > kMaxRank) fail(Code::kFileError, "it has ", rank, " axes");
  for (uint32_t axis = 0; axis < rank; ++axis) {
    auto size = cursor.number<uint64_t>();
    if (size > kMaxTensorBytes) fail(Code::kFileError, "it has the size ", size);
    tensor.type.shape.insert(0, static_cast<int64_t>(size));
  }
  auto number = cursor.number<uint32_t>();
  tensor.offset = cursor.number<uint64_t>();
  if (std::optional<BlockFormat> format = format_with_file_type(number)) {
    tensor.format = *format;
    tensor.bytes = checked_block_bytes(*format, tensor.type.shape);
    return;
  }
  const auto* plain = std::ranges::find(gguf::kPlainTypes, number, &gguf::PlainType::number);
  if (plain == gguf::kPlainTypes.end()) {
    const auto* other =
        std::ranges::find(kOtherFormats, number, [](const auto& each) { return each.first; });
    fail(Code::kUnsupported, "its block type is ",
         other != kOtherFormats.end() ? concat(other->second) : concat(number),
         ", which Tenon does not read");
  }
  tensor.type.dtype = plain->dtype;
  validate_shape(tensor.type.dtype, tensor.type.shape);
  tensor.bytes = byte_count(tensor.type.dtype, tensor.type.shape);
}

// Puts `subject` before any error's message. A shape that cannot be is the file's fault.
template <class Body>
auto concerning(const std::string& subject, const Body& body) try {
  return body();
} catch (const Error& error) {
  bool is_own = error.code() == Code::kShapeMismatch || error.code() == Code::kInvalidArgument;
  fail(is_own ? Code::kFileError : error.code(), subject, ": ", error.what());
}

struct GgufHeader {
  explicit GgufHeader(const Source& source) {
    HeaderCursor cursor(source);
    cursor.take(gguf::kMagic.size());
    auto version = cursor.number<uint32_t>();
    if (version != 0 && version % 0x1000000 == 0)
      fail(Code::kUnsupported, "it is GGUF for big-endian processors");
    if (version != 2 && version != 3)
      fail(Code::kUnsupported, "it is version ", version, " of GGUF, and Tenon reads 2 and 3");
    auto tensor_count = cursor.number<uint64_t>();
    auto key_count = cursor.number<uint64_t>();
    cursor.require_room(tensor_count, 24, "a count of tensors");
    cursor.require_room(key_count, 13, "a count of keys");
    if (std::max(tensor_count, key_count) > kMostGgufEntries)
      fail(Code::kLimitExceeded, "it has more than ", kMostGgufEntries, " tensors or keys");
    for (uint64_t i = 0; i < key_count; ++i) {
      std::string key = cursor.name();
      concerning("the key " + excerpt(key), [&] {
        if (!metadata.emplace(key, take_value(cursor)).second)
          fail(Code::kFileError, "it is there twice");
      });
    }
    for (uint64_t i = 0; i < tensor_count; ++i) {
      GgufTensor& tensor = tensors.emplace_back(GgufTensor{cursor.name()});
      concerning("the tensor " + excerpt(tensor.name), [&] { take_description(cursor, tensor); });
    }
    data_start = round_up(static_cast<int64_t>(cursor.position()), gguf::alignment_in(metadata));
    check_places(source.size() - std::min(data_start, source.size()));
  }

  // No two overlap, so they take little more memory than the file.
  void check_places(uint64_t room) const {
    std::vector<const GgufTensor*> order;
    for (const GgufTensor& tensor : tensors) {
      if (tensor.bytes > 0) order.push_back(&tensor);
    }
    std::ranges::stable_sort(order, {}, &GgufTensor::offset);
    uint64_t end = 0;
    for (const GgufTensor* tensor : order) {
      if (tensor->offset > room || tensor->bytes > room - tensor->offset) {
        fail(Code::kFileError, "it is cut short: the tensor ", excerpt(tensor->name), " takes ",
             tensor->bytes, " bytes from ", tensor->offset, ", of ", room);
      }
      if (tensor->offset < end)
        fail(Code::kFileError, "the tensor ", excerpt(tensor->name), " overlaps another");
      end = tensor->offset + tensor->bytes;
    }
  }

  std::string text_of(std::string_view key, std::string_view otherwise) const {
    auto found = metadata.find(key);
    return found != metadata.end() ? found->second.text() : std::string(otherwise);
  }

  Store::TypedMetadata metadata;
  std::vector<GgufTensor> tensors;
  uint64_t data_start = 0;
};

GgufHeader read_gguf_header(const Source& source) {
  if (!is_gguf(source)) {
    refuse_lookalikes(source);
    source.refuse("it is not a GGUF file");
  }
  return concerning(source.name(), [&] { return GgufHeader(source); });
}

Tensor read_gguf_tensor(Device& device, const Source& source, uint64_t start,
                        const GgufTensor& tensor) {
  RangeStream stream(source, start + tensor.offset, tensor.bytes);
  if (tensor.format == BlockFormat::kNone) return read_elements(device, stream, tensor.type);
  int64_t width = row_bytes(tensor.format, tensor.type.shape.back());
  return quantized_from_rows(
      device, tensor.format, tensor.type.shape,
      [&](int64_t /*first*/, int64_t count, std::byte* to) { stream.read(to, count * width); });
}

// The keys that describe a split are left out, since the store is whole.
void read_gguf_part(const Work& work, const Source& source, GgufHeader header, Store& store) {
  for (auto& [key, value] : header.metadata) {
    if (!key.starts_with(gguf::kSplitKeyPrefix)) store.set_metadata(key, std::move(value));
  }
  Tensors tensors(header.tensors.size());
  HostThreads(work.device, source.size()).run(std::ssize(tensors), [&](int64_t i) {
    work.cancellation.check();
    tensors[i] = read_gguf_tensor(work.device, source, header.data_start, header.tensors[i]);
  });
  for (size_t i = 0; i < tensors.size(); ++i) {
    const std::string& name = header.tensors[i].name;
    if (store.has(name)) source.refuse("the tensor ", excerpt(name), " is there twice");
    store.put({name, tensors[i]});
  }
}

// "-00001-of-00003.gguf", from a part's number and the text of the count.
std::string part_ending(const std::string& number, const std::string& count) {
  auto padded = [](const std::string& digits) {
    return std::string(5 - std::min<size_t>(digits.size(), 5), '0') + digits;
  };
  return concat("-", padded(number), "-of-", padded(count), ".gguf");
}

void read_gguf_parts(const Work& work, const Source& given, const GgufHeader& header,
                     Store& store) {
  const std::string count = header.text_of("split.count", "1");
  const std::string& path = given.name();
  size_t ending = part_ending("1", count).size();
  if (path.size() < ending || !path.ends_with(part_ending("1", count).substr(6))) {
    given.refuse("it is one of ", excerpt(count),
                 " parts, so it must be loaded by a path that ends like ",
                 excerpt(part_ending("1", count)));
  }
  for (int index = 0; concat(index) != count; ++index) {
    Source source(path.substr(0, path.size() - ending) + part_ending(concat(index + 1), count));
    GgufHeader own = read_gguf_header(source);
    if (own.text_of("split.no", "") != concat(index) || own.text_of("split.count", "") != count) {
      source.refuse("it is not part ", index + 1, " of ", count);
    }
    read_gguf_part(work, source, std::move(own), store);
  }
  if (std::string total = header.text_of("split.tensors.count", concat(store.count()));
      total != concat(store.count())) {
    given.refuse("its parts have ", store.count(), " tensors, and not ", excerpt(total));
  }
}

}  // namespace

uint32_t gguf::alignment_in(const Store::TypedMetadata& metadata) {
  auto found = metadata.find(kAlignmentKey);
  if (found == metadata.end()) return 32;
  uint32_t alignment = 0;
  if (found->second.type.name() == "u32")
    std::memcpy(&alignment, found->second.bytes.data(), sizeof(alignment));
  if (!std::has_single_bit(alignment))
    fail(Code::kInvalidArgument, kAlignmentKey, " must be a u32, and a power of 2");
  return alignment;
}

void read_gguf(const Work& work, const Source& source, Store& store) {
  GgufHeader header = read_gguf_header(source);
  std::string count = header.text_of("split.count", "1");
  if (count == "0" || count == "1") return read_gguf_part(work, source, std::move(header), store);
  read_gguf_parts(work, source, header, store);
}

}  // namespace tenon::io

// Writing version 3 of GGUF.
#include <algorithm>

#include "base/blocks.h"
#include "base/multiples.h"
#include "io/elements.h"
#include "io/gguf.h"
#include "io/tiles.h"
#include "ops/quantized.h"

namespace tenon::io {
namespace {

// These are llama.cpp's.
constexpr size_t kMostGgufNameBytes = 63;
constexpr size_t kMostGgufAxes = 4;

struct HeaderWriter {
  template <class T>
  void number(T value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
  }
  void string(std::string_view text) {
    number<uint64_t>(text.size());
    bytes += text;
  }
  void value(const TypedValue& own) {
    if (own.type.is_array) number(ValueType::kArray);
    number(own.type.element);
    if (own.type.element == ValueType::kString && !own.type.is_array) return string(own.bytes);
    bytes += own.bytes;
  }

  std::string bytes{gguf::kMagic};
};

// A transposed matrix has its blocks along the wrong axis, and so is saved as its values.
BlockFormat saved_format(const Store::Entry& entry) {
  std::optional<ops::Quantized> own = entry.tensor ? ops::as_quantized(entry.tensor) : std::nullopt;
  return own && !own->matrix.transposed ? own->matrix.format : BlockFormat::kNone;
}

int64_t saved_bytes(const Store::Entry& entry) {
  const auto& [dtype, shape] = entry.type();
  BlockFormat format = saved_format(entry);
  return format == BlockFormat::kNone ? byte_count(dtype, shape)
                                      : checked_block_bytes(format, shape);
}

uint32_t saved_type(const Store::Entry& entry) {
  if (entry.name.size() > kMostGgufNameBytes || entry.type().shape.size() > kMostGgufAxes) {
    fail(Code::kUnsupported, "GGUF cannot hold ", entry.name, ", which is ", entry.type(),
         ": a name has at most ", kMostGgufNameBytes, " bytes, and a tensor ", kMostGgufAxes,
         " axes");
  }
  if (saved_format(entry) != BlockFormat::kNone) return layout_of(saved_format(entry)).file_type;
  const auto* plain =
      std::ranges::find(gguf::kPlainTypes, entry.type().dtype, &gguf::PlainType::dtype);
  if (plain == gguf::kPlainTypes.end())
    fail(Code::kUnsupported, "GGUF cannot hold ", entry.name, ", which is ", entry.type().dtype);
  return plain->number;
}

std::string gguf_header(std::span<const Store::Entry> entries,
                        const Store::TypedMetadata& metadata) {
  HeaderWriter header;
  header.number<uint32_t>(3);
  header.number<uint64_t>(entries.size());
  header.number<uint64_t>(metadata.size());
  for (const auto& [key, value] : metadata) {
    if (key.starts_with(gguf::kSplitKeyPrefix))
      fail(Code::kInvalidArgument, "GGUF reserves the key ", key, " for files in parts");
    header.string(key);
    header.value(value);
  }
  int64_t offset = 0;
  for (const Store::Entry& entry : entries) {
    const Shape& shape = entry.type().shape;
    header.string(entry.name);
    header.number<uint32_t>(shape.size());
    for (size_t axis = shape.size(); axis-- > 0;) header.number(shape[axis]);
    header.number(saved_type(entry));
    header.number(offset);
    offset = dims::add(offset, round_up(saved_bytes(entry), gguf::alignment_in(metadata)));
  }
  return std::move(header.bytes);
}

}  // namespace

void store_save_gguf(const Work& work, const Store& store, std::string_view path) {
  std::vector<Store::Entry> entries = store.entries();
  Store::TypedMetadata metadata = store.metadata();
  int64_t alignment = gguf::alignment_in(metadata);
  std::string header = gguf_header(entries, metadata);
  std::vector<Store::Entry> plain = entries;
  std::erase_if(
      plain, [](const Store::Entry& entry) { return saved_format(entry) != BlockFormat::kNone; });
  std::vector<Ref<Buffer>> buffers = snapshot(work, plain);

  Replacement file = replace(path);
  auto pad_after = [&](int64_t bytes) {
    std::string zeros(round_up(bytes, alignment) - bytes, '\0');
    file.write(zeros.data(), zeros.size());
  };
  file.write(header.data(), header.size());
  pad_after(std::ssize(header));
  auto next = buffers.begin();
  for (const Store::Entry& entry : entries) {
    if (saved_format(entry) == BlockFormat::kNone) {
      write_elements(work.device, file, **next++, entry.type());
    } else {
      take_rows(work, entry.tensor,
                [&](std::span<const std::byte> rows) { file.write(rows.data(), rows.size()); });
    }
    pad_after(saved_bytes(entry));
  }
  file.commit();
}

}  // namespace tenon::io

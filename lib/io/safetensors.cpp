// The format: eight bytes of length, that much JSON, and then the elements with no gaps.
#include "io/safetensors.h"

#include <algorithm>

#include "io/elements.h"
#include "io/host_threads.h"
#include "io/json.h"
#include "io/lookalikes.h"
#include "io/narrow_floats.h"

namespace tenon::io {
namespace {

using Kind = JsonValue::Kind;

constexpr uint64_t kMaxHeaderBytes = 100'000'000;
constexpr std::string_view kMetadataName = "__metadata__";
// By DType. The format has no complex128.
constexpr std::array<std::string_view, 14> kTypeNames = {"BOOL", "I8",  "I16", "I32", "I64",
                                                         "U8",   "U16", "U32", "U64", "F16",
                                                         "BF16", "F32", "F64", "C64"};

struct Record {
  std::string name;
  std::optional<DType> dtype = {};
  std::optional<Shape> shape = {};
  Ints range = {};
  const NarrowFloat* narrow = nullptr;  // How the file holds `dtype`, if not as it is.
};

void read_type(const Source& source, Record& record, std::string_view name) {
  const auto* found = std::ranges::find(kTypeNames, name);
  record.narrow = find_narrow_float(name);
  if (found == kTypeNames.end() && record.narrow == nullptr) {
    source.refuse("tensor ", record.name, " has the type \"", name, "\", which Tenon lacks");
  }
  record.dtype = record.narrow ? kWidened : static_cast<DType>(found - kTypeNames.begin());
}

// Nothing if no tensor could have that type.
std::optional<uint64_t> stored_bytes(const Type& type, const NarrowFloat* narrow) {
  std::optional<uint64_t> bytes = checked_bytes(type);
  return bytes && narrow ? packed_bytes(*narrow, element_count(type.shape)) : bytes;
}

void read_field(const Source& source, Record& record, JsonPath path, const JsonValue& value) {
  const std::string& field = path[1];
  if (field == "dtype") {
    read_type(source, record, value.string);
  } else if (field == "shape" || field == "data_offsets") {
    if (value.kind != (path.size() == 2 ? Kind::kArray : Kind::kSize)) {
      source.refuse("the ", field, " of tensor ", record.name, " is not a list of sizes");
    }
    if (field == "shape" && !record.shape) record.shape.emplace();
    Ints& numbers = field == "shape" ? *record.shape : record.range;
    if (numbers.size() == kMaxRank) {
      source.refuse("the ", field, " of tensor ", record.name, " is past the limit of ", kMaxRank);
    }
    if (path.size() == 3) numbers.push_back(value.size);
  }
}

std::vector<Record> read_header(const Source& source, std::string_view json, Store& store) {
  std::vector<Record> records;
  read_json(source, json, [&](JsonPath path, const JsonValue& value) {
    if (path.size() < 2 && value.kind != Kind::kObject) {
      if (path.empty()) source.refuse("its header is not a JSON object");
      if (value.kind == Kind::kNull && path[0] == kMetadataName) return;
      source.refuse("the entry for ", path[0], " is not a JSON object");
    }
    if (path.empty()) return;
    if (path[0] != kMetadataName) {
      return path.size() == 1 ? records.push_back({path[0]})
                              : read_field(source, records.back(), path, value);
    }
    if (path.size() == 1) return;
    if (value.kind != Kind::kString) source.refuse("the metadata ", path[1], " is not a string");
    store_set_metadata(store, path[1], value.string);
  });
  return records;
}

// All of it is checked against the file's size before anything is allocated.
void check_layout(const Source& source, std::vector<Record>& records, uint64_t data_bytes) {
  for (const auto& [name, dtype, shape, range, narrow] : records) {
    if (!dtype || !shape || range.size() != 2) {
      source.refuse("tensor ", name, " lacks a dtype, a shape or two data_offsets");
    }
    Type type = {*dtype, *shape};
    if (range[1] < range[0] ||
        stored_bytes(type, narrow) != static_cast<uint64_t>(range[1] - range[0])) {
      source.refuse("tensor ", name, " is ", narrow ? concat(narrow->name, *shape) : concat(type),
                    ", which disagrees with its range ", range);
    }
  }
  std::ranges::stable_sort(records, {}, [](auto& r) { return std::pair(r.range[0], r.range[1]); });
  int64_t end = 0;
  for (const Record& record : records) {
    if (record.range[0] != end) {
      source.refuse("the range ", record.range, " of tensor ", record.name,
                    record.range[0] < end ? " overlaps the one before" : " leaves a gap before it");
    }
    end = record.range[1];
    if (static_cast<uint64_t>(end) > data_bytes) {
      source.refuse("it is cut short: tensor ", record.name, " ends at byte ", end,
                    " of the data, which has ", data_bytes);
    }
  }
  if (static_cast<uint64_t>(end) < data_bytes) {
    source.refuse("it leaves a gap of ", data_bytes - end, " bytes after the last tensor");
  }
}

uint64_t header_length(const Source& source) {
  if (!is_safetensors(source)) refuse_lookalikes(source);
  if (source.size() < 9) source.refuse("it is cut short, before its header");
  uint64_t length = 0;
  source.read(0, &length, sizeof(length));
  if (length > kMaxHeaderBytes && source.text(7, 2) == std::string_view("\0{", 2)) {
    source.refuse("its header of ", length, " bytes is past the limit of 100 MB");
  }
  if (!is_safetensors(source)) source.refuse("it is not a safetensors file");
  if (length > source.size() - sizeof(length)) source.refuse("it is cut short, within its header");
  if (length == 0) source.refuse("its header is empty");
  return length;
}

Tensor read_tensor(Device& device, const Source& source, uint64_t start, const Record& record) {
  Type type = {record.dtype.value(), record.shape.value()};
  RangeStream stored(source, start + record.range[0], record.range[1] - record.range[0]);
  if (record.narrow == nullptr) return read_elements(device, stored, type);
  WideningStream widened(*record.narrow, stored);
  return read_elements(device, widened, type);
}

std::string metadata_member(const Store::TypedMetadata& metadata) {
  std::string members;
  for (const auto& [key, value] : metadata) {
    members += concat(members.empty() ? "" : ",", quote_json(key), ":", quote_json(value.text()));
  }
  return members.empty() ? "" : concat(quote_json(kMetadataName), ":{", members, "}");
}

std::string write_header(std::span<const Store::Entry> entries,
                         const Store::TypedMetadata& metadata) {
  std::string members = metadata_member(metadata);
  int64_t end = 0;
  for (const Store::Entry& entry : entries) {
    const auto& [dtype, shape] = entry.type();
    if (dtype == DType::kComplex128) {
      fail(Code::kUnsupported, "safetensors cannot hold ", entry.name, ", which is complex128");
    }
    int64_t start = std::exchange(end, dims::add(end, byte_count(dtype, shape)));
    members += concat(members.empty() ? "" : ",", quote_json(entry.name), R"(:{"dtype":")",
                      kTypeNames[static_cast<size_t>(dtype)], R"(","shape":)", shape,
                      R"(,"data_offsets":)", Ints{start, end}, "}");
  }
  std::string header = concat("{", members, "}");
  header.resize((header.size() + 7) / 8 * 8, ' ');
  if (header.size() > kMaxHeaderBytes) {
    fail(Code::kLimitExceeded, "a header of ", header.size(), " bytes is past the limit of 100 MB");
  }
  return header;
}

}  // namespace

bool is_safetensors(const Source& source) {
  uint64_t length = 0;
  if (source.size() <= sizeof(length)) return false;
  source.read(0, &length, sizeof(length));
  return length <= kMaxHeaderBytes && source.text(sizeof(length), 1).find_first_of("{ \t\r\n") == 0;
}

void read_safetensors(Device& device, const Source& source, Store& store,
                      const std::function<bool(const std::string&)>& is_wanted) {
  uint64_t length = header_length(source);
  uint64_t start = sizeof(length) + length;
  std::vector<Record> records = read_header(source, source.text(sizeof(length), length), store);
  check_layout(source, records, source.size() - start);
  if (is_wanted)
    std::erase_if(records, [&](const Record& record) { return !is_wanted(record.name); });
  Tensors tensors(records.size());
  HostThreads(device, source.size()).run(std::ssize(records), [&](int64_t i) {
    tensors[i] = read_tensor(device, source, start, records[i]);
  });
  for (size_t i = 0; i < records.size(); ++i) store.put({records[i].name, tensors[i]});
}

void store_save(const Work& work, const Store& store, std::string_view path) {
  // With the widest elements first, each tensor is aligned for readers that map the file.
  std::vector<Store::Entry> entries = store.entries();
  std::ranges::stable_sort(entries, {}, [](auto& entry) { return -size_of(entry.type().dtype); });
  std::string header = write_header(entries, store.metadata());
  std::vector<Ref<Buffer>> buffers = snapshot(work, entries);

  Replacement file = replace(path);
  uint64_t length = header.size();
  file.write(&length, sizeof(length));
  file.write(header.data(), header.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    write_elements(work.device, file, *buffers[i], entries[i].type());
  }
  file.commit();
}

}  // namespace tenon::io

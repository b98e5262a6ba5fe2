// The format: eight bytes of length, that much JSON, and then the elements with no gaps.
#include "io/safetensors.h"

#include <algorithm>
#include <set>

#include "io/elements.h"
#include "io/json.h"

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
};

void read_field(const Source& source, Record& record, JsonPath path, const JsonValue& value) {
  const std::string& field = path[1];
  if (field == "dtype") {
    const auto* found = std::ranges::find(kTypeNames, value.string);
    if (found == kTypeNames.end()) {
      source.refuse("tensor ", record.name, " has the type \"", value.string,
                    "\", which Tenon lacks");
    }
    record.dtype = static_cast<DType>(found - kTypeNames.begin());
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
    store.set_metadata(path[1], value.string);
  });
  return records;
}

// All of it is checked against the file's size before anything is allocated.
void check_layout(const Source& source, std::vector<Record>& records, uint64_t data_bytes) {
  for (const auto& [name, dtype, shape, range] : records) {
    if (!dtype || !shape || range.size() != 2) {
      source.refuse("tensor ", name, " lacks a dtype, a shape or two data_offsets");
    }
    Type type = {*dtype, *shape};
    if (range[1] < range[0] || checked_bytes(type) != static_cast<uint64_t>(range[1] - range[0])) {
      source.refuse("tensor ", name, " is ", type, ", which disagrees with its range ", range);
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

// A header's length never spells text, since text has no zero bytes.
bool starts_like_safetensors(const Source& source) {
  std::string start = source.text(0, 9);
  return start.size() == 9 && start[7] == '\0' && start[8] == '{';
}

void load_into(Device& device, const Source& source, Store& store) {
  if (!starts_like_safetensors(source)) {
    refuse_lookalikes(source);
    source.refuse(source.size() < 9 ? "it is cut short, before its header"
                                    : "it is not a safetensors file");
  }
  uint64_t length = 0;
  source.read(0, &length, sizeof(length));
  if (length > kMaxHeaderBytes) {
    source.refuse("its header of ", length, " bytes is past the limit of 100 MB");
  }
  uint64_t start = sizeof(length) + length;
  if (start > source.size()) source.refuse("it is cut short, within its header");
  if (length == 0) source.refuse("its header is empty");
  std::vector<Record> records = read_header(source, source.text(sizeof(length), length), store);
  check_layout(source, records, source.size() - start);
  for (const auto& [name, dtype, shape, range] : records) {
    if (store.has(name)) source.refuse("tensor ", name, " is also in another shard");
    store.put({name, read_elements(device, source, start + range[0], {*dtype, *shape})});
  }
}

void load_shards(Device& device, const Source& index, const std::string& folder, Store& store) {
  if (index.size() > kMaxHeaderBytes) index.refuse("the index is past the limit of 100 MB");
  std::vector<std::pair<std::string, std::string>> homes;
  read_json(index, index.text(0, index.size()), [&](JsonPath path, const JsonValue& value) {
    if (path.size() != 2 || path[0] != "weight_map") return;
    if (value.string.empty() || value.string.find_first_of({"/\0", 2}) != std::string_view::npos) {
      index.refuse("the shard of tensor ", path[1], " is not the name of a file beside the index");
    }
    homes.emplace_back(path[1], value.string);
  });
  if (homes.empty())
    index.refuse("it is JSON with no weight_map, so it is not a checkpoint's index");
  std::set<std::string_view> loaded;
  for (const auto& [name, shard] : homes) {
    if (loaded.insert(shard).second) load_into(device, Source(folder + shard), store);
    if (!store.has(name)) index.refuse("tensor ", name, " is not in its shard, ", shard);
  }
}

std::string file_in(const std::string& folder) {
  for (const char* name : {"/model.safetensors", "/model.safetensors.index.json"}) {
    if (exists(folder + name)) return folder + name;
  }
  fail(Code::kFileError, folder, ": the folder has no model.safetensors, nor an index of shards");
}

std::string metadata_member(const Store::Metadata& metadata) {
  std::string members;
  for (const auto& [key, value] : metadata) {
    members += concat(members.empty() ? "" : ",", quote_json(key), ":", quote_json(value));
  }
  return members.empty() ? "" : concat(quote_json(kMetadataName), ":{", members, "}");
}

const Type& type_of(const Store::Entry& entry) {
  return entry.variable ? entry.variable->type() : entry.tensor.type();
}

std::string write_header(std::span<const Store::Entry> entries, const Store::Metadata& metadata) {
  std::string members = metadata_member(metadata);
  int64_t end = 0;
  for (const Store::Entry& entry : entries) {
    const auto& [dtype, shape] = type_of(entry);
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

std::unique_ptr<Store> store_load(Device& device, std::string_view path) {
  std::string file(path);
  if (is_folder(file)) file = file_in(file);
  Source source(file);
  auto store = std::make_unique<Store>();
  std::string start = source.text(0, 64);
  size_t first = start.find_first_not_of(" \t\r\n\xEF\xBB\xBF");  // Editors add a byte order mark.
  if (first != std::string::npos && start[first] == '{' && start.find('\0') == std::string::npos &&
      start.size() > 8) {
    load_shards(device, source, folder_of(file), *store);
  } else {
    load_into(device, source, *store);
  }
  return store;
}

std::unique_ptr<Store> store_load_memory(Device& device, const void* data, size_t bytes) {
  auto store = std::make_unique<Store>();
  load_into(device, Source(data, bytes), *store);
  return store;
}

void store_save(const Work& work, const Store& store, std::string_view path) {
  // With the widest elements first, each tensor is aligned for readers that map the file.
  std::vector<Store::Entry> entries = store.entries();
  std::ranges::stable_sort(entries, {}, [](auto& entry) { return -size_of(type_of(entry).dtype); });
  std::string header = write_header(entries, store.metadata());
  std::vector<Ref<Buffer>> buffers = snapshot(work, entries);

  Replacement file(path);
  uint64_t length = header.size();
  file.write(&length, sizeof(length));
  file.write(header.data(), header.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    write_elements(work.device, file, *buffers[i], type_of(entries[i]));
  }
  file.commit();
}

}  // namespace tenon::io

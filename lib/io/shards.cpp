#include "io/shards.h"

#include <map>

#include "io/json.h"
#include "io/lookalikes.h"
#include "io/safetensors.h"

namespace tenon::io {
namespace {

constexpr uint64_t kMaxIndexBytes = 100'000'000;

struct Index {
  std::vector<std::string> shards;  // In the order that they are first named.
  std::map<std::string, std::vector<std::string>> tensors_by_shard;
  std::unordered_map<std::string, std::string> shard_by_tensor;
};

// The one spelling of a path that stays within its folder, and otherwise empty.
std::string normalized(std::string_view path) {
  if (path.starts_with('/') || path.find('\0') != std::string_view::npos) return {};
  std::string normal;
  for (size_t start = 0; start < path.size();) {
    std::string_view part = path.substr(start, path.find('/', start) - start);
    start += part.size() + 1;
    if (part == "..") return {};
    if (!part.empty() && part != ".") normal += concat(normal.empty() ? "" : "/", part);
  }
  return normal;
}

Index read_index(const Source& source) {
  if (source.size() > kMaxIndexBytes) source.refuse("the index is past the limit of 100 MB");
  const std::string text = source.text(0, source.size());
  Index index;
  read_json(source, text, [&](JsonPath path, const JsonValue& value) {
    if (path.size() != 2 || path[0] != "weight_map") return;
    std::string shard = normalized(value.string);
    if (shard.empty()) {
      source.refuse("the shard of tensor ", path[1], ", \"", excerpt(value.string),
                    "\", is not a file beside the index or in a folder beneath it");
    }
    if (!index.tensors_by_shard.contains(shard)) index.shards.push_back(shard);
    index.tensors_by_shard[shard].push_back(path[1]);
    index.shard_by_tensor.emplace(path[1], std::move(shard));
  });
  if (index.shards.empty()) {
    source.refuse("it is JSON text with no weight_map, so it is not a checkpoint's index, but ",
                  "perhaps a configuration or from a download that failed: ", excerpt(text));
  }
  return index;
}

}  // namespace

void read_shards(Device& device, const Source& index, Store& store) {
  const Index map = read_index(index);
  std::vector<Store::Entry> entries;
  std::unordered_map<std::string, int> copies;
  for (const std::string& shard : map.shards) {
    Store part;
    read_safetensors(device, Source(folder_of(index.name()) + shard), part,
                     [&](const std::string& name) {
                       auto home = map.shard_by_tensor.find(name);
                       bool elsewhere = home != map.shard_by_tensor.end() && home->second != shard;
                       return !elsewhere && ++copies[name] == 1;
                     });
    for (const std::string& name : map.tensors_by_shard.at(shard)) {
      if (!part.has(name)) index.refuse("tensor ", name, " is not in its shard, ", shard);
    }
    for (Store::Entry& entry : part.entries()) entries.push_back(std::move(entry));
    for (const auto& [key, value] : part.metadata()) store.set_metadata(key, value);
  }
  for (Store::Entry& entry : entries) {
    if (copies[entry.name] == 1) store.put(std::move(entry));
  }
}

}  // namespace tenon::io

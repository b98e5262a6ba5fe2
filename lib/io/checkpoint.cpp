#include "io/checkpoint.h"

#include <array>

#include "io/gguf.h"
#include "io/json.h"
#include "io/lookalikes.h"
#include "io/npz.h"
#include "io/safetensors.h"
#include "io/shards.h"
#include "io/zip.h"

namespace tenon::io {
namespace {

std::string file_in(const std::string& folder) {
  const std::array files = {folder + "/model.safetensors",
                            folder + "/model.safetensors.index.json"};
  for (const std::string& file : files) {
    if (exists(file)) return file;
  }
  // Opening a dangling link says what it lacks.
  for (const std::string& file : files) {
    if (!link_text(file).empty()) return file;
  }
  refuse_folder(folder);
}

// The length of a safetensors header can spell any other format's signature.
void read_file(const Work& work, const Source& source, Store& store) {
  if (!is_safetensors(source) && is_zip(source)) return read_npz(work, source, store);
  if (!is_safetensors(source) && is_gguf(source)) return read_gguf(work, source, store);
  read_safetensors(work, source, store);
}

}  // namespace

std::unique_ptr<Store> store_load(const Work& work, std::string_view path) {
  std::string file(path);
  if (is_folder(file)) file = file_in(file);
  Source source(file);
  auto store = std::make_unique<Store>();
  if (is_json_object(source)) {
    read_shards(work, source, *store);
  } else {
    read_file(work, source, *store);
  }
  return store;
}

std::unique_ptr<Store> store_load_memory(const Work& work, const void* data, size_t bytes) {
  Source source(data, bytes);
  if (is_json_object(source)) {
    source.refuse("it is JSON text, such as an index of shards, which only store_load reads, or ",
                  "the answer to a download that failed: ", excerpt(source.text(0, 512)));
  }
  auto store = std::make_unique<Store>();
  read_file(work, source, *store);
  return store;
}

}  // namespace tenon::io

// Stores as safetensors files.
#pragma once

#include <functional>

#include "io/file.h"
#include "io/store.h"

namespace tenon::io {

// Whether it starts as one: with a length within the limit, and then JSON.
bool is_safetensors(const Source& source);

// Adds a file's metadata to `store`, and all its tensors or those that are wanted.
void read_safetensors(Device& device, const Source& source, Store& store,
                      const std::function<bool(const std::string&)>& is_wanted = {});
void store_save(const Work& work, const Store& store, std::string_view path);

}  // namespace tenon::io

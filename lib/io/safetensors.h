// Stores as safetensors files.
#pragma once

#include "io/store.h"

namespace tenon::io {

// `path` is a file, the index of a sharded checkpoint, or a folder that holds either.
std::unique_ptr<Store> store_load(Device& device, std::string_view path);
std::unique_ptr<Store> store_load_memory(Device& device, const void* data, size_t bytes);
void store_save(const Work& work, const Store& store, std::string_view path);

}  // namespace tenon::io

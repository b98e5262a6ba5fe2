// Loading a store from whichever form a checkpoint has.
#pragma once

#include "io/store.h"

namespace tenon::io {

// `path` is a safetensors, GGUF or npz file, the index of a sharded checkpoint, or a model's
// folder.
std::unique_ptr<Store> store_load(const Work& work, std::string_view path);
std::unique_ptr<Store> store_load_memory(const Work& work, const void* data, size_t bytes);

}  // namespace tenon::io

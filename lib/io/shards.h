// Checkpoints in several safetensors files, with a JSON index that says which has each tensor.
#pragma once

#include "io/file.h"
#include "io/store.h"

namespace tenon::io {

// Takes each tensor from the shard that the index names. One that the index does not mention is
// taken too, if only one shard has it.
void read_shards(Device& device, const Source& index, Store& store);

}  // namespace tenon::io

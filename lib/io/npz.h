// NumPy's .npz files as stores.
#pragma once

#include "io/file.h"
#include "io/store.h"

namespace tenon::io {

// Adds each .npy file of a zip archive to `store`, under its name without that ending.
void read_npz(Device& device, const Source& source, Store& store);

}  // namespace tenon::io

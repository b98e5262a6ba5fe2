// The commands. Each finds its file first among the operands, and throws if it fails.
#pragma once

#include <tenon.h>

#include "options.h"

namespace cli {

void inspect(tn_device device, const Options& options);
void run(tn_device device, const Options& options);
void bench(tn_device device, const Options& options);

}  // namespace cli

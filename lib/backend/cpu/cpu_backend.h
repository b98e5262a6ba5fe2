// The CPU back end.
#pragma once

#include <memory>

#include "plan/backend.h"

namespace tenon::cpu {

std::unique_ptr<Backend> open_backend();

}  // namespace tenon::cpu

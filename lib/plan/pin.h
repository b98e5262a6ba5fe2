// Refusing a pinned convolution, in the same words on every back end.
#pragma once

#include <string_view>

#include "plan/group.h"

namespace tenon {

// Throws `code`, with the reason, the pin, the layer's shapes, batch and math mode, and `device`,
// which is the back end's description.
[[noreturn]] void refuse_pin(Code code, const Group& conv, std::string_view device,
                             std::string_view reason);

}  // namespace tenon

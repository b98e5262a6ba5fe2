// Everything that is specific to the operating system.
#pragma once

#include <cstddef>

namespace tenon::os {

// Memory aligned to a cache line, or null. Large blocks ask for huge pages.
void* allocate(size_t bytes) noexcept;
void free(void* memory, size_t bytes) noexcept;

// Registers handlers that run before a fork, and after it in the parent and in the child.
void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

}  // namespace tenon::os

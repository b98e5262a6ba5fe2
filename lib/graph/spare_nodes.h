// The memory of dead nodes, which the process keeps for the next ones.
#pragma once

namespace tenon {

// Each may lie in a page that is otherwise free, and keep it from the system.
void free_spare_nodes() noexcept;

}  // namespace tenon

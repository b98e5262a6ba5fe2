// The compiler's passes, in the order they run. Each takes time n log n at worst.
#pragma once

#include <functional>

#include "compile/census.h"
#include "compile/dataflow.h"
#include "compile/request.h"
#include "plan/backend.h"

namespace tenon {

// Turns views into strides, decomposes what the back end lacks, and merges repeated work. No
// rewrite changes an elementwise result's bits. It uses up the request's nodes.
Dataflow simplify(Request& request, const Backend& backend);
Census take_census(Request& request, const Backend& backend);
// The same as `simplify` for these nodes alone, which have been made. Operands come first.
Dataflow simplify_some(Request& request, Census& census, const Backend& backend,
                       std::span<const int32_t> nodes, std::span<const Request::Result> results);
// Whether a node is sure to become one operation with contiguous results of its own.
bool becomes_kernel(const Node& node, const Request& request, const Backend& backend);

// Gathers the operations that something needs into clusters: one each, unless `enabled`.
void fuse(Dataflow& flow, bool enabled);
// Works out a cluster's loop again, once sizes have changed. False if no one loop fits it now.
bool refit(const Dataflow& flow, Cluster& cluster);

// Orders the clusters so that temporaries die early and updates can overwrite their variables.
void schedule(Dataflow& flow);

// Gives every stored value a place, and fills in all of the plan but its steps.
void assign_slots(Dataflow& flow, Plan& plan);

// Each cluster as a back end sees it, in order.
void for_each_group(const Dataflow& flow, const std::function<void(Group&)>& take);
std::vector<Group> emit_groups(const Dataflow& flow);
// The group that reverses `update`, the group of an operation that `can_be_undone`.
Group emit_undo(const Dataflow& flow, const Operation& operation, Group update);

}  // namespace tenon

// This folder's sources, which are compiled as one.
#include "plan/control.cpp"
#include "plan/custom_group.cpp"
#include "plan/geometry.cpp"
#include "plan/group.cpp"
#include "plan/load.cpp"
#include "plan/packed_cache.cpp"
#include "plan/plan.cpp"
#include "plan/refusals.cpp"

// Whether this build checks its own invariants.
#pragma once

namespace tenon {

#ifdef NDEBUG
inline constexpr bool kDebugBuild = false;
#else
inline constexpr bool kDebugBuild = true;
#endif

}  // namespace tenon

// Error handles that need no entry, for when a call cannot make one. Releasing them does nothing.
#pragma once

#include <initializer_list>

#include "capi/table.h"

namespace tenon::capi {

struct PermanentError {
  Handle handle;
  Code code;
  const char* message;
};

inline constexpr PermanentError kOutOfMemory = {make_handle(kFirstGeneration, 0),
                                                Code::kOutOfMemory, "the host is out of memory"};
inline constexpr PermanentError kOutOfHandles = {
    make_handle(kFirstGeneration, 1), Code::kLimitExceeded,
    "the limit of 2^26 live handles is reached: release some"};
inline constexpr PermanentError kStaleOwner = {
    make_handle(kFirstGeneration, 2), Code::kStaleHandle,
    "the scope is stale: it has been released, or its device has been closed"};

inline const PermanentError* find_permanent(Handle handle) {
  for (const PermanentError* error : {&kOutOfMemory, &kOutOfHandles, &kStaleOwner}) {
    if (error->handle == handle) return error;
  }
  return nullptr;
}

}  // namespace tenon::capi

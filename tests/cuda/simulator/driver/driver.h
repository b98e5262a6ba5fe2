// The simulated driver's state, and the frame that every call into it runs in. A call *returns* an
// error that a sound program may meet, and *throws* a Fault, which is a finding, for a mistake.
#pragma once

#include <cuda.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <type_traits>
#include <vector>

#include "driver/stream.h"
#include "interpreter/fault.h"
#include "interpreter/memory.h"
#include "simulator.h"

namespace simulator {

struct Device {
  int capability = 90;
  int multiprocessors = 132;
  uint64_t memory_bytes = 85029158912;

  int shared_bytes_per_block() const;
};

inline constexpr int kSharedBytesUnasked = 48 * 1024;
inline constexpr int kMaxThreads = 1024;
inline constexpr std::array<uint32_t, 3> kMaxBlock = {1024, 1024, 64};
inline constexpr std::array<uint32_t, 3> kMaxGrid = {2147483647, 65535, 65535};

// A device's primary context.
struct Context {
  Device device;
  int ordinal = 0;
  int retains = 0;
  CUresult fault = CUDA_SUCCESS;  // Sticky.
  uint64_t allocated_bytes = 0;
  // The legacy stream first. A destroyed stream stays while it has work.
  std::vector<std::shared_ptr<Stream>> streams;
};

// What the driver knows of an allocation.
struct Region {
  Context* context = nullptr;
  uint64_t bytes = 0;
  bool is_pinned = false;
  bool is_freed = false;  // The free is still in a stream.
  int64_t device_writes = 0;
  std::vector<Use> uses;
};

struct Driver {
  struct PlannedFailure {
    std::string prefix;
    int64_t calls_left = 0;
    CUresult error = CUDA_SUCCESS;
  };

  std::recursive_mutex mutex;
  bool is_initialised = false;
  int device_count = 0;
  std::array<Context, 16> contexts;
  Memory memory;
  std::map<uint64_t, Region> regions;
  // Handles are numbers that are never used twice. The lowest ones name the special streams.
  std::map<uintptr_t, std::shared_ptr<Object>> objects;
  uintptr_t next_handle = 0x1000;
  uint64_t clock = 0;  // Advances when work is queued and when it runs.

  PlannedFailure planned;
  std::string findings;
  bool has_unmet_finding = false;
  std::string launches;
  std::map<std::string, int64_t> counters;
  std::map<std::string, std::map<int32_t, SimulatorSharedAccess>> shared_accesses;
};

Driver& driver();
CUresult configure(const char* devices);
void report(const std::string& finding);
// Throws a Fault if the calling thread has none.
Context& current_context();
// Fails a synchronising call if a finding has not yet done so.
CUresult outcome_of_wait(Context& context);
void release_region(uint64_t address);

// Throws a Fault that names `problem` unless `condition` holds.
void require(bool condition, const char* problem, CUresult code = CUDA_ERROR_INVALID_VALUE);

uintptr_t add_object(std::shared_ptr<Object> object, const char* kind);
const std::shared_ptr<Object>& find_object(const void* handle, const char* kind);

template <class Handle, class T>
void publish(Handle* handle, std::shared_ptr<T> object) {
  require(handle != nullptr, "there is nowhere to put the handle");
  *handle = reinterpret_cast<Handle>(add_object(std::move(object), T::kKind));
}

template <class T>
std::shared_ptr<T> find(const void* handle) {
  return std::static_pointer_cast<T>(find_object(handle, T::kKind));
}

template <class T>
void destroy(const void* handle) {
  find_object(handle, T::kKind);
  driver().objects.erase(reinterpret_cast<uintptr_t>(handle));
}

enum class Needs : uint8_t {
  kNothing,
  kInitialisation,
  kContext,  // One that has faulted will do, so that a program can still clean up.
  kSoundContext,
};

// What a call returns without running, or success.
CUresult admit(const char* name, Needs needs);
// Translates the exception that is being handled.
CUresult refuse(const char* name);

// Runs `body` under the driver's lock. It may return a result.
template <class Body>
CUresult call(const char* name, Needs needs, Body body) {
  const std::lock_guard lock(driver().mutex);
  try {
    CUresult result = admit(name, needs);
    if (result != CUDA_SUCCESS) return result;
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
    } else {
      result = body();
    }
    return result == CUDA_SUCCESS && needs >= Needs::kContext ? current_context().fault : result;
  } catch (...) {
    return refuse(name);
  }
}

template <class Body>
CUresult call(const char* name, Body body) {
  return call(name, Needs::kSoundContext, body);
}

}  // namespace simulator

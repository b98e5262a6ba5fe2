// A device's hold on its GPU: the primary context, and the one stream that orders all its work.
// Buffers and plans share it, since they may outlive the device.
#pragma once

#include <atomic>
#include <memory>
#include <string_view>

#include "backend/cuda/runtime/driver.h"

namespace tenon::cuda {

class Context;

// Makes a context current on this thread, and then puts the caller's back.
class Current {
 public:
  explicit Current(const Context& context) noexcept;
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current();

 private:
  const Driver& driver_;
  bool pushed_;
};

// An object of the driver's, which must not outlive its Context. Any thread may drop it.
template <class Object>
struct Destroy {
  void operator()(Object* object) const noexcept {
    Current current(*context);
    destroy(object);
  }

  const Context* context = nullptr;
  CUresult (*destroy)(Object*) = nullptr;
};
template <class Object>
using Owned = std::unique_ptr<Object, Destroy<Object>>;

struct Free {
  void operator()(std::byte* memory) const noexcept;

  const Context* context = nullptr;
};
// The back end's own device memory, which no pool counts.
using Block = std::unique_ptr<std::byte, Free>;

inline CUdeviceptr address_of(const void* memory) { return reinterpret_cast<CUdeviceptr>(memory); }

class Context {
 public:
  explicit Context(int ordinal);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  // Both throw kDeviceLost if the device has faulted.
  void refuse_if_lost() const;
  [[nodiscard]] Current enter() const;
  // Throws unless a call succeeded. `action` is such as "launching a kernel".
  void check(CUresult result, std::string_view action) const {
    if (result != CUDA_SUCCESS) refuse(result, action);
  }
  // For a failure that leaves variables half written. From then on, `enter` throws.
  [[noreturn]] void lose() const;

  // Both are ordered by the stream, and need no current context. Null if there is no room.
  void* allocate(size_t bytes) const noexcept;
  void free(void* memory) const noexcept;
  // Waits for the stream where nothing may throw. After a fault, nothing is running anyway.
  void drain() const noexcept;

  // These need the context to be current.
  Block new_block(size_t bytes) const;
  Owned<CUstream_st> new_stream() const;
  Owned<CUevent_st> new_event(CUevent_flags flags = CU_EVENT_DISABLE_TIMING) const;
  void record(const Owned<CUevent_st>& event) const;
  void wait(const Owned<CUevent_st>& event) const;
  void synchronize() const;

  CUstream stream() const { return stream_.get(); }

  const Driver driver = start_driver();
  const Gpu gpu;

 private:
  friend class Current;

  struct Release {
    void operator()(CUcontext /*primary*/) const noexcept;

    const Context* context;
  };

  [[noreturn]] void refuse(CUresult result, std::string_view action) const;
  void note_fault(CUresult result) const noexcept;
  void check_wait(CUresult result) const;

  mutable std::atomic<CUresult> fault_{CUDA_SUCCESS};  // The first.
  std::unique_ptr<CUctx_st, Release> primary_{nullptr, {this}};
  Owned<CUstream_st> stream_;
};

}  // namespace tenon::cuda

// What the compiler and the runtime need of a back end. Any method may be called from any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "graph/tensor.h"
#include "memory/pool.h"
#include "plan/group.h"
#include "plan/plan.h"

namespace tenon {

// The memory of one run, indexed by slot.
struct Bindings {
  // Device addresses, except that the scalar table is on the host.
  std::span<std::byte* const> addresses;
  // Null for the scalar table, and for an empty arena.
  std::span<const Ref<Buffer>> buffers;
  // If not null, receives the nanoseconds that each step took.
  int64_t* step_nanoseconds = nullptr;
};

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  // Memory.
  virtual Pool& pool() = 0;
  virtual void upload(Buffer& to, const void* from) = 0;
  virtual void download(void* to, const Buffer& from, size_t bytes) = 0;

  // Planning. A fused primitive with no kernel is decomposed, and an input whose strides are
  // refused is copied first. Contiguous inputs are always accepted.
  virtual bool has_kernel(const Node& fused) const = 0;
  virtual bool accepts_strides(const Node& anchor, size_t input, IntSpan strides) const = 0;
  virtual bool takes_epilogue(const Node& anchor) const = 0;

  // The options that shape kernels, as one word of every key.
  virtual int64_t variant() const = 0;
  // Also raises the plan's workspace figures to what this kernel needs.
  virtual std::unique_ptr<Kernel> build(const Group& group, int64_t variant, Plan& plan) = 0;

  // Allocates all that it cannot do without before the first launch, so that afterwards only a
  // step whose primitive `can_fail` throws. Before it does, the steps that ran are undone.
  virtual void run(const Plan& plan, const Bindings& bindings) = 0;
  virtual void synchronize() = 0;

  // The options, counters and caches that the runtime leaves to the back end. False or nothing
  // means that it has no such thing; a bad value throws.
  virtual bool set_option(Option option, int64_t value) = 0;
  virtual std::optional<int64_t> option(Option option) const = 0;
  virtual std::optional<int64_t> stat(Stat stat) const = 0;
  virtual void clear_packed() = 0;
};

}  // namespace tenon

// What the compiler and the runtime need of a back end. Any method may be called from any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "graph/tensor.h"
#include "memory/pool.h"
#include "plan/group.h"
#include "plan/plan.h"

namespace tenon {

// The memory of one run, indexed by slot.
struct Bindings {
  bool is_timed() const { return step_nanoseconds != nullptr; }

  // Device addresses, except that the scalar table is on the host.
  std::span<std::byte* const> addresses;
  // Null for the scalar table and for an empty arena. A body has only those of whole, constant
  // inputs.
  std::span<const Ref<Buffer>> buffers;
  // If not null, receives the nanoseconds that each step took.
  int64_t* step_nanoseconds = nullptr;
  // If not null, is asked before each of the plan's cancellable steps.
  const Cancellation* cancellation = nullptr;
  // If not null, is told when the run has its workspace, and of its callbacks.
  Turn* turn = nullptr;
};

// Which of a machine's devices a back end drives.
struct Place {
  enum class Kind : uint8_t { kCpu, kCuda };

  Kind kind = Kind::kCpu;
  int ordinal = 0;

  bool is_host() const { return kind == Kind::kCpu; }
  bool operator==(const Place&) const = default;
};

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  virtual Place place() const = 0;
  // Such as "NVIDIA H100 80GB HBM3, sm_90".
  virtual std::string description() const = 0;

  // Memory. The caller's is on the host, and a copy is done with it when it returns.
  virtual Pool& pool() = 0;
  virtual void upload(Buffer& to, const void* from) = 0;
  virtual void download(void* to, const Buffer& from, size_t bytes) = 0;
  // Copies from a buffer of any device in the same place.
  virtual void copy(Buffer& to, const Buffer& from) = 0;
  // Takes memory in this place that another library wrote. `releaser` falls due once the device has
  // finished with it.
  virtual Ref<Buffer> borrow(const void* data, size_t bytes, Releaser releaser) {
    return Buffer::borrow(data, bytes, releaser);
  }

  // Planning. A fused primitive with no kernel is decomposed, and an input whose strides are
  // refused is copied first. Contiguous inputs are always accepted.
  virtual bool has_kernel(const Node& fused) const = 0;
  virtual bool accepts_strides(const Node& anchor, size_t input, IntSpan strides) const = 0;
  virtual bool takes_epilogue(const Node& anchor) const = 0;
  // Whether an anchor's kernel can take elements of type `narrow` for those that they widen to.
  virtual bool reads_narrow(const Node& /*anchor*/, DType /*narrow*/) const { return false; }

  // The options that shape kernels, as one word of every key.
  virtual int64_t variant() const = 0;
  // Also raises the plan's workspace figures to what this kernel needs.
  virtual std::unique_ptr<Kernel> build(const Group& group, int64_t variant, Plan& plan) = 0;
  // Whether `run` follows the locations of steps, and so they may share kernels.
  virtual bool shares_kernels() const { return false; }
  // Whether the plan's earlier steps will keep this step's weight in the panels of its transpose.
  // The step is then built again, with Group::is_weight_turned.
  virtual bool finds_weight_turned(const Group& /*group*/, const Kernel& /*kernel*/,
                                   const Plan& /*plan*/) const {
    return false;
  }
  // Called for each step, with its group over the plan's own slots.
  virtual void note_step(const Group& /*group*/, const Kernel& /*kernel*/, Plan& /*plan*/) {}
  // Called once all the plan's kernels are built.
  virtual void link(Plan& /*plan*/) {}

  // Follows run_steps.h. It allocates all that it needs before the first launch, so that afterwards
  // only a cancellation throws, or a step whose primitive `can_fail`. A device that runs ahead of
  // the host reports such a failure from a later `download` or `synchronize`, and leaves the old
  // value in each output that replaces a variable.
  virtual void run(const Plan& plan, const Bindings& bindings) = 0;
  virtual void synchronize() = 0;
  // Throws if a run that a value depends on has failed, and waits if need be. It is for values that
  // are about to enter a variable or leave the library.
  virtual void confirm(const Buffer& /*value*/) {}

  // The options, counters and caches that the runtime leaves to the back end. False or nothing
  // means that it has no such thing; a bad value throws.
  virtual bool set_option(Option option, int64_t value) = 0;
  virtual std::optional<int64_t> option(Option option) const = 0;
  virtual std::optional<int64_t> stat(Stat stat) const = 0;
  virtual void clear(Cache cache) = 0;
  // Where compiled kernels are kept between processes. Empty for nowhere.
  virtual void set_cache_folder(const std::string& /*path*/) {}

  // A back end that computes on the host tells it of its threads.
  RunQueue runs;
};

}  // namespace tenon

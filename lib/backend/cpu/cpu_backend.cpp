#include "backend/cpu/cpu_backend.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>

#include "backend/cpu/kernels.h"
#include "backend/cpu/product/dot_operands.h"
#include "backend/cpu/weight/held_weights.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "kernels/cpu/levels.h"
#include "memory/counted_source.h"
#include "plan/packed_cache.h"
#include "plan/refusals.h"
#include "plan/run_steps.h"

namespace tenon::cpu {
namespace {

// Small plans take their workspace from the stack, which spares them the pool's lock.
constexpr int64_t kStackWorkspaceBytes = int64_t{16} << 10;
constexpr int64_t kSmallestFusedDraw = int64_t{4} << 20;

// See run_steps. Each kernel has finished when its launch returns.
struct Executor {
  using Clock = std::chrono::steady_clock;

  void run(const Kernel& kernel) const { static_cast<const CpuKernel&>(kernel).launch(context); }

  void run_shared(const Step& step) {
    std::byte* addresses[Step::kMostLocations];
    context.locations = &context.plan.locations[step.first_location];
    for (uint32_t i = 0; i < step.location_count; ++i) {
      addresses[i] = slots[context.locations[i].slot] + context.locations[i].offset;
    }
    bindings.addresses = {addresses, step.location_count};
    run(*step.kernel);
    return_to_slots();
  }
  void return_to_slots() {
    bindings.addresses = slots;
    context.locations = nullptr;
  }

  size_t launch(size_t number) {
    const Step& step = context.plan.steps[number];
    step.location_count == 0 ? run(*step.kernel) : run_shared(step);
    return number + 1;
  }
  void mark(size_t done) {
    Clock::time_point start = std::exchange(last_mark, Clock::now());
    if (done == 0) return;
    context.bindings.step_nanoseconds[done - 1] =
        std::chrono::nanoseconds(last_mark - start).count();
  }
  void finish(size_t /*next*/) const {}
  void undo(size_t index) {
    return_to_slots();  // A shared kernel may have thrown.
    run(*context.plan.undos[index].kernel);
  }
  void abandon(size_t /*next*/) const {}

  Launch context;
  Bindings& bindings;                      // The context's.
  std::span<std::byte* const> slots = {};  // The addresses of the plan's own.
  Clock::time_point last_mark = {};
};

class CpuBackend final : public Backend {
 public:
  CpuBackend() { runs.set_threads(workers_.threads(), workers_.cpus()); }

  tenon::Place place() const override { return {}; }
  std::string description() const override { return concat("CPU, ", name(best_level())); }

  Pool& pool() override { return *pool_; }
  void upload(Buffer& to, const void* from) override {
    if (to.bytes() != 0) std::memcpy(to.data(), from, to.bytes());
  }
  void download(void* to, const Buffer& from, size_t bytes) override {
    copy_plainly(to, from, bytes);
  }
  void copy(Buffer& to, const Buffer& from) override { copy_plainly(to.data(), from, to.bytes()); }

  bool has_kernel(const Node& fused) const override {
    return kernel_for(fused.primitive).has_kernel(fused);
  }
  bool accepts_strides(const Node& anchor, size_t input, IntSpan strides) const override {
    return kernel_for(anchor.primitive).accepts_strides(anchor, input, strides);
  }
  bool takes_epilogue(const Node& anchor) const override {
    // A small draw leaves the loop that reads it free to be a product's epilogue.
    if (anchor.primitive == Primitive::kRandomBits) {
      return byte_count(anchor.type.dtype, anchor.type.shape) >= kSmallestFusedDraw;
    }
    return kernel_for(anchor.primitive).epilogue == Epilogue::kFused;
  }
  bool reads_narrow(const Node& anchor, DType narrow) const override {
    if (anchor.primitive == Primitive::kArgReduce) {
      return narrow == DType::kBool || compute_type(narrow) != narrow;
    }
    return (anchor.primitive == Primitive::kDot || anchor.primitive == Primitive::kScatter) &&
           is_narrow_integer(narrow);
  }

  int64_t variant() const override { return static_cast<int64_t>(level_.load()); }

  std::unique_ptr<Kernel> build(const Group& group, int64_t variant, Plan& plan) override {
    auto simd = static_cast<Simd>(variant);
    auto kernel = group.is_weight_turned ? build_turned_dot(group, simd)
                                         : kernel_for(group.primitive).build.value()(group, simd);
    plan.workspace_bytes = std::max(plan.workspace_bytes, whole_lines(kernel->workspace_bytes));
    plan.thread_workspace_bytes =
        std::max(plan.thread_workspace_bytes, whole_lines(kernel->thread_workspace_bytes));
    return kernel;
  }
  bool shares_kernels() const override { return true; }
  bool finds_weight_turned(const Group& group, const Kernel& kernel,
                           const Plan& plan) const override {
    return reads_turned(group, static_cast<const CpuKernel&>(kernel), plan);
  }
  void note_step(const Group& group, const Kernel& kernel, Plan& plan) override {
    note_weight_uses(group, static_cast<const CpuKernel&>(kernel), plan);
  }
  void link(Plan& plan) override {
    for (const Plan::Output& output : plan.outputs) {
      if (output.replaces >= 0 && !output.is_edit)
        plan.weights.add_plain(Plan::kFirstInputSlot + output.replaces);
    }
    plan.weights.finish();
  }

  void run(const Plan& plan, const Bindings& given) override;
  void synchronize() override {}  // A run has ended when `run` returns.

  bool set_option(Option option, int64_t value) override;
  std::optional<int64_t> option(Option option) const override;
  std::optional<int64_t> stat(Stat stat) const override { return packed_.stat(stat); }
  void clear(Cache cache) override {
    if (cache == Cache::kPacked) packed_.clear();
  }

 private:
  void set_level(int64_t value);

  Pool::Owner pool_ = Pool::open_on_host();
  Workers workers_;
  PackedCache packed_{*pool_, counted_against(*pool_, {os::allocate, os::free})};
  std::atomic<Simd> level_{best_level()};
  std::atomic<bool> flush_subnormals_{false};
};

void CpuBackend::run(const Plan& plan, const Bindings& given) {
  int threads = workers_.threads();
  int64_t bytes = plan.workspace_bytes + threads * plan.thread_workspace_bytes;
  int64_t holding_bytes = HeldWeights::storage_bytes(plan, given);
  bytes += holding_bytes;
  alignas(64) std::byte on_stack[kStackWorkspaceBytes];
  Ref<Buffer> pooled;
  if (bytes > kStackWorkspaceBytes) pooled = pool_->allocate(bytes, Pool::Use::kScratch);
  std::byte* workspace = pooled ? pooled->data() : on_stack;

  Bindings bindings = given;
  HeldWeights weights;
  Executor executor{{.plan = plan,
                     .bindings = bindings,
                     .workers = workers_,
                     .threads = threads,
                     .packed = packed_,
                     .workspace = workspace,
                     .thread_workspaces = workspace + plan.workspace_bytes,
                     .thread_workspace_stride = plan.thread_workspace_bytes},
                    bindings};
  if (holding_bytes > 0) {
    bindings.addresses = weights.hold(executor.context, workspace + bytes - holding_bytes);
    executor.context.weights = &weights;
  }
  if (given.turn != nullptr) given.turn->end_allocating();
  executor.slots = bindings.addresses;
  StandardFloatMode mode(flush_subnormals_.load(std::memory_order_relaxed));
  run_steps(plan, bindings, executor);
}

void CpuBackend::set_level(int64_t value) {
  if (value < 0 || value >= std::ssize(kLevels)) {
    fail(Code::kInvalidArgument, "value is ", value, ", which is not a SIMD level");
  }
  auto level = static_cast<Simd>(value);
  if (!is_supported(level)) {
    fail(Code::kUnsupported, "this processor lacks ", name(level), "; its best SIMD level is ",
         name(best_level()));
  }
  level_ = level;
}

bool CpuBackend::set_option(Option option, int64_t value) {
  switch (option) {
    case Option::kThreads:
      workers_.set_threads(value);
      runs.set_threads(workers_.threads(), workers_.cpus());
      return true;
    case Option::kSimd:
      set_level(value);
      return true;
    case Option::kFlushSubnormals:
      flush_subnormals_ = checked_switch(value, "flushing subnormals");
      return true;
    default:
      return packed_.set_option(option, value);
  }
}

std::optional<int64_t> CpuBackend::option(Option option) const {
  switch (option) {
    case Option::kThreads:
      return workers_.threads();
    case Option::kSimd:
      return variant();
    case Option::kFlushSubnormals:
      return flush_subnormals_ ? 1 : 0;
    default:
      return packed_.option(option);
  }
}

}  // namespace

std::unique_ptr<Backend> open_backend() { return std::make_unique<CpuBackend>(); }

}  // namespace tenon::cpu

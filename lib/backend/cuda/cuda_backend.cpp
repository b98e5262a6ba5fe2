#include "backend/cuda/cuda_backend.h"

#include <bit>

#include "backend/cuda/kernels.h"
#include "backend/cuda/runtime/linked_plan.h"
#include "backend/cuda/runtime/run.h"
#include "base/error.h"
#include "memory/counted_source.h"
#include "plan/refusals.h"

namespace tenon::cuda {
namespace {

// A block may be reused at once, since whatever touches it next comes later on the stream.
Pool::Source device_memory(const std::shared_ptr<const Context>& context) {
  return {[context](size_t bytes) { return context->allocate(bytes); },
          [context](void* memory, size_t /*bytes*/) { context->free(memory); },
          /*on_host=*/false};
}

// The same, but reports a lost device as such, and not as a lack of memory.
Pool::Source tensor_memory(const std::shared_ptr<const Context>& context) {
  Pool::Source source = device_memory(context);
  source.allocate = [context](size_t bytes) {
    void* memory = context->allocate(bytes);
    if (memory == nullptr) context->refuse_if_lost();
    return memory;
  };
  return source;
}

// Another library's memory, which it gets back only once the stream has finished with it.
struct Loan {
  static void end(uint64_t user) {
    std::unique_ptr<Loan> loan(std::bit_cast<Loan*>(user));
    loan->context->drain();
    if (loan->releaser.callback != nullptr) loan->releaser.callback(loan->releaser.user);
  }

  std::shared_ptr<const Context> context;
  Releaser releaser;
};

class CudaBackend final : public Backend {
 public:
  // Needs the context current.
  CudaBackend(const std::shared_ptr<const Context>& context, int ordinal)
      : context_(context),
        ordinal_(ordinal),
        modules_(context),
        pool_(Pool::open(tensor_memory(context))),
        packed_(*pool_, counted_against(*pool_, device_memory(context))),
        queue_(*context) {
    // Mapping memory is far slower here than on the host, and arenas are larger.
    pool_->set_retain_limit(properties().memory_bytes / 2);
  }

  ~CudaBackend() override {
    context_->drain();  // Queued work uses the pinned memory, and the libraries' handles.
    Current current(*context_);
    libraries_.clear();
  }

  Place place() const override { return {Place::Kind::kCuda, ordinal_}; }
  std::string description() const override { return properties().description(); }

  Pool& pool() override { return *pool_; }
  void upload(Buffer& to, const void* from) override;
  void download(void* to, const Buffer& from, size_t bytes) override;
  void copy(Buffer& to, const Buffer& from) override;
  Ref<Buffer> borrow(const void* data, size_t bytes, Releaser releaser) override;

  bool has_kernel(const Node& fused) const override {
    return kernel_for(fused.primitive).has_kernel(fused, properties());
  }
  bool accepts_strides(const Node& anchor, size_t input, IntSpan strides) const override {
    return kernel_for(anchor.primitive).accepts_strides(anchor, input, strides);
  }
  bool takes_epilogue(const Node& anchor) const override {
    return kernel_for(anchor.primitive).epilogue == Epilogue::kFused;
  }

  int64_t variant() const override { return 0; }
  std::unique_ptr<Kernel> build(const Group& group, int64_t variant, Plan& plan) override;
  void link(Plan& plan) override;

  void run(const Plan& plan, const Bindings& bindings) override;
  void synchronize() override;
  void confirm(const Buffer& value) override;

  bool set_option(Option option, int64_t value) override;
  std::optional<int64_t> option(Option option) const override;
  std::optional<int64_t> stat(Stat stat) const override;
  void clear(Cache cache) override {
    if (cache == Cache::kPacked) packed_.clear();
    if (cache == Cache::kModules) modules_.clear();
  }
  void set_cache_folder(const std::string& path) override { modules_.set_folder(path); }

 private:
  const Properties& properties() const { return context_->gpu.properties; }
  void note_written(const Buffer& buffer) {
    QueueLock lock(queue_.mutex);
    queue_.failures.note(buffer, 0);
  }

  std::shared_ptr<const Context> context_;
  int ordinal_;
  Modules modules_;
  Libraries libraries_;
  Pool::Owner pool_;
  PackedCache packed_;
  Queue queue_;
};

void CudaBackend::upload(Buffer& to, const void* from) {
  Current current = context_->enter();
  queue_.staging.upload(address_of(to.data()), from, to.bytes());
  note_written(to);
}

void CudaBackend::download(void* to, const Buffer& from, size_t bytes) {
  Current current = context_->enter();
  QueueLock lock(queue_.mutex);
  queue_.failures.report(lock);
  queue_.failures.confirm(lock, from);
  lock.unlock();
  queue_.staging.download(to, address_of(from.data()), bytes);
}

// It waits, because `from` may be another device's, whose stream knows nothing of this one.
void CudaBackend::copy(Buffer& to, const Buffer& from) {
  Current current = context_->enter();
  context_->check(context_->driver.cuMemcpyDtoDAsync(address_of(to.data()), address_of(from.data()),
                                                     to.bytes(), context_->stream()),
                  "copying memory");
  context_->synchronize();
  note_written(to);
}

// By DLPack's convention, whatever wrote it is ordered before the legacy default stream.
Ref<Buffer> CudaBackend::borrow(const void* data, size_t bytes, Releaser releaser) {
  Current current = context_->enter();
  const Driver& driver = context_->driver;
  Owned<CUevent_st> written = context_->new_event();
  context_->check(driver.cuEventRecord(written.get(), CU_STREAM_LEGACY), "recording an event");
  context_->check(driver.cuStreamWaitEvent(context_->stream(), written.get(), 0),
                  "waiting for the default stream");
  Ref<Buffer> aligned;
  if (address_of(data) % kSlotAlignment != 0) {
    aligned = pool_->allocate(bytes);
    copy(*aligned, *Buffer::borrow(data, bytes, {}, /*on_host=*/false));
  }
  auto loan = std::make_unique<Loan>(Loan{context_, releaser});
  Releaser end_loan = {Loan::end, std::bit_cast<uint64_t>(loan.get())};
  Ref<Buffer> lent = Buffer::borrow(data, bytes, end_loan, /*on_host=*/false);
  static_cast<void>(loan.release());
  return aligned ? aligned : lent;
}

std::unique_ptr<Kernel> CudaBackend::build(const Group& group, int64_t /*variant*/, Plan& plan) {
  Current current = context_->enter();
  if (!plan.linked) plan.linked = make_kernel<LinkedPlan>(context_);
  return LinkedPlan::of(plan).build(group, libraries_, plan);
}

void CudaBackend::link(Plan& plan) {
  if (!plan.linked) return;  // It has no steps, and is never run.
  Current current = context_->enter();
  LinkedPlan::of(plan).link(modules_, queue_.failures.record(), plan);
}

void CudaBackend::run(const Plan& plan, const Bindings& bindings) {
  context_->refuse_if_lost();
  Ref<Buffer> workspace;
  if (plan.workspace_bytes > 0) workspace = pool_->allocate(plan.workspace_bytes);
  try {
    enqueue_run(plan, bindings, queue_, packed_, workspace ? address_of(workspace->data()) : 0);
  } catch (const Error& error) {
    if (error.code() != Code::kInternal) throw;
    context_->drain();  // NVIDIA's libraries tell of a fault only that they could not launch.
    context_->refuse_if_lost();
    throw;
  }
}

void CudaBackend::synchronize() {
  Current current = context_->enter();
  context_->synchronize();
  QueueLock lock(queue_.mutex);
  queue_.failures.report(lock);
}

void CudaBackend::confirm(const Buffer& value) {
  context_->refuse_if_lost();
  QueueLock lock(queue_.mutex);
  queue_.failures.confirm(lock, value);
}

bool CudaBackend::set_option(Option option, int64_t value) {
  if (option != Option::kReplay) {
    return modules_.set_option(option, value) || packed_.set_option(option, value);
  }
  queue_.may_replay = checked_switch(value, "replay");
  return true;
}

std::optional<int64_t> CudaBackend::option(Option option) const {
  if (option == Option::kReplay) return queue_.may_replay ? 1 : 0;
  std::optional<int64_t> value = modules_.option(option);
  return value ? value : packed_.option(option);
}

std::optional<int64_t> CudaBackend::stat(Stat stat) const {
  if (stat == Stat::kReplays) return queue_.replays;
  std::optional<int64_t> value = modules_.stat(stat);
  return value ? value : packed_.stat(stat);
}

}  // namespace

int device_count() {
  try {
    return count_gpus(start_driver());
  } catch (const Error&) {
    return 0;
  }
}

std::unique_ptr<Backend> open_backend(int ordinal) {
  auto context = std::make_shared<const Context>(ordinal);
  Current current = context->enter();
  return std::make_unique<CudaBackend>(context, ordinal);
}

}  // namespace tenon::cuda

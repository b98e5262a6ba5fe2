// A loop or a branch on a GPU. The host queues a run of a body for each iteration, and waits only
// to read a condition, and at the end for the bodies' index checks.
#include <algorithm>

#include "backend/cuda/kernels.h"
#include "backend/cuda/runtime/run.h"
#include "backend/cuda/runtime/session.h"
#include "plan/control.h"

namespace tenon::cuda {
namespace {

std::byte* as_pointer(Address address) { return reinterpret_cast<std::byte*>(address); }

class CudaControlHost final : public ControlHost {
 public:
  explicit CudaControlHost(const Launch& outer) : outer_(outer), session_(outer.session()) {}

  const Plan& plan() const override { return session_.plan; }
  std::byte* address(const Operand& operand) const override {
    return as_pointer(outer_.address(operand));
  }
  void run(const Plan& body, const Bindings& bindings) const override {
    enqueue_run(body, bindings, session_.queue, session_.packed, outer_.workspace());
  }
  void copy(std::byte* to, const std::byte* from, int64_t bytes) const override {
    Current current = session_.context.enter();
    outer_.copy(address_of(to), address_of(from), bytes);
  }
  bool read_flag(const std::byte* flag) const override {
    check_indices();
    Current current = session_.context.enter();
    bool holds = false;
    session_.staging.download(&holds, address_of(flag), sizeof(holds));
    return holds;
  }

  // A body's outputs are no buffers that a failure could poison, so it must be found at once.
  void check_indices() const {
    Current current = session_.context.enter();
    QueueLock lock(session_.queue.mutex);
    session_.queue.failures.wait_and_check();
  }

 private:
  const Launch& outer_;
  Session& session_;
};

}  // namespace

std::unique_ptr<CudaKernel> build_control(const Group& group, Builder& /*builder*/) {
  ControlKernel control(group);
  int64_t scratch = 0;
  for (const auto& body : group.bodies) {
    scratch = std::max(scratch, round_up(body->plan.workspace_bytes, kSlotAlignment));
  }
  int64_t workspace = scratch + control.scratch_bytes();
  size_t heap = control.heap_bytes();
  auto kernel =
      kernel_from(workspace, heap, [control = std::move(control), scratch](const Launch& launch) {
        CudaControlHost host(launch);
        control.launch(host, launch.session().bindings, as_pointer(launch.workspace() + scratch));
        host.check_indices();
      });
  kernel->is_on_host = true;
  return kernel;
}

}  // namespace tenon::cuda

// A loop or a branch. Its bodies' kernels share the run's threads and workspace.
#include <algorithm>
#include <cstring>

#include "backend/cpu/kernels.h"
#include "plan/control.h"

namespace tenon::cpu {
namespace {

class CpuControlHost final : public ControlHost {
 public:
  explicit CpuControlHost(const Launch& outer) : outer_(outer) {}

  const Plan& plan() const override { return outer_.plan; }
  std::byte* address(const Operand& operand) const override { return Pointer(operand).in(outer_); }
  void run(const Plan& body, const Bindings& bindings) const override {
    Launch launch{body,
                  bindings,
                  outer_.workers,
                  outer_.threads,
                  outer_.packed,
                  outer_.workspace,
                  outer_.thread_workspaces,
                  outer_.thread_workspace_stride,
                  outer_.weights,
                  true};
    for (const Step& step : body.steps) static_cast<const CpuKernel&>(*step.kernel).launch(launch);
  }
  void copy(std::byte* to, const std::byte* from, int64_t bytes) const override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  bool read_flag(const std::byte* flag) const override { return *flag != std::byte{0}; }

 private:
  const Launch& outer_;
};

}  // namespace

std::unique_ptr<CpuKernel> build_control(const Group& group, Simd /*simd*/) {
  ControlKernel control(group);
  Needs needs{.heap = control.heap_bytes()};
  for (const auto& body : group.bodies) {
    needs.workspace = std::max(needs.workspace, body->plan.workspace_bytes);
    needs.thread_workspace = std::max(needs.thread_workspace, body->plan.thread_workspace_bytes);
  }
  int64_t scratch = std::exchange(needs.workspace, needs.workspace + control.scratch_bytes());
  return kernel_from(needs, [control = std::move(control), scratch](const Launch& launch) {
    control.launch(CpuControlHost(launch), launch.bindings, launch.workspace + scratch);
  });
}

}  // namespace tenon::cpu

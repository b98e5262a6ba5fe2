// What the CPU back end's kernels have in common.
#pragma once

#include <cstddef>
#include <memory>

#include "memory/workers.h"
#include "plan/backend.h"

namespace tenon {
class PackedCache;
}

namespace tenon::cpu {

// Everything that a launch may touch.
struct Launch {
  std::byte* address(uint32_t slot, int64_t offset) const {
    return bindings.addresses[slot] + offset;
  }
  std::byte* address(const Operand& operand) const { return address(operand.slot, operand.offset); }
  std::byte* thread_workspace(int thread) const {
    return thread_workspaces + thread * thread_workspace_stride;
  }

  // Calls task(piece, thread) for each piece: see Workers::run.
  template <class Task>
  void parallel(int64_t pieces, const Task& task) const {
    workers.run(pieces, threads, task);
  }

  const Plan& plan;
  const Bindings& bindings;
  Workers& workers;
  int threads;
  PackedCache& packed;
  std::byte* workspace;  // Like each thread's, aligned to 64 bytes and uninitialised.
  std::byte* thread_workspaces;
  int64_t thread_workspace_stride;
};

class CpuKernel : public Kernel {
 public:
  // Allocates nothing that it cannot do without, and uses little stack.
  virtual void launch(const Launch& launch) const = 0;

  int64_t workspace_bytes = 0;
  int64_t thread_workspace_bytes = 0;
};

// Each family of kernels has one of these in a header of its own, and cpu_backend.cpp chooses.
using KernelBuilder = std::unique_ptr<CpuKernel>(const Group& group, Simd simd);

}  // namespace tenon::cpu

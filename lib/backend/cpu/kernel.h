// What the CPU back end's kernels have in common.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include "backend/cpu/pieces.h"
#include "memory/workers.h"
#include "plan/backend.h"

namespace tenon {
class PackedCache;
}

namespace tenon::cpu {

class HeldWeights;

// Everything that a launch may touch.
struct Launch {
  std::byte* address(uint32_t slot, int64_t offset) const {
    return bindings.addresses[slot] + offset;
  }
  // The plan's number for one of the kernel's slots, by which `bindings.buffers` go.
  uint32_t plan_slot(uint32_t slot) const {
    return locations != nullptr ? locations[slot].slot : slot;
  }
  std::byte* thread_workspace(int thread) const {
    return thread_workspaces + thread * thread_workspace_stride;
  }

  // Calls task(piece, thread) for each piece: see Workers::run.
  template <class Task>
  void parallel(int64_t pieces, const Task& task) const {
    workers.run(pieces, threads, task);
  }
  // Calls task(item, thread) for each item of each piece.
  template <class Task>
  void for_each_item(const Pieces& pieces, const Task& task) const {
    parallel(pieces.count, [&](int64_t piece, int thread) {
      int64_t first = pieces.first(piece);
      for (int64_t item = first; item < first + pieces.size_of(piece); ++item) task(item, thread);
    });
  }
  // Calls task(begin, end) for ranges that cover [0, items). Moving a byte is one unit of work.
  template <class Task>
  void for_each_range(int64_t items, int64_t item_bytes, const Task& task) const {
    if (items == 0) return;
    if (items * item_bytes <= kPieceWork)
      return task(0, items);  // Spares small work the divisions.
    Pieces pieces = Pieces::by_work(item_bytes, items);
    parallel(pieces.count, [&](int64_t piece, int /*thread*/) {
      task(pieces.first(piece), pieces.first(piece) + pieces.size_of(piece));
    });
  }

  const Plan& plan;
  const Bindings& bindings;
  Workers& workers;
  int threads;
  PackedCache& packed;
  std::byte* workspace;  // Like each thread's, aligned to 64 bytes and uninitialised.
  std::byte* thread_workspaces;
  int64_t thread_workspace_stride;
  const HeldWeights* weights = nullptr;
  bool is_in_body = false;              // Of a loop or a branch.
  const Location* locations = nullptr;  // The step's, if it has any.
};

// An operand's first element, for a kernel that has folded the shape and strides into its loops.
struct Pointer {
  Pointer(const Operand& operand) : slot(operand.slot), offset(operand.offset) {}

  template <class T = std::byte>
  T* in(const Launch& launch) const {
    return reinterpret_cast<T*>(launch.address(slot, offset));
  }

  uint32_t slot;
  int64_t offset;
};

// Hands out offsets within a workspace, each on a cache line.
class WorkspaceLayout {
 public:
  // The first part lies at offset 0.
  explicit WorkspaceLayout(int64_t first_bytes) : bytes_(whole_lines(first_bytes)) {}

  int64_t reserve(int64_t bytes) { return std::exchange(bytes_, bytes_ + whole_lines(bytes)); }
  int64_t bytes() const { return bytes_; }

 private:
  int64_t bytes_;
};

class CpuKernel : public Kernel {
 public:
  // Allocates nothing that it cannot do without, and uses little stack.
  virtual void launch(const Launch& launch) const = 0;
  // If it can read its second input in panels. It reads every other operand in the plain order.
  virtual std::optional<WeightUse> weight_use() const { return std::nullopt; }

  int64_t workspace_bytes = 0;
  int64_t thread_workspace_bytes = 0;
};

// The bytes that a closure needs of the workspaces, and that its captures keep on the heap.
struct Needs {
  int64_t workspace = 0;
  int64_t thread_workspace = 0;
  size_t heap = 0;
};

// The kernel whose `launch` is a closure.
template <class Body>
std::unique_ptr<CpuKernel> kernel_from(const Needs& needs, Body body) {
  struct Closure final : CpuKernel {
    explicit Closure(Body&& given) : body(std::move(given)) {}
    void launch(const Launch& launch) const override { body(launch); }
    Body body;
  };
  auto kernel = make_kernel<Closure>(std::move(body));
  kernel->workspace_bytes = needs.workspace;
  kernel->thread_workspace_bytes = needs.thread_workspace;
  kernel->retained_bytes += needs.heap;
  return kernel;
}

}  // namespace tenon::cpu

// A step that is a kernel with no epilogue of its own, such as a library's, among the loops that
// prepare its operands and finish its result.
#pragma once

#include <bit>
#include <memory>
#include <vector>

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

// In bytes, whatever a run binds its slot to.
inline int64_t alignment_of(const Operand& x) {
  return int64_t{1} << std::countr_zero(static_cast<uint64_t>(x.offset | Plan::kAlignment));
}

class Stages {
 public:
  Stages(const Group& group, Builder& builder) : group_(group), builder_(builder) {}

  // A contiguous copy in the workspace, made before the kernel runs.
  Operand copy(const Operand& x, DType dtype);
  // Where the kernel should write the anchor's elements, for the group's loop to read.
  Operand place_anchor();
  // Where the workspace is still free.
  int64_t scratch() const { return taken_; }

  // For a kernel that has done all the group's work.
  std::unique_ptr<CudaKernel> finish(std::unique_ptr<CudaKernel> kernel) &&;
  // For one that has written `anchor`, from `place_anchor`.
  std::unique_ptr<CudaKernel> finish(std::unique_ptr<CudaKernel> kernel, const Operand& anchor) &&;

 private:
  Operand reserve(DType dtype, const Shape& shape);

  const Group& group_;
  Builder& builder_;
  std::vector<std::unique_ptr<CudaKernel>> parts_;
  int64_t taken_ = 0;
};

}  // namespace tenon::cuda

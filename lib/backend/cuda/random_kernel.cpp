#include "backend/cuda/random_kernel.h"

#include "backend/cuda/launches.h"

namespace tenon::cuda {

std::unique_ptr<CudaKernel> build_random_bits(const Group& group, Builder& builder) {
  constexpr int64_t kBlockBytes = 16;
  const Operand& result = group.results[0];
  int64_t bytes = byte_count(result.dtype, result.shape);
  Launches launches(builder);
  launches.add(instance("philox.cuh", "RandomBits"), threads_for(divide_up(bytes, kBlockBytes)),
               Parameter({result, group.inputs[0]}, bytes));
  return launches.finish();
}

}  // namespace tenon::cuda

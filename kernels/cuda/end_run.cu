// The kernels that end a run which may have failed.
#include "failure.h"

using namespace tenon::cuda;

// After a failure, gives each variable's new buffer its old value. Only then does it do anything,
// so it is plain rather than fast.
extern "C" __global__ void restore_variables(const Failure* failure,
                                             const __grid_constant__ Restores restores) {
  if (failure->step == 0) return;
  for (unsigned long long i = 0; i < restores.count; ++i) {
    const Restores::Variable& variable = restores.variables[i];
    auto* to = reinterpret_cast<unsigned char*>(variable.to);
    const auto* from = reinterpret_cast<const unsigned char*>(variable.from);
    unsigned long long byte = blockIdx.x * blockDim.x + threadIdx.x;
    for (; byte < variable.bytes; byte += gridDim.x * blockDim.x) to[byte] = from[byte];
  }
}

// `last_sound_run` is in the host's memory, which so learns of success with no copy.
extern "C" __global__ void end_run(Failure* failure, unsigned long long* last_sound_run,
                                   unsigned long long run) {
  if (failure->step == 0) {
    *last_sound_run = run;
  } else {
    failure->step = Failure::kEarlierRun;
  }
}

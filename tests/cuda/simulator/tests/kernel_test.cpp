// Mistakes planted in kernels, each beside its mended twin, and the counting of bank conflicts.
#include "tests/rig.h"

namespace {

// In each kernel of this kind, `sound` chooses between the twins.
constexpr const char* kPlanted = R"(
#define KERNEL(name) extern "C" __global__ void name(int* data, int sound)
#define T threadIdx.x
__shared__ __align__(16) int tile[64];
__shared__ int neighbour[64];

KERNEL(read_after_write) {
  tile[T] = 0;
  __syncthreads();
  tile[T] = data[T];
  if (sound) __syncthreads();
  data[T] = T < 32 ? 0 : tile[T - 32];
}
KERNEL(write_after_read) {
  tile[T] = data[T];
  __syncthreads();
  data[T] = tile[T | 32];
  if (sound) __syncthreads();
  tile[T] = 0;
}
KERNEL(write_after_write) { ((volatile int*)tile)[sound ? T : T % 32] = T; }
KERNEL(within_warp) {
  tile[T] = data[T];
  if (sound) __syncwarp();
  data[T] = tile[T ^ 1];
}
KERNEL(bytes_of_a_word) { ((volatile char*)tile)[sound ? T : T / 2] = T; }
KERNEL(shared_counter) {
  if (T == 0) tile[0] = 0;
  __syncthreads();
  atomicAdd(tile, 1);
  if (sound) __syncthreads();
  if (T == 63) data[0] = tile[0];
}
KERNEL(async_copy) {
  for (int i = 0; i < 2; ++i) {
    const unsigned to = __cvta_generic_to_shared((i ? neighbour : tile) + T);
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(data + T) : "memory");
    asm volatile("cp.async.commit_group;" ::: "memory");
  }
  asm volatile("cp.async.wait_group 1;" ::: "memory");
  __syncthreads();
  data[T] = sound ? tile[63 - T] : neighbour[63 - T];
}
KERNEL(store_past_end) { data[T + 1 - sound] = 0; }
KERNEL(load_before_start) { data[T] = data[(int)T - 1 + sound] + 1; }
KERNEL(shared_overrun) {
  ((volatile int*)tile)[T + 1 - sound] = 0;
  ((volatile int*)neighbour)[T] = 0;
}
KERNEL(local_overrun) {
  volatile int frame[4] = {};
  frame[sound ? T % 4 : T] = 1;
}
KERNEL(misaligned_vector) { if (T == 0) asm volatile("st.v2.u32 [%0], {0, 0};" ::"l"(data + 1 + sound)); }
KERNEL(unwritten_shared) {
  if (T < 63 + sound) tile[T] = data[T];
  __syncthreads();
  data[T] = tile[T];
}
KERNEL(used_part_of_vector) {
  if (T == 1 || (T == 2 && sound)) tile[T] = 0;
  __syncthreads();
  int a, b, c, d;
  asm volatile("ld.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(tile));
  data[T] = b + c;
}
KERNEL(barrier_in_half_a_warp) { if (T < 16 || sound) __syncthreads(); }
KERNEL(different_barriers) {
  if (T < 32 || sound) asm volatile("bar.sync 0;");
  else asm volatile("bar.sync 1;");
}
KERNEL(shuffle_without_partners) {
  if (T % 32 < 16) data[T] = __shfl_xor_sync(sound ? 0xFFFF : ~0u, T, 1);
  __syncthreads();
}
KERNEL(trapping) { if (!sound) __trap(); }
KERNEL(count_blocks) { if (T == 0 && sound) atomicAdd(data, 1); else if (T == 0) data[0] += 1; }
KERNEL(increment) { data[T] += 1; }

template <class Word>
__device__ void strided(int* data, int stride) {
  extern __shared__ int4 room[];
  for (int i = T; i < 1024; i += 32) room[i] = {i, i, i, i};
  __syncthreads();
  const unsigned from = __cvta_generic_to_shared((Word*)room + T * stride);
  int a, b, c, d;
  if (sizeof(Word) == 4) asm volatile("ld.shared.u32 %0, [%1];" : "=r"(a) : "r"(from));
  if (sizeof(Word) == 8) asm volatile("ld.shared.v2.u32 {%0, %1}, [%2];" : "=r"(a), "=r"(b) : "r"(from));
  if (sizeof(Word) == 16) asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(from));
}
KERNEL(strided_4) { strided<int>(data, sound); }
KERNEL(strided_8) { strided<int2>(data, sound); }
KERNEL(strided_16) { strided<int4>(data, sound); }
KERNEL(looping) {
  _Pragma("unroll 1") for (int i = 0; i < sound; ++i) ((volatile int*)tile)[T * 2] = i;
}
)";

struct Planted {
  const char* kernel;
  const char* finding;
  CUresult error = CUDA_ERROR_LAUNCH_FAILED;
};

constexpr Planted kMistakes[] = {
    {"read_after_write", "a missing barrier between this read and a write by thread 0"},
    {"write_after_read", "a missing barrier between this write and a read by"},
    {"write_after_write", "a missing barrier between this write and a write by thread 0"},
    {"within_warp", "a missing barrier between this read and a write by thread 1"},
    {"bytes_of_a_word", "shared-memory race"},
    {"shared_counter", "a missing barrier between this read and a write"},
    {"async_copy", "before the wait for the cp.async"},
    {"store_past_end", "out-of-bounds write of 4 bytes at offset 256 of an allocation of 256",
     CUDA_ERROR_ILLEGAL_ADDRESS},
    {"load_before_start", "out-of-bounds read of 4 bytes at offset -4", CUDA_ERROR_ILLEGAL_ADDRESS},
    {"shared_overrun", "out-of-bounds write of shared memory", CUDA_ERROR_ILLEGAL_ADDRESS},
    {"local_overrun", "offset 16 of local memory", CUDA_ERROR_ILLEGAL_ADDRESS},
    {"misaligned_vector", "misaligned access of 8 bytes", CUDA_ERROR_MISALIGNED_ADDRESS},
    {"unwritten_shared", "read of unwritten shared memory"},
    {"used_part_of_vector", "read of unwritten shared memory"},
    {"barrier_in_half_a_warp", "divergent barrier"},
    {"different_barriers", "divergent barrier: another warp waits"},
    {"shuffle_without_partners", "divergent barrier: only lanes"},
    {"trapping", "trap"},
};

// The last instruction of a kernel that used shared memory.
SimulatorSharedAccess last_access(const std::string& kernel) {
  std::vector<SimulatorSharedAccess> accesses(
      simulator_shared_accesses(kernel.c_str(), nullptr, 0));
  REQUIRE(!accesses.empty());
  simulator_shared_accesses(kernel.c_str(), accesses.data(), accesses.size());
  return accesses.back();
}

}  // namespace

TEST_CASE("a mistake planted in a kernel is found, and its mended twin passes") {
  for (const Planted& mistake : kMistakes) {
    INFO(std::string(mistake.kernel));
    Rig rig;
    REQUIRE(rig.load(compile(kPlanted)) == CUDA_SUCCESS);
    const CUdeviceptr data = rig.upload(std::vector<int>(64));
    CHECK(rig.run(mistake.kernel, {64}, data, 1) == CUDA_SUCCESS);
    CHECK(rig.run(mistake.kernel, {64}, data, 0) == mistake.error);
    CHECK(found(mistake.finding));
  }
}

TEST_CASE("a finding names the kernel, the instruction, the block and the thread") {
  Rig rig;
  REQUIRE(rig.load(compile(kPlanted)) == CUDA_SUCCESS);
  rig.run("store_past_end", {64}, rig.allocate(256), 0);
  const std::string finding = simulator_take_findings();
  CHECK(finding.starts_with("store_past_end: "));
  CHECK(finding.find("`st.global.u32 [") != std::string::npos);
  CHECK(finding.ends_with("block (0, 0, 0), thread (63, 0, 0)\n"));
}

TEST_CASE("a read of unwritten global memory is found, even after a copy has moved it") {
  Rig rig;
  REQUIRE(rig.load(compile(kPlanted)) == CUDA_SUCCESS);
  const CUdeviceptr first = rig.allocate(128);
  const CUdeviceptr second = rig.upload(std::vector<int>(32));
  cuMemsetD8(first, 0, 127);
  cuMemcpyDtoD(second, first, 128);
  CHECK(rig.run("increment", {31}, second, 0) == CUDA_SUCCESS);
  CHECK(rig.run("increment", {32}, second, 0) == CUDA_ERROR_LAUNCH_FAILED);
  CHECK(found("read of unwritten memory at offset 127"));
}

TEST_CASE("blocks that update one word race, unless they do it atomically") {
  Rig rig;
  REQUIRE(rig.load(compile(kPlanted)) == CUDA_SUCCESS);
  const CUdeviceptr count = rig.upload(std::vector<int>(1));
  CHECK(rig.run("count_blocks", {32, 1}, count, 0) == CUDA_SUCCESS);
  CHECK(rig.run("count_blocks", {32, 3}, count, 1) == CUDA_SUCCESS);
  CHECK(Rig::download<int>(count, 1)[0] == 4);
  CHECK(rig.run("count_blocks", {32, 2}, count, 0) == CUDA_ERROR_LAUNCH_FAILED);
  CHECK(found("race with a store by another block"));
}

TEST_CASE("bank conflicts are counted by the rules for each width") {
  struct Pattern {
    int bytes;
    int stride;
    int conflicts;
  };
  // A stride of 0 is a broadcast. 8-byte accesses take two phases and 16-byte ones take four.
  for (const Pattern pattern : {Pattern{4, 0, 0},
                                {4, 1, 0},
                                {4, 2, 1},
                                {4, 3, 0},
                                {4, 32, 31},
                                {4, 33, 0},
                                {8, 1, 0},
                                {8, 2, 2},
                                {8, 16, 30},
                                {16, 0, 0},
                                {16, 1, 0},
                                {16, 2, 4},
                                {16, 3, 0},
                                {16, 8, 28}}) {
    INFO(pattern.bytes, " bytes at a stride of ", pattern.stride);
    Rig rig;
    REQUIRE(rig.load(compile(kPlanted)) == CUDA_SUCCESS);
    const std::string kernel = "strided_" + std::to_string(pattern.bytes);
    REQUIRE(rig.run(kernel, {32, 1, 16384}, CUdeviceptr{}, pattern.stride) == CUDA_SUCCESS);
    CHECK(last_access(kernel).conflicts == pattern.conflicts);
    CHECK(last_access(kernel).loop_depth == 0);
  }
}

TEST_CASE("an access in a loop is known to be so, and is counted each time") {
  Rig rig;
  REQUIRE(rig.load(compile(kPlanted)) == CUDA_SUCCESS);
  REQUIRE(rig.run("looping", {32, 3}, CUdeviceptr{}, 5) == CUDA_SUCCESS);
  CHECK(last_access("looping").loop_depth == 1);
  CHECK(last_access("looping").executions == 15);
  CHECK(last_access("looping").conflicts == 15);
}

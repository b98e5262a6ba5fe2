#include "backend/cuda/kernel.h"

#include <algorithm>

#include "backend/cuda/runtime/session.h"
#include "base/error.h"

namespace tenon::cuda {
namespace {

constexpr Dim3 kMostBlocks = {INT32_MAX, 65535, 65535};
constexpr Dim3 kMostThreads = {1024, 1024, 64};
constexpr int64_t kMostParameterBytes = 32764;

void check_limit(int64_t value, int64_t most, const char* what) {
  if (value >= 0 && value <= most) return;
  fail(Code::kLimitExceeded, "a kernel needs ", value, " ", what, ", and the device's limit is ",
       most);
}

void check_limits(const DeviceFunction& function, const Grid& grid,
                  std::span<const Argument> arguments) {
  for (int64_t Dim3::*axis : {&Dim3::x, &Dim3::y, &Dim3::z}) {
    check_limit(grid.blocks.*axis, kMostBlocks.*axis, "blocks along an axis");
    check_limit(grid.threads.*axis, kMostThreads.*axis, "threads along an axis");
  }
  check_limit(grid.threads.x * grid.threads.y * grid.threads.z, function.most_threads,
              "threads in a block");
  check_limit(grid.shared_bytes, function.most_shared_bytes, "bytes of shared memory");
  int64_t bytes = 0;
  for (const Argument& argument : arguments) bytes += static_cast<int64_t>(argument.bytes);
  check_limit(bytes, kMostParameterBytes, "bytes of parameters");
}

}  // namespace

Function Builder::function(std::string source, std::string name) {
  FunctionSource function{std::move(source), std::move(name)};
  auto index = std::ranges::find(wanted_, function) - wanted_.begin();
  if (index == std::ssize(wanted_)) wanted_.push_back(std::move(function));
  return static_cast<Function>(index);
}

Address Launch::address(uint32_t slot, int64_t offset) const {
  if (slot == Plan::kScalarSlot) return session_.scalars + offset;
  if (slot == Plan::kArenaSlot) return session_.arena + offset;
  return address_of(session_.bindings.addresses[slot]) + offset;
}

Address Launch::workspace() const { return session_.workspace; }

CUstream Launch::stream() const { return session_.stream; }

void Launch::run(Function function, const Grid& grid, std::span<const Argument> arguments) const {
  const DeviceFunction& kernel = session_.functions[static_cast<size_t>(function)];
  const auto& [blocks, threads, shared_bytes] = grid;
  if (blocks.x == 0 || blocks.y == 0 || blocks.z == 0) return;
  check_limits(kernel, grid, arguments);
  SmallVector<void*, 16> parameters;
  for (const Argument& argument : arguments) parameters.push_back(const_cast<void*>(argument.data));
  const Context& context = session_.context;
  context.check(context.driver.cuLaunchKernel(kernel.handle, blocks.x, blocks.y, blocks.z,
                                              threads.x, threads.y, threads.z, shared_bytes,
                                              stream(), parameters.data(), nullptr),
                "launching a kernel");
  ++session_.launches;
}

void Launch::fill(Address to, uint8_t byte, int64_t bytes) const {
  if (bytes == 0) return;
  const Context& context = session_.context;
  context.check(context.driver.cuMemsetD8Async(to, byte, bytes, stream()), "filling memory");
}

void Launch::copy(Address to, Address from, int64_t bytes) const {
  if (bytes == 0) return;
  const Context& context = session_.context;
  context.check(context.driver.cuMemcpyDtoDAsync(to, from, bytes, stream()), "copying memory");
}

Address Launch::packed(uint32_t slot, const PackingKey& key, int64_t bytes, Address spare,
                       const Pack& pack) const {
  // What is kept is made once, so it stays out of any graph that is being captured.
  Session direct = session_;
  direct.stream = session_.context.stream();
  Ref<Packing> packing = session_.packed.find_or_pack(
      session_, slot, key, bytes, [&](std::byte* to) { pack(Launch(direct, {}), address_of(to)); });
  if (!packing) {
    pack(*this, spare);
    return spare;
  }
  session_.packings.push_back({slot, key, packing});
  return address_of(packing->data());
}

}  // namespace tenon::cuda

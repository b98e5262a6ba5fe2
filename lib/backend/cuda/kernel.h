// What the CUDA back end's kernels have in common: how they are built, and how they are launched.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "backend/cuda/properties.h"
#include "backend/cuda/runtime/libraries.h"
#include "kernels/cuda/failure.h"
#include "plan/backend.h"

struct CUstream_st;

namespace tenon {
struct PackingKey;
}

namespace tenon::cuda {

// Of device memory. A kernel takes one where it declares a pointer.
using Address = uint64_t;

// Every buffer, the workspace and every packing start on a multiple of this.
inline constexpr int64_t kSlotAlignment = 256;

// An `extern "C" __global__` function. The source may include any file of kernels/cuda by its name
// alone, and no other header. It should hold no sizes, since plans share a module for each source.
struct FunctionSource {
  std::string source;
  std::string name;

  bool operator==(const FunctionSource&) const = default;
};

// One of a plan's device functions, which are all compiled once its kernels are built.
enum class Function : uint32_t {};

// All that building a kernel may ask. It needs no device, except to use `libraries`.
class Builder {
 public:
  Builder(const Properties& properties, Libraries& libraries, std::vector<FunctionSource>& wanted)
      : properties(properties), libraries(libraries), wanted_(wanted) {}

  Function function(std::string source, std::string name);

  const Properties& properties;
  Libraries& libraries;

 private:
  std::vector<FunctionSource>& wanted_;
};

struct Dim3 {
  int64_t x = 1;
  int64_t y = 1;
  int64_t z = 1;
};

struct Grid {
  Dim3 blocks;
  Dim3 threads;
  int64_t shared_bytes = 0;  // Dynamic, and up to Properties::shared_bytes_per_block.
};

// The bytes of one parameter of a device function.
struct Argument {
  const void* data;
  size_t bytes;
};

// What a device function takes as its bytes. A list of arguments is not itself one.
template <class T>
concept PlainValue =
    std::is_trivially_copyable_v<T> && !std::is_convertible_v<const T&, std::span<const Argument>>;

struct Session;

// One step's view of a run. Its work goes to a stream, and may be recorded and replayed: so it must
// depend only on the addresses that it is given here, and never wait, allocate or read the device.
class Launch {
 public:
  Launch(Session& session, Guard guard) : session_(session), guard_(guard) {}

  // Only of the group's own operands. The scalar table is on the device too.
  Address address(uint32_t slot, int64_t offset) const;
  Address address(const Operand& operand) const { return address(operand.slot, operand.offset); }
  Address workspace() const;                     // Uninitialised.
  CUstream_st* stream() const;                   // It may differ from one launch to the next.
  Session& session() const { return session_; }  // For a kernel that runs on the host.
  // For `may_store` and `report_bad_index` in kernels/cuda/failure.cuh.
  const Guard& guard() const { return guard_; }

  // Each argument has exactly its parameter's size. A grid of no blocks does nothing, and one that
  // is past a limit of the device throws.
  void run(Function function, const Grid& grid, std::span<const Argument> arguments) const;
  template <PlainValue... Values>
  void run(Function function, const Grid& grid, const Values&... values) const {
    std::array<Argument, sizeof...(Values)> arguments = {Argument{&values, sizeof(values)}...};
    run(function, grid, std::span<const Argument>(arguments));
  }

  void fill(Address to, uint8_t byte, int64_t bytes) const;
  void copy(Address to, Address from, int64_t bytes) const;

  // Where `bytes` of data made from one slot are. They are kept with a weight that stays unchanged,
  // and otherwise made in `spare`, a part of the workspace. `pack` uses the launch that it is
  // given.
  using Pack = std::function<void(const Launch& launch, Address to)>;
  Address packed(uint32_t slot, const PackingKey& key, int64_t bytes, Address spare,
                 const Pack& pack) const;

 private:
  Session& session_;
  Guard guard_;
};

class CudaKernel : public Kernel {
 public:
  // Called with the context current, and for one of a device's launches at a time.
  virtual void launch(const Launch& launch) const = 0;

  int64_t workspace_bytes = 0;
  // Whether it writes no result unless `may_store` says so. Only then may it overwrite a variable,
  // so loops and scatters should.
  bool checks_guard = false;
  // Whether it runs on the host. It is then launched with no lock held and the caller's own context
  // current, and may wait.
  bool is_on_host = false;
};

// The kernel whose `launch` is a closure. Its captures keep `heap` bytes on the heap.
template <class Body>
std::unique_ptr<CudaKernel> kernel_from(int64_t workspace_bytes, size_t heap, Body body) {
  struct Closure final : CudaKernel {
    explicit Closure(Body&& given) : body(std::move(given)) {}
    void launch(const Launch& launch) const override { body(launch); }
    Body body;
  };
  auto kernel = make_kernel<Closure>(std::move(body));
  kernel->workspace_bytes = workspace_bytes;
  kernel->retained_bytes += heap;
  return kernel;
}

}  // namespace tenon::cuda

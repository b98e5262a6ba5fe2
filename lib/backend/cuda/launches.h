// A step as a list of launches, all worked out when it is built.
//
// Each launch runs a struct of device code, which is also its one parameter: first its pointers,
// then its data, and a method `run()`. The sizes are in the data, so one compilation serves them
// all.
#pragma once

#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "backend/cuda/kernel.h"
#include "base/error.h"
#include "base/multiples.h"
#include "kernels/cuda/geometry.h"

namespace tenon::cuda {

// The most that one instruction moves.
inline constexpr int64_t kVectorBytes = 16;

// The slot of an operand that lies in the step's workspace.
inline constexpr uint32_t kWorkspaceSlot = UINT32_MAX;

// A place that becomes an address once a run has bound its slots. The default is null.
struct Pointer {
  static constexpr uint32_t kNoSlot = kWorkspaceSlot - 1;

  Pointer() = default;
  Pointer(uint32_t slot, int64_t offset) : slot(slot), offset(offset) {}
  Pointer(const Operand& operand) : Pointer(operand.slot, operand.offset) {}

  uint32_t slot = kNoSlot;
  int64_t offset = 0;
};

Address address_of(const Launch& launch, const Pointer& pointer);

// The value of a struct of device code.
struct Parameter {
  using Words = SmallVector<uint64_t, 512>;

  Parameter() = default;
  template <class... Fields>
  explicit Parameter(std::vector<Pointer> pointers, const Fields&... fields)
      : pointers(std::move(pointers)) {
    (add(fields), ...);
  }

  template <class Field>
  void add(const Field& field) {
    static_assert(std::is_trivially_copyable_v<Field> && alignof(Field) == sizeof(uint64_t));
    data.resize(data.size() + sizeof(Field) / sizeof(uint64_t));
    std::memcpy(&data.back() + 1 - sizeof(Field) / sizeof(uint64_t), &field, sizeof(Field));
  }

  Words bound(const Launch& launch) const;
  int64_t bytes() const { return (std::ssize(pointers) + std::ssize(data)) * sizeof(uint64_t); }
  size_t heap_bytes() const { return heap_bytes_of(pointers, data); }

  std::vector<Pointer> pointers;
  std::vector<uint64_t> data;
};

// Device code that defines `Kernel`, the struct to run.
struct DeviceCode {
  std::string name;  // A profiler shows it after "tenon".
  std::string text;
};

// The code of a struct in kernels/cuda: instance("sort.cuh", "MergeRuns", "u32", 4). Each argument
// is anything that `concat` takes.
template <class... Arguments>
DeviceCode instance(std::string_view file, std::string_view name, const Arguments&... arguments) {
  std::string list;
  ((list += concat(list.empty() ? "<" : ", ", arguments)), ...);
  return {std::string(name), concat("#include \"", file, "\"\nusing namespace tenon::cuda;\n",
                                    "using Kernel = ", name, list, list.empty() ? ";\n" : ">;\n")};
}

struct Blocks {
  int64_t count;
  int64_t threads = kBlockThreads;  // Whole warps.
  int64_t shared_bytes = 0;
  // How many must fit the registers of one multiprocessor. With 0 the assembler chooses, and may
  // spill a few to fit one more.
  int resident = 1;
};

// The least power of 2 that covers `count`, or else `most`.
int64_t covering(int64_t count, int64_t most);
int exponent_of(int64_t power_of_2);

// At least this many threads.
Blocks threads_for(int64_t count);
Divisor divisor_of(int64_t size);
// "u8" to "u128": what kernels that only move elements take them for.
std::string word_type(int64_t bytes);

class Launches {
 public:
  // The workspace is in use up to `taken`.
  explicit Launches(Builder& builder, int64_t taken = 0)
      : builder_(builder), workspace_bytes_(taken) {}

  const Properties& properties() const { return builder_.properties; }

  // Room in the workspace for the rest of the step.
  Pointer reserve(int64_t bytes);

  void add(const DeviceCode& code, const Blocks& blocks, Parameter parameter);
  // Marks the last launch as a copy that prepares memory for later ones. It then ignores the guard,
  // and is skipped if its source and its target are one address.
  void mark_as_first_copy() { items_.back().is_first_copy = true; }

  std::unique_ptr<CudaKernel> finish();

 private:
  struct Item {
    size_t heap_bytes() const { return parameter.heap_bytes(); }

    Function function;
    Grid grid;
    Parameter parameter;
    bool is_first_copy = false;
  };

  Pointer stage(const Parameter& parameter);

  Builder& builder_;
  int64_t workspace_bytes_;
  std::vector<Item> items_;
};

}  // namespace tenon::cuda

// A loop of one element that only does arithmetic in one float type, as a scalarized body is. The
// vector machine would mask each access, and pass whole vectors through memory.
#include <algorithm>
#include <cstring>

#include "backend/cpu/kernels.h"

namespace tenon::cpu {
namespace {

// Value `to` is `first` and `second` combined.
struct Arithmetic {
  Opcode opcode;
  uint16_t to;
  uint16_t first;
  uint16_t second;
};

struct Transfer {
  uint32_t slot;
  uint32_t value;
  int64_t offset;
};

template <class T>
class ScalarKernel final : public CpuKernel {
 public:
  explicit ScalarKernel(const Loop& loop) {
    workspace_bytes = std::ssize(loop.code) * sizeof(T);
    for (uint16_t value = 0; value < loop.code.size(); ++value) {
      const auto& [opcode, dtype, operands] = loop.code[value];
      if (opcode == Opcode::kLoad) {
        loads_.push_back({loop.loads[operands[0]].slot, value, loop.loads[operands[0]].offset});
      } else {
        code_.push_back({opcode, value, static_cast<uint16_t>(operands[0]),
                         static_cast<uint16_t>(operands[1])});
      }
    }
    for (const Store& store : loop.stores) {
      stores_.push_back({store.slot, static_cast<uint32_t>(store.value), store.offset});
    }
  }

  size_t heap_bytes() const { return heap_bytes_of(loads_, code_, stores_); }

  void launch(const Launch& launch) const override {
    T* values = reinterpret_cast<T*>(launch.workspace);
    for (const auto& [slot, value, offset] : loads_) {
      std::memcpy(values + value, launch.address(slot, offset), sizeof(T));
    }
    for (const auto& [opcode, to, first, second] : code_) {
      T a = values[first];
      T b = values[second];
      values[to] = opcode == Opcode::kMul   ? a * b
                   : opcode == Opcode::kAdd ? a + b
                   : opcode == Opcode::kSub ? a - b
                   : opcode == Opcode::kNeg ? -a
                                            : a / b;
    }
    for (const auto& [slot, value, offset] : stores_) {
      std::memcpy(launch.address(slot, offset), values + value, sizeof(T));
    }
  }

 private:
  std::vector<Transfer> loads_;
  std::vector<Arithmetic> code_;
  std::vector<Transfer> stores_;
};

}  // namespace

std::unique_ptr<CpuKernel> build_scalar_loop(const Loop& loop) {
  using enum Opcode;
  DType dtype = loop.code[0].dtype;
  auto suits = [&](const Instruction& instruction) {
    return instruction.dtype == dtype &&
           std::ranges::count(std::array{kLoad, kAdd, kSub, kMul, kDiv, kNeg}, instruction.opcode) >
               0;
  };
  if (element_count(loop.shape) != 1 || loop.code.size() > UINT16_MAX ||
      !std::ranges::all_of(loop.code, suits)) {
    return nullptr;
  }
  if (dtype == DType::kF32) return make_kernel<ScalarKernel<float>>(loop);
  return dtype == DType::kF64 ? make_kernel<ScalarKernel<double>>(loop) : nullptr;
}

}  // namespace tenon::cpu

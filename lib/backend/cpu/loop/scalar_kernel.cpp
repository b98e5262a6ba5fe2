// A loop of one element that only does arithmetic in one float type, as a scalarized body is. The
// vector machine would mask each access, and pass whole vectors through memory.
//
// Choosing an operation costs more than doing it, so sums, differences and products all take one
// form, `a * b + c`. Its product is rounded, and so the bits are those of the separate operations.
#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "backend/cpu/kernels.h"

namespace tenon::cpu {
namespace {

// A kernel's values lie in a list: these constants, the loads, and then each result in turn.
enum ScalarConstant : uint16_t { kPlusOne, kMinusOne, kMinusZero, kScalarConstants };

struct alignas(8) MultiplyAdd {
  uint16_t a;
  uint16_t b;
  uint16_t c;
};

// The multiply-adds up to `end`, and then `opcode`: kDiv, kNeg, or kLoad for nothing more. Negation
// is no product, since it flips the sign of a NaN and keeps a subnormal.
struct ScalarRun {
  uint16_t end;
  Opcode opcode;
  uint16_t a;
  uint16_t b;
};

struct ScalarAccess {
  uint32_t slot;
  uint32_t value;
  int64_t offset;
};

class ScalarCode {
 public:
  explicit ScalarCode(const Loop& loop) {
    const std::vector<Instruction>& code = loop.code;
    std::vector<uint16_t> place(code.size());
    std::map<std::pair<uint32_t, int64_t>, uint16_t> loaded;
    for (size_t i = 0; i < code.size(); ++i) {
      if (code[i].opcode != Opcode::kLoad) continue;
      const Operand& load = loop.loads[code[i].operands[0]];
      auto [entry, is_new] = loaded.try_emplace({load.slot, load.offset}, value_count);
      if (is_new) loads.push_back({load.slot, value_count++, load.offset});
      place[i] = entry->second;
    }
    std::vector<int32_t> absorbed = absorbed_products(loop);
    std::vector<bool> is_absorbed(code.size());
    for (size_t i = 0; i < code.size(); ++i) {
      if (absorbed[i] >= 0) is_absorbed[code[i].operands[absorbed[i]]] = true;
    }
    for (size_t i = 0; i < code.size(); ++i) {
      const auto& [opcode, dtype, operands] = code[i];
      if (opcode == Opcode::kLoad || is_absorbed[i]) continue;
      if (absorbed[i] < 0) {
        add(opcode, place[operands[0]], place[operands[1]]);
      } else {
        const auto& factors = code[operands[absorbed[i]]].operands;
        terms.push_back({place[factors[0]], place[factors[1]], place[operands[1 - absorbed[i]]]});
      }
      place[i] = value_count++;
    }
    add(Opcode::kLoad, 0, 0);
    for (const Store& store : loop.stores) {
      stores.push_back({store.slot, place[store.value], store.offset});
    }
  }

  uint16_t value_count = kScalarConstants;
  std::vector<ScalarAccess> loads;
  std::vector<MultiplyAdd> terms;
  std::vector<ScalarRun> runs;
  std::vector<ScalarAccess> stores;

 private:
  // For each sum, which operand is a product that nothing else reads. Otherwise -1.
  static std::vector<int32_t> absorbed_products(const Loop& loop) {
    std::vector<int32_t> reads(loop.code.size());
    for (const Store& store : loop.stores) ++reads[store.value];
    for (const auto& [opcode, dtype, operands] : loop.code) {
      if (opcode != Opcode::kLoad) ++reads[operands[0]];
      if (opcode != Opcode::kLoad && opcode != Opcode::kNeg) ++reads[operands[1]];
    }
    std::vector<int32_t> absorbed(loop.code.size(), -1);
    for (size_t i = 0; i < loop.code.size(); ++i) {
      if (loop.code[i].opcode != Opcode::kAdd) continue;
      for (int32_t side : {0, 1}) {
        int32_t operand = loop.code[i].operands[side];
        if (loop.code[operand].opcode == Opcode::kMul && reads[operand] == 1) absorbed[i] = side;
      }
    }
    return absorbed;
  }

  void add(Opcode opcode, uint16_t a, uint16_t b) {
    switch (opcode) {
      case Opcode::kMul:
        return terms.push_back({a, b, kMinusZero});  // Adding +0 would lose a product's -0.
      case Opcode::kAdd:
        // The later operand is the one that it waits for, and is spared the product.
        return terms.push_back({std::min(a, b), kPlusOne, std::max(a, b)});
      case Opcode::kSub:
        return terms.push_back({b, kMinusOne, a});
      default:
        return runs.push_back({static_cast<uint16_t>(terms.size()), opcode, a, b});
    }
  }
};

template <class T>
class ScalarKernel final : public CpuKernel {
 public:
  explicit ScalarKernel(const Loop& loop) : code_(loop) {
    workspace_bytes = code_.value_count * int64_t{sizeof(T)};
  }

  size_t heap_bytes() const {
    return heap_bytes_of(code_.loads, code_.terms, code_.runs, code_.stores);
  }

  void launch(const Launch& launch) const override {
    std::byte* const* addresses = launch.bindings.addresses.data();
    T* values = reinterpret_cast<T*>(launch.workspace);
    values[kPlusOne] = 1;
    values[kMinusOne] = -1;
    values[kMinusZero] = -T{0};
    T* next = values + kScalarConstants;
    for (const ScalarAccess& load : code_.loads) {
      std::memcpy(next++, addresses[load.slot] + load.offset, sizeof(T));
    }
    const MultiplyAdd* const first = code_.terms.data();
    const MultiplyAdd* term = first;
    for (const ScalarRun& run : code_.runs) {
      for (; term != first + run.end; ++term) {
        *next++ = values[term->a] * values[term->b] + values[term->c];
      }
      if (run.opcode == Opcode::kNeg) *next++ = -values[run.a];
      if (run.opcode == Opcode::kDiv) *next++ = values[run.a] / values[run.b];
    }
    for (const auto& [slot, value, offset] : code_.stores) {
      std::memcpy(addresses[slot] + offset, values + value, sizeof(T));
    }
  }

 private:
  ScalarCode code_;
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
  if (element_count(loop.shape) != 1 || loop.code.size() > UINT16_MAX - kScalarConstants ||
      !std::ranges::all_of(loop.code, suits)) {
    return nullptr;
  }
  if (dtype == DType::kF32) return make_kernel<ScalarKernel<float>>(loop);
  return dtype == DType::kF64 ? make_kernel<ScalarKernel<double>>(loop) : nullptr;
}

}  // namespace tenon::cpu

// The elementwise machine's operations that take dozens of instructions.

// On x86, g++ leaves each vector's long chain of arithmetic in one piece, and a processor looks too
// little ahead to overlap eight of them. Before version 12 this pragma would also undo our flags.
#if defined(__x86_64__) && __GNUC__ >= 12 && !defined(__clang__)
#pragma GCC optimize("schedule-insns", "sched-pressure")
#endif

#include "base/dtype.h"
#include "kernels/cpu/machine.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/machine_functions.cpp"
#include "kernels/cpu/per_level.h"

#include "kernels/cpu/machine-inl.h"
#include "kernels/cpu/trigonometry-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

template <class V, auto kFunction>
HWY_NOINLINE void apply_to_each(double* values, const double* others, int64_t vectors) {
#pragma GCC unroll 1
  for (int64_t index = 0; index < vectors; ++index) {
    V value = reinterpret<V>(load_temporary(values, index));
    if constexpr (std::is_invocable_v<decltype(kFunction), V>) {
      value = kFunction(value);
    } else {
      value = kFunction(value, reinterpret<V>(load_temporary(others, index)));
    }
    store_temporary(to_register(value), values, index);
  }
}

// Has one copy of the function's code for all the forms, at the price of a store and a load.
template <class V, auto kFunction>
struct Looped {
  static HWY_INLINE void in_memory(const Frame& frame) {
    apply_to_each<V, kFunction>(frame.temporary(0), frame.temporary(frame.command->first),
                                frame.vectors);
  }

  HWY_INLINE explicit Looped(const Frame& frame) : results(frame.temporary(0)) {}
  HWY_INLINE Register operator()(Register /*old*/, int64_t index) const {
    return load_temporary(results, index);
  }

  const double* results;
};

template <class V, auto kFunction>
Routines rare() {
  return routines_of<Looped<V, kFunction>>();
}

// What networks spend their time in stays in registers. In f64 only the short forms do, since
// they have too little to overlap with the trip through memory.
template <class V, auto kFunction>
Routines common() {
  if constexpr (kOneLane) {
    return rare<V, kFunction>();
  } else if constexpr (sizeof(LaneOf<V>) == sizeof(float)) {
    return unary<V, kFunction>();
  } else {
    return routines_of<Looped<V, kFunction>, Unary<V, kFunction>>();
  }
}

// clang-format off
template <class V>
Routines float_function(Opcode opcode) {
  switch (opcode) {
    case Opcode::kExp: return common<V, exp<V>>();
    case Opcode::kLog: return common<V, log<V>>();
    case Opcode::kTanh: return common<V, tanh<V>>();
    case Opcode::kSigmoid: return common<V, sigmoid<V>>();
    case Opcode::kErf: return common<V, erf<V>>();
    case Opcode::kExpm1: return rare<V, expm1<V>>();
    case Opcode::kLog1p: return rare<V, log1p<V>>();
    case Opcode::kSin: return rare<V, sin<V>>();
    case Opcode::kCos: return rare<V, cos<V>>();
    case Opcode::kTan: return rare<V, tan<V>>();
    case Opcode::kAsin: return rare<V, asin<V>>();
    case Opcode::kAcos: return rare<V, acos<V>>();
    case Opcode::kAtan: return rare<V, atan<V>>();
    case Opcode::kAtan2: return rare<V, atan2<V>>();
    case Opcode::kPow: return rare<V, pow<V>>();
    case Opcode::kFloorDivide: return rare<V, floored_quotient<V>>();
    case Opcode::kRemainder: return rare<V, floored_remainder<V>>();
    default: return {};
  }
}

template <class V>
Routines integer_function(Opcode opcode) {
  switch (opcode) {
    case Opcode::kPow: return rare<V, integer_power<V>>();
    case Opcode::kFloorDivide: return rare<V, integer_division<V, false>>();
    case Opcode::kRemainder: return rare<V, integer_division<V, true>>();
    default: return {};
  }
}

Routines function(const Operation& operation) {
  if (operation.reversed || operation.site != Site::kTemporary) return {};
  switch (operation.dtype) {
    case DType::kF32: return float_function<Vector<float>>(operation.opcode);
    case DType::kF64: return float_function<Vector<double>>(operation.opcode);
    case DType::kI32: return integer_function<Vector<int32_t>>(operation.opcode);
    case DType::kI64: return integer_function<Vector<int64_t>>(operation.opcode);
    default: return integer_function<Vector<uint64_t>>(operation.opcode);
  }
}
// clang-format on

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

Routines machine_function(Simd level, const Operation& operation) {
  return TENON_AT_LEVEL(level, function)(operation);
}

}  // namespace tenon::cpu
#endif

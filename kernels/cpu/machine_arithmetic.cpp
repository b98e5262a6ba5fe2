// The elementwise machine's operations that take only a few instructions.
#include "base/dtype.h"
#include "kernels/cpu/machine.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/machine_arithmetic.cpp"
#include "kernels/cpu/per_level.h"

#include "kernels/cpu/arithmetic-inl.h"
#include "kernels/cpu/machine-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

template <class V, auto kFunction, Site kSite, bool kReversed>
struct Binary {
  HWY_INLINE explicit Binary(const Frame& frame) : source(frame, frame.command->first) {}
  HWY_INLINE Register operator()(Register value, int64_t index) const {
    V own = reinterpret<V>(value);
    V other = source.load(index);
    return to_register(kReversed ? kFunction(other, own) : kFunction(own, other));
  }

  Source<hn::DFromV<V>, kSite> source;
};

// Each further site saves a copy and costs code, so an operation has those up to kLast.
template <class V, auto kFunction, Site kLast, bool kReversed = false>
Routines binary(const Operation& operation) {
  if (operation.reversed != kReversed) return {};
  if (operation.site == kLast) return routines_of<Binary<V, kFunction, kLast, kReversed>>();
  if constexpr (kLast == Site::kTemporary) {
    return {};
  } else {
    return binary<V, kFunction, static_cast<Site>(static_cast<int>(kLast) - 1), kReversed>(
        operation);
  }
}

template <class V, auto kFunction, Site kLast>
Routines reversible(const Operation& operation) {
  return operation.reversed ? binary<V, kFunction, kLast, true>(operation)
                            : binary<V, kFunction, kLast>(operation);
}

// clang-format off
template <class V>
Routines float_arithmetic(const Operation& operation) {
  using enum Site;
  switch (operation.opcode) {
    case Opcode::kNeg: return unary<V, negate<V>>();
    case Opcode::kAbs: return unary<V, absolute<V>>();
    case Opcode::kRelu: return unary<V, relu<V>>();
    case Opcode::kSqrt: return unary<V, square_root<V>>();
    case Opcode::kFloor: return unary<V, round_down<V>>();
    case Opcode::kCeil: return unary<V, round_up<V>>();
    case Opcode::kRound: return unary<V, round_even<V>>();
    case Opcode::kTrunc: return unary<V, round_inward<V>>();
    case Opcode::kAdd: return binary<V, add<V>, kStream>(operation);
    case Opcode::kSub: return reversible<V, subtract<V>, kStream>(operation);
    case Opcode::kMul: return binary<V, multiply<V>, kStream>(operation);
    case Opcode::kDiv: return reversible<V, divide<V>, kSplat>(operation);
    case Opcode::kCopySign: return binary<V, copy_sign<V>, kTemporary>(operation);
    case Opcode::kMaximum: return binary<V, maximum<V>, kSplat>(operation);
    case Opcode::kMinimum: return binary<V, minimum<V>, kSplat>(operation);
    case Opcode::kEqual: return binary<V, equal<V>, kSplat>(operation);
    case Opcode::kNotEqual: return binary<V, not_equal<V>, kTemporary>(operation);
    case Opcode::kLess: return reversible<V, less<V>, kSplat>(operation);
    case Opcode::kLessEqual: return reversible<V, less_equal<V>, kSplat>(operation);
    default: return {};
  }
}

// The operations for which a sign matters.
template <class V>
Routines ordered_arithmetic(const Operation& operation) {
  using enum Site;
  switch (operation.opcode) {
    case Opcode::kMaximum: return binary<V, maximum<V>, kTemporary>(operation);
    case Opcode::kMinimum: return binary<V, minimum<V>, kTemporary>(operation);
    case Opcode::kShiftRight: return binary<V, shift_right<V>, kTemporary>(operation);
    case Opcode::kLess: return binary<V, less<V>, kTemporary>(operation);
    case Opcode::kLessEqual: return binary<V, less_equal<V>, kTemporary>(operation);
    default: return {};
  }
}

template <class V>
Routines integer_arithmetic(const Operation& operation) {
  using enum Site;
  using Bits = BitsOf<V>;
  switch (operation.opcode) {
    case Opcode::kNeg: return unary<V, negate<V>>();
    case Opcode::kAbs: return unary<V, absolute<V>>();
    case Opcode::kRelu: return unary<V, relu<V>>();
    case Opcode::kNot: return unary<Bits, bit_not<Bits>>();
    case Opcode::kAdd: return binary<Bits, add<Bits>, kSplat>(operation);
    case Opcode::kSub: return binary<Bits, subtract<Bits>, kTemporary>(operation);
    case Opcode::kMul: return binary<Bits, multiply<Bits>, kTemporary>(operation);
    case Opcode::kAnd: return binary<Bits, bit_and<Bits>, kTemporary>(operation);
    case Opcode::kOr: return binary<Bits, bit_or<Bits>, kTemporary>(operation);
    case Opcode::kXor: return binary<Bits, bit_xor<Bits>, kTemporary>(operation);
    case Opcode::kShiftLeft: return binary<Bits, shift_left<Bits>, kTemporary>(operation);
    case Opcode::kEqual: return binary<Bits, equal<Bits>, kSplat>(operation);
    case Opcode::kNotEqual: return binary<Bits, not_equal<Bits>, kTemporary>(operation);
    default: break;
  }
  if constexpr (sizeof(LaneOf<V>) == sizeof(uint64_t)) {
    if (operation.dtype == DType::kU64) return ordered_arithmetic<Bits>(operation);
  }
  return ordered_arithmetic<V>(operation);
}

Routines arithmetic(const Operation& operation) {
  switch (operation.dtype) {
    case DType::kF32: return float_arithmetic<Vector<float>>(operation);
    case DType::kF64: return float_arithmetic<Vector<double>>(operation);
    case DType::kI32: return integer_arithmetic<Vector<int32_t>>(operation);
    default: return integer_arithmetic<Vector<int64_t>>(operation);
  }
}
// clang-format on

Routines squaring(DType dtype) {
  return dtype == DType::kF32 ? unary<Vector<float>, square<Vector<float>>>()
                              : unary<Vector<double>, square<Vector<double>>>();
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

Routines machine_arithmetic(Simd level, const Operation& operation) {
  return TENON_AT_LEVEL(level, arithmetic)(operation);
}

Routines machine_square(Simd level, DType dtype) { return TENON_AT_LEVEL(level, squaring)(dtype); }

}  // namespace tenon::cpu
#endif

// The elementwise machine. A program is a list of commands, each of which changes an accumulator
// of several vectors and then jumps to the next, so the running value never leaves the registers.
//
// Every value of a program has lanes of one width, 4 or 8 bytes. A bool is all ones or all zeros,
// a narrow type is held as its compute type, and a 4-byte value fills an 8-byte lane by appearing
// twice. So one program may mix any types, and a comparison's result suits every select.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/enums.h"
#include "base/opcode.h"

namespace tenon::cpu {

// The accumulator's sizes, in vectors. Eight is as many as a call passes in registers, and hides
// the jumps behind the arithmetic.
inline constexpr std::array<int64_t, 4> kForms = {8, 4, 2, 1};

// The short forms end a row, so their last vector may be only partly filled.
constexpr bool is_short_form(int64_t vectors) { return vectors <= 2; }

// One operation's code, for each form. Empty if the machine has no such operation.
struct Routines {
  explicit operator bool() const { return forms[0] != nullptr; }

  std::array<void (*)(), kForms.size()> forms{};
};

// Where an operand other than the accumulator lies.
enum class Site : uint8_t {
  kTemporary,  // At a byte offset among the temporaries. Offset 0 is the routines' own scratch.
  kSplat,      // One element for the whole row, at a numbered cursor.
  kStream,     // Consecutive elements, from a numbered cursor.
};

struct Command {
  Routines routines;
  uint32_t first = 0;  // The operands' offsets or cursors.
  uint32_t second = 0;
};

struct Cursor {
  std::byte* row;
  int64_t row_bytes;  // From one row to the next.
};

// Steps of which every cast is made. Floats saturate to integers, and NaN gives 0.
enum class Conversion : uint8_t {
  kF32ToF64,
  kF64ToF32,
  kF32ToF16,
  kF32ToBf16,
  kI32ToF32,
  kI64ToF32,
  kU64ToF32,
  kI64ToF64,
  kU64ToF64,
  kF64ToI64,
  kF64ToU64,
  kI32ToI64,
  kI64ToI32,
};

// The routines that move data. `lane_bytes` is the program's.
struct Transfers {
  // What the accumulator's vectors hold: 8 bytes at the portable level, which has only wide lanes.
  int64_t vector_bytes;
  Routines (*load)(DType dtype, Site site, int64_t lane_bytes);
  Routines (*store)(DType dtype, int64_t lane_bytes);
  // The same for elements as wide as the lanes, which it writes past the caches where it can.
  // Other threads may not see them before a `fence`.
  Routines (*store_past_caches)(int64_t lane_bytes);
  void (*fence)();
  // Copies `first` to the temporary `second`, and keeps the accumulator.
  Routines (*fetch)(int64_t element_bytes, Site site);
  // Fetches what the stream `first`, of elements as wide as the lanes, reaches `second` bytes
  // later.
  Routines (*prefetch)(int64_t lane_bytes);
  Routines (*spill)();
  Routines (*reload)();
  // Chooses by the accumulator, between temporaries and splats.
  Routines (*select)(int64_t element_bytes, Site if_true, Site if_false);
  // Returns to `run`, which goes on with an empty accumulator. Where the compiler turns no call
  // into a jump, as under a sanitizer, pauses bound the stack.
  Routines (*pause)();
  Routines (*stop)();

  // Runs a program on each element of a rectangle, and leaves the cursors changed.
  void (*run)(const Command* program, Cursor* cursors, size_t cursor_count, std::byte* temporaries,
              int64_t lanes, int64_t rows, int64_t columns);
};

struct Conversions {
  Routines (*convert)(Conversion conversion);
  // From the compute type's lanes to bool, and back.
  Routines (*to_bool)(DType dtype);
  Routines (*from_bool)(DType dtype);
  // To an integer type whose compute type is i32.
  Routines (*from_f32)(DType dtype);
  // From i32 to a narrower integer, or from i64 to u32. `saturate` also takes i64 to i32.
  Routines (*wrap)(DType dtype);
  Routines (*saturate)(DType dtype);
};

// An operation on operands of a compute type other than bool, the first of them the accumulator.
struct Operation {
  Opcode opcode;
  DType dtype;
  Site site = Site::kTemporary;  // Of the second operand. Every operation takes a temporary.
  bool reversed = false;         // The accumulator is the second operand.
};

const Transfers& machine_transfers(Simd level);
const Conversions& machine_conversions(Simd level);
// Each operation is in one of these.
Routines machine_arithmetic(Simd level, const Operation& operation);
Routines machine_function(Simd level, const Operation& operation);
// The accumulator times itself, for floats.
Routines machine_square(Simd level, DType dtype);

}  // namespace tenon::cpu

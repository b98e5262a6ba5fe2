// One PTX instruction, as the decoder of its family sees it: modifiers to take, operands to read
// and write, and a builder for its steps. A modifier that nobody takes makes the opcode unknown.
#pragma once

#include <cmath>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "interpreter/builder.h"
#include "interpreter/ptx.h"

namespace simulator {

// What a name stands for: a register, or an address in a space.
struct Symbol {
  Space space = Space::kRegister;
  Row row = 0;  // The register, or one that holds the address.
  uint64_t address = 0;
  bool is_predicate = false;
};

class Names {
 public:
  // Throws a Fault if the name is not declared.
  virtual Symbol find(const std::string& name) = 0;

 protected:
  ~Names() = default;
};

inline constexpr Type kPredicate{Type::kPredicate, 8};
inline constexpr Type kWord{Type::kUnsigned, 32};
inline constexpr Type kAddress{Type::kUnsigned, 64};

// The name of the carry flag, which PTX leaves implicit.
inline constexpr const char* kCarryRegister = "<carry>";

class Decoder {
 public:
  Decoder(const Statement& statement, Names& names, Builder& builder);

  std::string_view opcode() const { return opcode_; }
  bool has_floating_type() const;
  bool has(std::string_view modifier) const;
  bool take(std::string_view modifier);
  // The index of the choice that is present, or -1.
  int take_one_of(std::initializer_list<std::string_view> choices);
  // The first of those that are left.
  Type take_type();
  Space take_space();
  bool is_all_taken() const { return modifiers_.empty(); }
  [[noreturn]] void refuse() const;

  size_t operand_count() const { return statement_.operands.size(); }
  const Operand& operand(size_t index) const;
  // The items of a list, which must number `count`. Any other operand is a list of itself.
  std::span<const Operand> items(size_t index, size_t count) const;
  bool is_predicate(const Operand& operand) const {
    return operand.kind == Operand::kName && symbol(operand).is_predicate;
  }
  Row carry() const { return names_.find(kCarryRegister).row; }
  Symbol symbol(const Operand& operand) const { return names_.find(operand.name); }

  Row read(const Operand& operand, Type type);
  Row read(size_t index, Type type) { return read(operand(index), type); }
  // A value that is narrower than its register is extended as its type says.
  void write(const Operand& operand, Row value, Type type);
  void write(Row value, Type type) { write(operand(0), value, type); }

  // To each item of the first operand.
  void write_all(const std::vector<Row>& values, Type type);
  std::vector<Row> temporaries(size_t count, Type type);

  Builder& builder;

 private:
  const Statement& statement_;
  Names& names_;
  std::string_view opcode_;
  std::vector<std::string_view> modifiers_;
};

// Each returns false, having done nothing, for an instruction of another family.
bool decode_move(Decoder& decoder);
bool decode_integer(Decoder& decoder);
bool decode_floating(Decoder& decoder);
bool decode_conversion(Decoder& decoder);
bool decode_access(Decoder& decoder);
bool decode_collective(Decoder& decoder);

// Exact: any floating-point value as an f64. Of a pair, the low half.
Row to_double(Builder& builder, Row value, Type type);
// Rounds an f64 to a floating-point type, as the host's mode says.
Row from_double(Builder& builder, Row value, Type type);
// The low 16 bits of each of two values, in one.
Row pack_halves(Builder& builder, Row low, Row high);
// What .ftz does: makes zero of a subnormal value.
Row flush(Builder& builder, Row value, Type type);
// What .sat does: clamps an f64 to [0, 1], with NaN going to zero.
Row saturate(Builder& builder, Row value);

// Sets the host's rounding mode for the steps that are emitted while it lives. `mode` counts
// through .rn, .rz, .rm and .rp; -1 is the first too.
class Rounding {
 public:
  Rounding(Builder& builder, int mode);
  Rounding(const Rounding&) = delete;
  ~Rounding();

 private:
  Builder& builder_;
  int mode_;
};

// The device's f32 arithmetic gives one NaN, whatever went in.
template <class T>
T canonical(T value) {
  return sizeof(T) == 4 && std::isnan(value) ? from_stored<T>(0x7FFFFFFF) : value;
}

// Calls `visit` with a zero of the C++ type that stands for an integer type of at least 16 bits.
template <class Visit>
Row with_integer(Type type, Visit visit) {
  const bool is_signed = type.kind == Type::kSigned;
  if (type.bits == 64) return is_signed ? visit(int64_t{}) : visit(uint64_t{});
  if (type.bits == 32) return is_signed ? visit(int32_t{}) : visit(uint32_t{});
  return is_signed ? visit(int16_t{}) : visit(uint16_t{});
}

// Likewise for operations whose low bits depend on nothing above them.
template <class Visit>
Row with_bits(Type type, Visit visit) {
  return type.is_wide() ? visit(uint64_t{}) : visit(uint32_t{});
}

}  // namespace simulator

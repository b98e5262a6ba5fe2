#include "backend/cpu/loop/loop_assembler.h"

#include <algorithm>

#include "base/error.h"
#include "base/multiples.h"

namespace tenon::cpu {
namespace {

constexpr int32_t kNone = -1;
// A pause costs about as much as three commands.
constexpr size_t kCommandsBetweenPauses = 64;

bool is_commutative(Opcode opcode) {
  using enum Opcode;
  return opcode == kAdd || opcode == kMul || (opcode >= kMaximum && opcode <= kXor) ||
         opcode == kEqual || opcode == kNotEqual;
}

int64_t widest_lane(std::span<const Instruction> code, int64_t vector_bytes) {
  auto is_wide = [](const Instruction& each) { return size_of(compute_type(each.dtype)) == 8; };
  return vector_bytes == 8 || std::ranges::any_of(code, is_wide) ? 8 : 4;
}

class Assembler {
 public:
  Assembler(std::span<const Instruction> code, const Wiring& wiring, Simd level);

  Assembly finish();

 private:
  struct Value {
    int32_t uses_left = 0;
    int32_t first_output = kNone;
    uint32_t temporary = 0;  // Its offset, if it has one.
    // A load that commands can read as it lies, and so is put off until they do.
    bool is_lazy = false;
  };

  struct Location {
    Site site;
    uint32_t number;
  };

  void survey();
  Location source_of(int32_t value) const;
  Location locate(int32_t value) const;
  Routines find(const Operation& operation) const;

  void emit(Routines routines, uint32_t first = 0, uint32_t second = 0);
  uint32_t take_temporary();
  void preserve_accumulator();
  void pause_if_due();
  void load(int32_t value);
  void bring(int32_t value);
  void consume(int32_t value);
  void begin_with(int32_t value);
  Location fetch(int32_t value);

  void compute(int32_t index);
  void apply_unary(Opcode opcode, int32_t operand);
  void apply_binary(Opcode opcode, int32_t left, int32_t right);
  void apply_select(const Instruction& select);
  void convert(Conversion conversion) { emit(conversions_.convert(conversion)); }
  void cast(DType from, DType to);
  void cast_to_float(DType from, DType to);
  void cast_float_to_integer(DType from, DType to);
  bool passes_caches(uint32_t cursor) const;
  void store(int32_t value);
  void prefetch_long_streams();

  std::span<const Instruction> code_;
  const Wiring& wiring_;
  Simd level_;
  const Transfers& transfers_;
  const Conversions& conversions_;
  int64_t lane_bytes_;
  int64_t temporary_size_ = 0;

  std::vector<Value> values_;
  std::vector<int32_t> next_output_;  // Of the same value.
  int32_t last_stream_read_ = 0;

  Assembly assembly_;
  int32_t accumulator_ = kNone;
  std::vector<uint32_t> free_temporaries_;
  size_t last_pause_ = 0;
};

Assembler::Assembler(std::span<const Instruction> code, const Wiring& wiring, Simd level)
    : code_(code),
      wiring_(wiring),
      level_(level),
      transfers_(machine_transfers(level)),
      conversions_(machine_conversions(level)),
      lane_bytes_(widest_lane(code, transfers_.vector_bytes)),
      values_(code.size()),
      next_output_(wiring.outputs.size()) {
  assembly_.lanes = transfers_.vector_bytes / lane_bytes_;
  int64_t vectors = std::max<int64_t>(divide_up(wiring.most_columns, assembly_.lanes), 1);
  int64_t largest_form = *std::ranges::find_if(kForms, [&](int64_t k) { return k <= vectors; });
  temporary_size_ = largest_form * transfers_.vector_bytes;
  assembly_.temporary_bytes = temporary_size_;  // The scratch.
  assembly_.program.reserve(code.size() + wiring.outputs.size() + 1);
}

void Assembler::survey() {
  for (int32_t output = 0; output < std::ssize(wiring_.outputs); ++output) {
    Value& value = values_[wiring_.outputs[output]];
    next_output_[output] = std::exchange(value.first_output, output);
    ++value.uses_left;
  }
  for (int32_t index = 0; index < std::ssize(code_); ++index) {
    const auto& [opcode, dtype, operands] = code_[index];
    for (int32_t operand : std::span(operands).first(arity(opcode))) {
      ++values_[operand].uses_left;
      if (values_[operand].is_lazy && source_of(operand).site == Site::kStream) {
        last_stream_read_ = index;
      }
    }
    if (arity(opcode) > 0) continue;
    bool is_stream = source_of(index).site == Site::kStream;
    bool needs_widening = dtype == DType::kBool || dtype != compute_type(dtype) ||
                          (is_stream && size_of(dtype) != lane_bytes_);
    values_[index].is_lazy = !needs_widening && values_[index].first_output == kNone;
    if (is_stream && !values_[index].is_lazy) last_stream_read_ = index;
  }
}

Assembler::Location Assembler::source_of(int32_t value) const {
  if (code_[value].opcode == Opcode::kAnchor) {
    return {Site::kStream, static_cast<uint32_t>(wiring_.loads.size() + wiring_.outputs.size())};
  }
  auto load = static_cast<uint32_t>(code_[value].operands[0]);
  return {wiring_.loads[load], load};
}

Assembler::Location Assembler::locate(int32_t value) const {
  const Value& state = values_[value];
  if (state.is_lazy && state.temporary == 0) return source_of(value);
  return {Site::kTemporary, state.temporary};
}

Routines Assembler::find(const Operation& operation) const {
  Routines routines = machine_arithmetic(level_, operation);
  return routines ? routines : machine_function(level_, operation);
}

void Assembler::emit(Routines routines, uint32_t first, uint32_t second) {
  if (!routines) fail(Code::kInternal, "a loop has an operation that its operands' type lacks");
  assembly_.program.push_back({routines, first, second});
}

uint32_t Assembler::take_temporary() {
  if (free_temporaries_.empty()) {
    if (assembly_.temporary_bytes > INT32_MAX) {
      fail(Code::kLimitExceeded, "a fused loop needs more than 2 GiB of temporaries");
    }
    assembly_.temporary_bytes += temporary_size_;
    return static_cast<uint32_t>(assembly_.temporary_bytes - temporary_size_);
  }
  uint32_t offset = free_temporaries_.back();
  free_temporaries_.pop_back();
  return offset;
}

// Call before the accumulator changes. A value is spilled only here, so most never are.
void Assembler::preserve_accumulator() {
  if (accumulator_ == kNone) return;
  Value& value = values_[std::exchange(accumulator_, kNone)];
  if (value.uses_left == 0 || value.temporary != 0 || value.is_lazy) return;
  value.temporary = take_temporary();
  emit(transfers_.spill(), value.temporary);
}

void Assembler::pause_if_due() {
  if (assembly_.program.size() - last_pause_ < kCommandsBetweenPauses) return;
  preserve_accumulator();
  emit(transfers_.pause());
  last_pause_ = assembly_.program.size();
}

void Assembler::load(int32_t value) {
  auto [site, cursor] = source_of(value);
  emit(transfers_.load(code_[value].dtype, site, lane_bytes_), cursor);
}

void Assembler::bring(int32_t value) {
  pause_if_due();
  if (accumulator_ == value) return;
  preserve_accumulator();
  if (values_[value].temporary != 0) {
    emit(transfers_.reload(), values_[value].temporary);
  } else {
    load(value);
  }
  accumulator_ = value;
}

void Assembler::consume(int32_t value) {
  Value& state = values_[value];
  if (--state.uses_left == 0 && state.temporary != 0) free_temporaries_.push_back(state.temporary);
}

// Leaves `value` in the accumulator for a command to overwrite, and every live value in memory.
void Assembler::begin_with(int32_t value) {
  bring(value);
  consume(value);
  preserve_accumulator();
}

Assembler::Location Assembler::fetch(int32_t value) {
  auto [site, cursor] = source_of(value);
  values_[value].temporary = take_temporary();
  emit(transfers_.fetch(size_of(code_[value].dtype), site), cursor, values_[value].temporary);
  return locate(value);
}

void Assembler::compute(int32_t index) {
  const Instruction& instruction = code_[index];
  const auto& [opcode, dtype, operands] = instruction;
  if (arity(opcode) == 0) {
    bring(index);
  } else if (opcode == Opcode::kCast) {
    begin_with(operands[0]);
    cast(code_[operands[0]].dtype, dtype);
  } else if (arity(opcode) == 1) {
    apply_unary(opcode, operands[0]);
  } else if (arity(opcode) == 2) {
    apply_binary(opcode, operands[0], operands[1]);
  } else {
    apply_select(instruction);
  }
  accumulator_ = index;
}

void Assembler::apply_unary(Opcode opcode, int32_t operand) {
  begin_with(operand);
  DType dtype = code_[operand].dtype;
  if (!info(dtype).is_signed && (opcode == Opcode::kAbs || opcode == Opcode::kRelu)) return;
  emit(find({opcode, dtype == DType::kBool ? DType::kI32 : dtype}));
}

void Assembler::apply_binary(Opcode opcode, int32_t left, int32_t right) {
  DType dtype = code_[left].dtype;
  if (opcode == Opcode::kMul && left == right && is_float(dtype)) {
    consume(right);
    begin_with(left);
    return emit(machine_square(level_, dtype));
  }
  Operation operation{opcode, dtype};
  if (dtype == DType::kBool) {
    // As an integer, true is -1, which turns the order round.
    operation.dtype = DType::kI32;
    if (opcode == Opcode::kMaximum) operation.opcode = Opcode::kOr;
    if (opcode == Opcode::kMinimum) operation.opcode = Opcode::kAnd;
    if (is_comparison(opcode)) std::swap(left, right);
  }
  // A stream is the operand that fewest commands can read.
  bool prefers_right =
      accumulator_ != left && (accumulator_ == right || locate(right).site == Site::kStream);
  if (prefers_right && !is_commutative(opcode)) {
    operation.reversed = static_cast<bool>(find({opcode, operation.dtype, Site::kTemporary, true}));
  }
  if (prefers_right && (operation.reversed || is_commutative(opcode))) std::swap(left, right);

  begin_with(left);
  Location other = locate(right);
  operation.site = other.site;
  Routines routines = find(operation);
  if (!routines && other.site != Site::kTemporary) {
    other = fetch(right);
    operation.site = other.site;
    routines = find(operation);
  }
  emit(routines, other.number);
  consume(right);
}

void Assembler::apply_select(const Instruction& select) {
  auto [condition, if_true, if_false] = select.operands;
  begin_with(condition);
  auto reach = [&](int32_t value) {
    return locate(value).site == Site::kStream ? fetch(value) : locate(value);
  };
  Location first = reach(if_true);
  Location second = reach(if_false);
  emit(transfers_.select(size_of(select.dtype), first.site, second.site), first.number,
       second.number);
  consume(if_true);
  consume(if_false);
}

void Assembler::cast(DType from, DType to) {
  DType source = compute_type(from);
  DType target = compute_type(to);
  if (from == to) return;
  if (to == DType::kBool) return emit(conversions_.to_bool(source));
  if (from == DType::kBool) return emit(conversions_.from_bool(target));
  if (is_float(to)) return cast_to_float(source, to);
  if (is_float(from)) return cast_float_to_integer(source, to);
  if (size_of(source) < size_of(target)) convert(Conversion::kI32ToI64);
  if (size_of(source) > size_of(target)) convert(Conversion::kI64ToI32);
  if (to != target) emit(conversions_.wrap(to));
}

void Assembler::cast_to_float(DType from, DType to) {
  using enum Conversion;
  if (to == DType::kF64) {
    if (from == DType::kF32) return convert(kF32ToF64);
    if (from == DType::kI32) convert(kI32ToI64);
    return convert(from == DType::kU64 ? kU64ToF64 : kI64ToF64);
  }
  if (from == DType::kF64) convert(kF64ToF32);
  if (from == DType::kI32) convert(kI32ToF32);
  if (from == DType::kI64) convert(kI64ToF32);
  if (from == DType::kU64) convert(kU64ToF32);
  if (is_half(to)) convert(to == DType::kF16 ? kF32ToF16 : kF32ToBf16);
}

void Assembler::cast_float_to_integer(DType from, DType to) {
  using enum Conversion;
  DType target = compute_type(to);
  if (from == DType::kF32 && target == DType::kI32) return emit(conversions_.from_f32(to));
  if (from == DType::kF32) convert(kF32ToF64);
  convert(to == DType::kU64 ? kF64ToU64 : kF64ToI64);
  if (target == DType::kI32) {
    emit(conversions_.saturate(target));
    convert(kI64ToI32);
  }
  if (to != target) emit(conversions_.saturate(to));
}

bool Assembler::passes_caches(uint32_t cursor) const {
  return std::ranges::any_of(wiring_.long_streams, [&](const LongStream& stream) {
    return stream.cursor == cursor && stream.passes_caches && stream.element_bytes == lane_bytes_;
  });
}

void Assembler::store(int32_t value) {
  int32_t output = std::exchange(values_[value].first_output, kNone);
  for (; output != kNone; output = next_output_[output]) {
    bring(value);
    auto cursor = static_cast<uint32_t>(std::ssize(wiring_.loads) + output);
    if (passes_caches(cursor)) {
      emit(transfers_.store_past_caches(lane_bytes_), cursor);
      assembly_.needs_fence = true;
    } else {
      emit(transfers_.store(code_[value].dtype, lane_bytes_), cursor);
    }
    consume(value);
  }
}

// A step's arithmetic fills the processor's window, so the next step's loads would start late.
void Assembler::prefetch_long_streams() {
  // At 20 GB/s, as many as arrive while one line is awaited.
  constexpr uint32_t kBytesAhead = 2048;
  for (const LongStream& stream : wiring_.long_streams) {
    if (stream.element_bytes != lane_bytes_ || passes_caches(stream.cursor)) continue;
    emit(transfers_.prefetch(lane_bytes_), stream.cursor, kBytesAhead);
  }
}

Assembly Assembler::finish() {
  survey();
  prefetch_long_streams();
  for (int32_t index = 0; index < std::ssize(code_); ++index) {
    if (values_[index].is_lazy) continue;
    compute(index);
    // A store may overwrite any stream, so earlier ones wait until the end.
    if (index >= last_stream_read_) store(index);
  }
  for (int32_t value : wiring_.outputs) store(value);
  emit(transfers_.stop());
  return std::move(assembly_);
}

}  // namespace

Assembly assemble(std::span<const Instruction> code, const Wiring& wiring, Simd level) {
  return Assembler(code, wiring, level).finish();
}

}  // namespace tenon::cpu

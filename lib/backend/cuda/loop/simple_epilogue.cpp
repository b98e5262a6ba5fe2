#include "backend/cuda/loop/simple_epilogue.h"

#include "plan/plan.h"

namespace tenon::cuda {
namespace {

// Whether the element that `load` gives is the channel's own number.
bool follows_channels(const Operand& load, const Extent& extent) {
  int64_t inside = 1;  // Elements of the loop from one step along this axis to the next.
  int64_t covered = 1;
  for (size_t axis = load.shape.size(); axis-- > 0; inside *= load.shape[axis]) {
    if (load.shape[axis] == 1 || load.strides[axis] == 0) continue;
    if (load.strides[axis] != covered || inside != covered * extent.inner) return false;
    covered *= load.shape[axis];
  }
  return covered == extent.length;
}

Operand reshaped(const Operand& x, const Shape& shape) {
  return {x.slot, x.offset, x.dtype, shape, contiguous_strides(shape)};
}

// Walks from the stored value back to the anchor.
class Matcher {
 public:
  Matcher(const Group& group, const Extent& extent)
      : loop_(group.loop), anchor_(group.results[0]), extent_(extent) {}

  std::optional<SimpleEpilogue> match(const Store& store) && {
    const Instruction* value = &loop_.code[store.value];
    DType stored = value->dtype;
    found_.output = reshaped({store.slot, store.offset, stored, {}, {}}, anchor_.shape);
    if (is_narrowing(*value)) value = &operand(*value, 0);
    if (value->opcode == Opcode::kRelu) {
      found_.relu = true;
      value = &operand(*value, 0);
      // Rounding and the ReLU commute, and rounding twice to one type changes nothing.
      if (is_widening(*value) && is_narrowing(operand(*value, 0)) &&
          operand(*value, 0).dtype == stored) {
        value = &operand(operand(*value, 0), 0);
      }
    }
    while (value->opcode == Opcode::kAdd) {
      if (take_term(operand(*value, 1))) {
        value = &operand(*value, 0);
      } else if (take_term(operand(*value, 0))) {
        value = &operand(*value, 1);
      } else {
        return std::nullopt;
      }
    }
    if (value->opcode != Opcode::kAnchor) return std::nullopt;
    return std::move(found_);
  }

 private:
  const Instruction& operand(const Instruction& instruction, size_t index) const {
    return loop_.code[instruction.operands[index]];
  }
  bool is_narrowing(const Instruction& value) const {
    return value.opcode == Opcode::kCast && is_half(value.dtype) &&
           operand(value, 0).dtype == DType::kF32;
  }
  bool is_widening(const Instruction& value) const {
    return value.opcode == Opcode::kCast && value.dtype == DType::kF32 &&
           is_half(operand(value, 0).dtype);
  }

  bool take_term(const Instruction& term) {
    const Instruction& source = is_widening(term) ? operand(term, 0) : term;
    if (source.opcode != Opcode::kLoad) return false;
    const Operand& load = loop_.loads[source.operands[0]];
    if (load.slot == Plan::kScalarSlot) return false;  // That is not device memory.
    if (!found_.bias && follows_channels(load, extent_)) {
      found_.bias = reshaped(load, {extent_.length});
    } else if (!found_.residual && is_contiguous(load)) {
      found_.residual = reshaped(load, anchor_.shape);
    } else {
      return false;
    }
    return true;
  }

  const Loop& loop_;
  const Operand& anchor_;
  Extent extent_;
  SimpleEpilogue found_;
};

}  // namespace

std::optional<SimpleEpilogue> match_simple_epilogue(const Group& group, const Extent& channels) {
  if (!group.has_loop()) return SimpleEpilogue{{}, {}, false, group.results[0]};
  const std::vector<Store>& stores = group.loop.stores;
  if (stores.size() != 1 || stores[0].step != 1) return std::nullopt;
  return Matcher(group, channels).match(stores[0]);
}

}  // namespace tenon::cuda

#include "backend/cuda/loop/loop_source.h"

#include <algorithm>
#include <cmath>

namespace tenon::cuda {
namespace {

// A form for any layout has this rank. It passes every load's strides, so it takes only a few.
constexpr size_t kAnyRank = 4;
constexpr size_t kMostLoadsOfAnyLayout = 24;
constexpr size_t kMostLayoutsInLine = 32;
// Half of i32's range, since threads past the end and the parts of complex numbers count further.
constexpr int64_t kLargestNarrowIndex = int64_t{1} << 30;

bool is_uniform(const Operand& load) {
  return std::ranges::all_of(load.strides, [](int64_t stride) { return stride == 0; });
}

bool has_narrow_index(const Loop& loop) {
  auto is_near = [](const Operand& load) {
    double reach = 0;
    for (size_t axis = 0; axis < load.shape.size(); ++axis) {
      reach += std::abs(static_cast<double>(load.strides[axis])) * (load.shape[axis] - 1);
    }
    return reach <= kLargestNarrowIndex;
  };
  int64_t count = std::max(element_count(loop.shape), loop.extent.outer * loop.extent.inner);
  return count <= kLargestNarrowIndex && std::ranges::all_of(loop.loads, is_near);
}

// As in kernels/cuda/operations.cuh. C++ keeps the plain names of these four for itself.
std::string function_name(Opcode opcode) {
  bool is_keyword = opcode == Opcode::kNot || (opcode >= Opcode::kAnd && opcode <= Opcode::kXor);
  return concat(is_keyword ? "op::bit_" : "op::", name(opcode));
}

// What is only loaded and stored becomes an unsigned integer, so that all types of a size share.
std::vector<DType> value_types(const Loop& loop) {
  constexpr std::array kWords = {DType::kU8, DType::kU16, DType::kU32, DType::kU64};
  std::vector<DType> types;
  for (const auto& [opcode, dtype, operands] : loop.code) {
    types.push_back(opcode == Opcode::kLoad ? kWords[exponent_of(size_of(dtype))] : dtype);
    for (int32_t used : std::span(operands).first(arity(opcode))) {
      types[used] = loop.code[used].dtype;
    }
  }
  for (const Reduction& each : loop.reductions) types[each.value] = loop.code[each.value].dtype;
  return types;
}

class Writer {
 public:
  Writer(const Loop& loop, const LoopForm& form)
      : loop_(loop),
        form_(form),
        types_(value_types(loop)),
        rank_(form.any_layout ? kAnyRank : loop.shape.size()),
        has_whole_rows_(loop.shape.back() % form.width == 0) {}

  LoopSource write(std::string_view name) && {
    for (size_t value = 0; value < loop_.code.size(); ++value) {
      std::string definition = expression(value);
      lane_ += concat("      ", types_[value], " v", value, " = ", definition, ";\n");
    }
    for (size_t index = 0; index < loop_.stores.size(); ++index) write_store(index);
    for (size_t index = 0; index < loop_.reductions.size(); ++index) write_reduction(index);
    std::string coordinates = write_coordinates();
    return {concat("struct ", name, " {\n",                                             //
                   "  using Index = ", has_narrow_index(loop_) ? "i32" : "i64", ";\n",  //
                   pointer_fields_, data_fields_,                                       //
                   "  template <int kWidth>\n",                                         //
                   "  __device__ void apply(Index i", arguments_, ") const {\n",        //
                   coordinates, before_,                                                //
                   "    TENON_UNROLL\n",                                                //
                   "    for (int lane = 0; lane < kWidth; ++lane) {\n", lane_,          //
                   "    }\n", after_,                                                   //
                   "  }\n"),
            std::move(parameter_)};
  }

 private:
  std::string add_pointer(std::string_view type, std::string field, const Pointer& pointer) {
    pointer_fields_ += concat("  ", type, "* ", field, ";\n");
    parameter_.pointers.push_back(pointer);
    return field;
  }

  // Loads that lie alike share their strides, and so the work of finding an element.
  std::string add_strides(const Strides& strides) {
    auto known = form_.any_layout ? layouts_.end() : std::ranges::find(layouts_, strides);
    std::string field = concat("strides", known - layouts_.begin());
    if (known != layouts_.end()) return field;
    layouts_.push_back(strides);
    data_fields_ += concat("  i64 ", field, "[", rank_, "];\n");
    parameter_.data.resize(parameter_.data.size() + rank_ - strides.size());
    for (int64_t stride : strides) parameter_.add(stride);
    return field;
  }

  std::string write_coordinates() {
    if (layouts_.empty()) return "";
    data_fields_ += concat("  Divisor sizes[", rank_, "];\n");
    for (size_t axis = loop_.shape.size(); axis < rank_; ++axis) parameter_.add(divisor_of(1));
    for (int64_t size : loop_.shape) parameter_.add(divisor_of(size));
    return "    Coordinates at(i, sizes);\n";
  }

  // Where each lane's element is.
  std::string offset(const Operand& load) {
    if (!form_.any_layout && is_uniform(load)) return "0";
    if (!form_.any_layout && is_contiguous(load)) return "i + lane";
    std::string_view place = "Coordinates(i + lane, sizes)";
    if (has_whole_rows_)
      place = form_.width == 1 || load.strides.back() == 0 ? "at" : "(at + lane)";
    std::string strides = add_strides(load.strides);
    if (layouts_.size() <= kMostLayoutsInLine) return concat(place, ".offset(", strides, ")");
    return concat("offset_out_of_line(", place, ", ", strides, ")");
  }

  bool is_aligned(int64_t offset, DType dtype) const {
    return offset % std::min(form_.width * size_of(dtype), kVectorBytes) == 0;
  }

  bool is_vector(const Operand& load) const {
    if (form_.width == 1 || !is_aligned(load.offset, load.dtype)) return false;
    auto keeps_alignment = [&](int64_t stride) {
      return is_aligned(stride * size_of(load.dtype), load.dtype);
    };
    return is_contiguous(load) ||
           (has_whole_rows_ && load.strides.back() == 1 &&
            std::all_of(load.strides.begin(), load.strides.end() - 1, keeps_alignment));
  }

  std::string load_expression(size_t value, const Operand& load) {
    std::string field = add_pointer(concat("const ", types_[value]), concat("load", value), load);
    if (!is_vector(load)) return concat(field, "[", offset(load), "]");
    std::string start =
        is_contiguous(load) ? "i" : concat("at.offset(", add_strides(load.strides), ")");
    before_ += concat("    auto in", value, " = load<kWidth>(", field, " + ", start, ");\n");
    return concat("in", value, "[lane]");
  }

  std::string index_expression(size_t value, const Operand& load) {
    data_fields_ += concat("  i64 start", value, ";\n");
    parameter_.add(load.offset);
    return concat("start", value, " + (", offset(load), ")");
  }

  std::string expression(size_t value) {
    const auto& [opcode, dtype, operands] = loop_.code[value];
    switch (opcode) {
      case Opcode::kLoad:
        return load_expression(value, loop_.loads[operands[0]]);
      case Opcode::kIndex:
        return index_expression(value, loop_.loads[operands[0]]);
      case Opcode::kAnchor:
        arguments_ += concat(", ", dtype, " anchor");
        return "anchor";
      case Opcode::kCast:
        return concat("convert<", dtype, ">(v", operands[0], ")");
      default:
        std::string call = concat(function_name(opcode), "(v", operands[0]);
        for (int index = 1; index < arity(opcode); ++index) call += concat(", v", operands[index]);
        return call + ")";
    }
  }

  // Stores wait for the last lane, since they may overwrite what the loads read.
  void write_store(size_t index) {
    const auto& [value, slot, offset, step] = loop_.stores[index];
    std::string field = add_pointer(concat(types_[value]), concat("store", index), {slot, offset});
    before_ += concat("    Lanes<", types_[value], ", kWidth> out", index, ";\n");
    lane_ += concat("      out", index, "[lane] = v", value, ";\n");
    if (step == 1 && is_aligned(offset, types_[value])) {
      after_ += concat("    store(", field, " + i, out", index, ");\n");
    } else {
      after_ +=
          concat("    store_each(", field, " + i * ", step, ", out", index, ", ", step, ");\n");
    }
  }

  void write_reduction(size_t index) {
    const auto& [combiner, value, slot, offset] = loop_.reductions[index];
    add_pointer(concat(types_[value]), concat("result", index), {slot, offset});
    arguments_ += concat(", Lanes<", types_[value], ", kWidth>& total", index);
    lane_ += concat("      total", index, "[lane] = combiner::", name(combiner), "::combine(total",
                    index, "[lane], v", value, ");\n");
  }

  const Loop& loop_;
  LoopForm form_;
  std::vector<DType> types_;  // By value.
  size_t rank_;
  bool has_whole_rows_;  // Whether a thread's elements are always in one row.
  std::vector<Strides> layouts_;
  Parameter parameter_;

  // The parts of the text: fields, apply's arguments, and what it does around and for each lane.
  std::string pointer_fields_;
  std::string data_fields_;
  std::string arguments_;
  std::string before_;
  std::string lane_;
  std::string after_;
};

}  // namespace

bool fits_any_layout(const Loop& loop) {
  return loop.shape.size() <= kAnyRank && loop.loads.size() <= kMostLoadsOfAnyLayout;
}

int natural_width(const Loop& loop) {
  int64_t widest = 1;
  for (const auto& [opcode, dtype, operands] : loop.code) {
    bool is_read = opcode == Opcode::kLoad && !is_uniform(loop.loads[operands[0]]);
    if (is_read) widest = std::max(widest, size_of(dtype));
  }
  for (const Store& store : loop.stores) {
    widest = std::max(widest, size_of(loop.code[store.value].dtype));
  }
  return static_cast<int>(kVectorBytes / widest);
}

LoopSource write_loop(const Loop& loop, std::string_view name, const LoopForm& form) {
  return Writer(loop, form).write(name);
}

}  // namespace tenon::cuda

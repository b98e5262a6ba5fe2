// Quantising and dequantising.
#include "onnx/ops/quantize.h"

#include <algorithm>

#include "base/block_formats.h"
#include "io/quantize.h"
#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/assemble.h"
#include "ops/contract.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/reduce.h"
#include "ops/shape.h"
#include "runtime/evaluate.h"

namespace tenon::onnx {
namespace {

// A scale or a zero point: for all of x, for each index along an axis, or for each block along it.
Tensor spread_parameter(const OnnxNode& node, size_t index) {
  if (index == 2 && !node.has(index)) return {};
  const Tensor& x = node.input(0);
  const Tensor& given = node.input(index);
  if (element_count(given.shape()) == 1) return node.scalar(index);
  int64_t axis = normalize_axis(node.integer("axis", 1), x.rank());
  int64_t block = node.count("block_size", 0, 0);
  Tensor spread = block == 0 ? on_axis(node.input(index, 1), axis, x.rank())
                             : over_blocks(given, axis, block, x.shape()[axis]);
  return ops::broadcast_to(spread, x.shape());
}

Results quantize_linear(const OnnxNode& node) {
  int64_t number = node.integer("output_dtype", 0);
  Tensor zero = spread_parameter(node, 2);
  const ElementType& type = zero          ? node.value(2).type()
                            : number != 0 ? element_type(number)
                                          : element_type(DType::kU8);
  Tensor scale = spread_parameter(node, 1);
  DType precision = node.dtype("precision", is_float(scale.dtype()) ? scale.dtype() : DType::kF32);
  return quantized(ops::cast(node.input(0), precision), ops::cast(scale, precision), zero, type,
                   node.flag("saturate", true));
}

Results dequantize_linear(const OnnxNode& node) {
  Tensor y = dequantized(node.input(0), spread_parameter(node, 1), spread_parameter(node, 2));
  DType dtype = node.dtype("output_dtype", node.input(1).dtype());
  Value result(ops::cast(y, dtype), &element_type(dtype));
  const Tensor& x = node.input(0);
  if (is_integer(x.dtype()) && size_of(x.dtype()) == 1 && node.count("block_size", 0, 0) == 0) {
    bool is_uniform = element_count(node.input(1).shape()) == 1;
    Tensor zero = zero_point(node, 2);
    if (!zero || (zero.dtype() == x.dtype() && is_uniform == (element_count(zero.shape()) == 1))) {
      auto shaped = [&](const Tensor& own) {
        return own && is_uniform ? ops::reshape(own, {}) : own;
      };
      int64_t axis = is_uniform ? 0 : normalize_axis(node.integer("axis", 1), x.rank());
      result.bytes = std::make_shared<Quantization>(
          Quantization{x, shaped(node.input(1)), shaped(zero), axis});
    }
  }
  return result;
}

Results dynamic_quantize_linear(const OnnxNode& node) {
  return quantized_dynamically(node.input(0));
}

// The first number of each byte is in its low bits.
Tensor unpacked_bytes(const Tensor& bytes, int64_t bits) {
  if (bits != 2 && bits != 4 && bits != 8)
    fail(Code::kUnsupported, "bits is ", bits, ", and not 2, 4 or 8");
  if (bytes.dtype() != DType::kU8) fail(Code::kTypeMismatch, bytes, " must hold u8");
  Tensor numbers =
      ops::bitwise_right_shift(ops::unsqueeze(bytes, -1), ops::arange(0, 8, bits, DType::kU8));
  return ops::flatten(ops::bitwise_and(numbers, (1 << bits) - 1), -2);
}

// At accuracy level 4, the node allows its operand to be rounded to 8 bits. The scales' rounding to
// 11 is small beside that.
bool suits_blocks(const OnnxNode& node) {
  bool has_whole_zeros = !node.has(3) || (node.is_constant(3) && !is_float(node.input(3).dtype()) &&
                                          node.count("bits", 4) < 8);
  return node.integer("accuracy_level", 0) == 4 && node.is_constant(1) && node.is_constant(2) &&
         has_whole_zeros && !node.has(4) && node.count("K") % blocks::kPartSize == 0 &&
         node.count("block_size") % blocks::kPartSize == 0;
}

// The weight in blocks, and the power of 2 that its scales were divided by, to fit f16.
Tensors in_blocks(const Work& work, const Tensor& numbers, const Tensor& scales, int bits) {
  Tensor peak = ops::reduce(ops::abs(scales), Combiner::kMax, ops::all_axes(scales));
  Tensor unit = ops::exp2(ops::ceil(ops::log2(ops::maximum(peak, 1e-30))) - 14);
  evaluate_only(work, {&unit, 1});
  return {io::quantized_from_numbers(work, numbers, scales / unit, bits), unit};
}

// Each of the N rows of the weight has blocks of K. With no zero points, they lie in the middle.
Results matmul_n_bits(const OnnxNode& node) {
  int64_t rows = node.count("N");
  int64_t columns = node.count("K");
  int64_t block = node.count("block_size");
  int64_t bits = node.count("bits", 4);
  auto by_row = [&](size_t index) { return ops::reshape(node.input(index), {rows, -1}); };
  auto by_column = [&](const Tensor& x) {
    if (node.has(4)) return ops::index_select(x, ops::narrow(node.input(4, 1), 0, 0, columns), 1);
    return over_blocks(x, 1, block, columns);
  };
  Tensor numbers = ops::narrow(unpacked_bytes(by_row(1), bits), 1, 0, columns);
  Tensor zero = 1 << (bits - 1);
  if (node.has(3))
    zero = by_column(is_float(node.input(3).dtype()) ? by_row(3) : unpacked_bytes(by_row(3), bits));
  if (suits_blocks(node)) {
    Tensors weight = node.prepared([&] {
      Tensor scales = over_blocks(ops::cast(by_row(2), DType::kF32), 1, block / blocks::kPartSize,
                                  columns / blocks::kPartSize);
      return in_blocks(node.recorder().work(), ops::cast(numbers - zero, DType::kI8), scales,
                       static_cast<int>(bits) + (node.has(3) ? 1 : 0));
    });
    Tensor y = ops::linear(node.input(0), weight[0], {}, node.choices()) * weight[1];
    return ops::cast(node.has(5) ? y + node.input(5, 1) : y, node.input(0).dtype());
  }
  Tensor weight =
      ops::cast(dequantized(numbers, by_column(by_row(2)), zero), node.input(0).dtype());
  return ops::linear(node.input(0), weight, node.optional(5), node.choices());
}

// It gathers first where it can, so that only the chosen rows are dequantised.
Results gather_block_quantized(const OnnxNode& node) {
  size_t rank = node.input(0).rank();
  int64_t axis = normalize_axis(node.integer("gather_axis", 0), rank);
  int64_t blocked = normalize_axis(node.integer("quantize_axis", 1), rank);
  int64_t bits = node.count("bits", 4);
  bool is_packed = !node.value(0).type().is_narrow();
  auto gathered = [&](const Tensor& x) {
    return ops::index_select(x, from_either_end(node.input(1), ops::shape_of(x, axis)), axis);
  };
  bool gathers_first = axis != blocked;
  if (blocked > axis) blocked += static_cast<int64_t>(node.input(1).rank()) - 1;
  auto operand = [&](size_t index) {
    Tensor x = gathers_first ? gathered(node.input(index, rank)) : node.input(index, rank);
    return is_packed && index != 2 ? unpacked_bytes(x, bits) : x;
  };
  Tensor numbers = operand(0);
  auto spread = [&](size_t index) {
    return over_blocks(operand(index), blocked, node.count("block_size", 128),
                       numbers.shape()[blocked]);
  };
  Tensor zero = node.has(3) ? spread(3) : Tensor(is_packed ? 1 << (bits - 1) : 0);
  Tensor y = ops::cast(dequantized(numbers, spread(2), zero), node.input(2).dtype());
  return gathers_first ? y : gathered(y);
}

constexpr Operator kQuantize[] = {
    {"DequantizeLinear", dequantize_linear},
    {"DynamicQuantizeLinear", dynamic_quantize_linear},
    {"QuantizeLinear", quantize_linear},
    {"com.microsoft.DequantizeLinear", dequantize_linear},
    {"com.microsoft.GatherBlockQuantized", gather_block_quantized},
    {"com.microsoft.MatMulNBits", matmul_n_bits},
    {"com.microsoft.QuantizeLinear", quantize_linear},
};

}  // namespace

Value quantized(const Tensor& x, const Tensor& scale, const Tensor& zero, const ElementType& type,
                bool saturate) {
  Tensor y = widened(x / scale);
  if (is_float(type.dtype)) return {convert(zero ? y + zero : y, type, saturate), &type};
  y = zero ? ops::round(y) + zero : ops::round(y);
  if (type.is_narrow()) y = ops::minimum(ops::maximum(y, type.lowest()), type.highest());
  return {ops::cast(y, type.dtype), &type};  // It saturates.
}

Tensor zero_point(const OnnxNode& node, size_t index) {
  if (!node.is_constant(index) || node.input(index).dtype() != DType::kI8)
    return node.optional(index);
  return std::ranges::all_of(node.reals(index), [](double zero) { return zero == 0; })
             ? Tensor()
             : node.input(index);
}

Tensor dequantized(const Tensor& x, const Tensor& scale, const Tensor& zero) {
  DType dtype = compute_type(scale.dtype());
  Tensor wide = ops::cast(x, dtype);
  return (zero ? wide - ops::cast(zero, dtype) : wide) * ops::cast(scale, dtype);
}

Tensors quantized_dynamically(const Tensor& x) {
  Tensor low = ops::minimum(ops::reduce(x, Combiner::kMin, ops::all_axes(x)), 0);
  Tensor high = ops::maximum(ops::reduce(x, Combiner::kMax, ops::all_axes(x)), 0);
  Tensor scale = ops::where(ops::eq(high, low), 1, (high - low) / 255);
  Tensor zero = ops::cast(ops::round(ops::clamp(-low / scale, 0, 255)), DType::kU8);
  return {quantized(x, scale, zero, element_type(DType::kU8)).tensor, scale, zero};
}

Tensor over_blocks(const Tensor& parameters, int64_t axis, int64_t block, int64_t size) {
  int64_t count = dims::floor_divide(dims::add(size, block - 1), block);
  Tensor repeated =
      ops::repeat_interleave(ops::narrow(parameters, axis, 0, count), dims::min(block, size), axis);
  return ops::narrow(repeated, axis, 0, size);
}

Family quantize_family() { return kQuantize; }

}  // namespace tenon::onnx

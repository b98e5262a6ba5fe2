// Matrix products.
#include <algorithm>

#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "onnx/ops/integer_layers.h"
#include "ops/assemble.h"
#include "ops/contract.h"
#include "ops/elementwise.h"
#include "ops/linalg.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

Results matmul(const OnnxNode& node) {
  Tensor y = dequantized_product(node, false);
  if (!y) y = ops::matmul(node.input(0), node.input(1), node.choices());
  return ops::cast(y, node.input(0).dtype());
}

Tensor times(const Tensor& x, double factor) { return factor == 1 ? x : x * factor; }

Results gemm(const OnnxNode& node) {
  auto operand = [&](size_t index, const char* flag) {
    return node.flag(flag) ? ops::transpose(node.input(index, 2)) : node.input(index, 2);
  };
  Tensor a = operand(0, "transA");
  Tensor y = node.flag("transA") ? Tensor() : dequantized_product(node, node.flag("transB"));
  y = times(y ? y : ops::matmul(a, operand(1, "transB"), node.choices()), node.real("alpha", 1));
  if (double beta = node.real("beta", 1); node.has(2) && beta != 0) {
    y = y + ops::broadcast_to(times(node.input(2), beta), y.shape());
  }
  return ops::cast(y, node.input(0).dtype());
}

Results fused_matmul(const OnnxNode& node) {
  auto operand = [&](size_t index, const char* batch_flag, const char* flag) {
    Tensor x = node.flag(batch_flag) ? ops::move_axis(node.input(index), 0, -2) : node.input(index);
    return node.flag(flag) && x.rank() > 1 ? ops::transpose(x) : x;
  };
  Tensor y = ops::matmul(operand(0, "transBatchA", "transA"), operand(1, "transBatchB", "transB"),
                         node.choices());
  return times(y, node.real("alpha", 1));
}

Results einsum(const OnnxNode& node) {
  const auto& equation = node.attribute("equation").texts;
  if (equation.empty()) malformed("the attribute equation must be a text");
  return ops::cast(ops::einsum(node.inputs(), equation[0], node.choices()), node.input(0).dtype());
}

Results determinant(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  if (x.rank() < 2) fail(Code::kShapeMismatch, "it needs two axes or more");
  node.recorder().assume_equal(x.shape()[x.rank() - 2], x.shape().back());
  return ops::cast(ops::det(ops::cast(x, compute_type(x.dtype()))), x.dtype());
}

constexpr Operator kProducts[] = {
    {"Det", determinant},
    {"Einsum", einsum},
    {"Gemm", gemm},
    {"MatMul", matmul},
    {"com.microsoft.FusedMatMul", fused_matmul},
};

}  // namespace

Family products_family() { return kProducts; }

}  // namespace tenon::onnx

// Random numbers.
#include "ops/random.h"
#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

Type type_to_draw(const OnnxNode& node) {
  if (!node.has(0)) return {node.dtype("dtype", DType::kF32), node.integers("shape")};
  return {node.dtype("dtype", node.input(0).dtype()), node.input(0).shape()};
}

Results normal(const OnnxNode& node) {
  auto [dtype, shape] = type_to_draw(node);
  Tensor draws = ops::random_normal(node.key(), shape, compute_type(dtype));
  return ops::cast(draws * node.real("scale", 1) + node.real("mean", 0), dtype);
}

Results uniform(const OnnxNode& node) {
  auto [dtype, shape] = type_to_draw(node);
  double low = node.real("low", 0);
  return ops::random_uniform(node.key(), shape, dtype) * (node.real("high", 1) - low) + low;
}

Results bernoulli(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  Tensor draws = ops::random_uniform(node.key(), x.shape(), compute_type(x.dtype()));
  return ops::cast(ops::lt(draws, x), node.dtype("dtype", x.dtype()));
}

Results multinomial(const OnnxNode& node) {
  const Shape& shape = node.input(0, 2).shape();
  Tensor logits = ops::broadcast_to(ops::unsqueeze(node.input(0), 1),
                                    {shape[0], node.count("sample_size", 1), shape[1]});
  return ops::cast(ops::random_categorical(node.key(), logits), node.dtype("dtype", DType::kI32));
}

// It drops nothing unless its third input asks for training.
Results dropout(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  Tensor is_kept = ops::ones(x.shape(), node.opset() < 10 ? x.dtype() : DType::kBool);
  if (!node.has(2) || node.constant(2) == 0) return Tensors{x, is_kept};
  Tensor ratio = ops::where(node.scalar(2), node.has(1) ? node.scalar(1) : Tensor(0.5), 0);
  is_kept = ops::ge(ops::random_uniform(node.key(), x.shape()), ratio);
  return Tensors{ops::cast(ops::where(is_kept, x / (1 - ratio), 0), x.dtype()), is_kept};
}

constexpr Operator kRandom[] = {
    {"Bernoulli", bernoulli, Operator::Kind::kRandom},
    {"Dropout", dropout, Operator::Kind::kRandom},
    {"Multinomial", multinomial, Operator::Kind::kRandom},
    {"RandomNormal", normal, Operator::Kind::kRandom},
    {"RandomNormalLike", normal, Operator::Kind::kRandom},
    {"RandomUniform", uniform, Operator::Kind::kRandom},
    {"RandomUniformLike", uniform, Operator::Kind::kRandom},
};

}  // namespace

Family random_family() { return kRandom; }

}  // namespace tenon::onnx

#include "ops/contract.h"

#include <algorithm>

#include "graph/sizes.h"
#include "ops/elementwise.h"
#include "ops/promotion.h"
#include "ops/quantized.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

// Operands whose axes are in kDot's order.
struct Arranged {
  Tensor a;
  Tensor b;
  attr::Dot axes;
  bool conjugate_a = false;
  bool conjugate_b = false;
};

// kDot reads halves as they are, which saves converting a whole weight.
Tensor dot_operand(const Tensor& x, DType accumulator) {
  return accumulator == DType::kF32 && is_half(x.dtype()) ? x : cast(x, accumulator);
}

Tensor real_dot(const Tensor& a, const Tensor& b, attr::Dot axes, DType dtype) {
  DType accumulator = is_float(dtype) ? compute_type(dtype) : DType::kI64;
  return record(Primitive::kDot, {dot_operand(a, accumulator), dot_operand(b, accumulator)},
                pack(axes));
}

// The product in the type that it accumulates in. That of complex operands is made of the products
// of their parts, which are strided views.
Tensor accumulate(const Arranged& operands, DType dtype) {
  const Tensor& a = operands.a;
  const Tensor& b = operands.b;
  auto dot = [&](const Tensor& left, const Tensor& right) {
    return real_dot(left, right, operands.axes, real_type(dtype));
  };
  auto negated_if = [](bool negate, const Tensor& x) { return negate ? -x : x; };

  Tensor re = dot(real(a), real(b));
  if (!is_complex(dtype)) return re;
  Tensor from_a =
      is_complex(a.dtype()) ? negated_if(operands.conjugate_a, dot(imag(a), real(b))) : Tensor();
  Tensor from_b =
      is_complex(b.dtype()) ? negated_if(operands.conjugate_b, dot(real(a), imag(b))) : Tensor();
  if (!from_a || !from_b) return complex(re, from_a ? from_a : from_b);
  Tensor both = dot(imag(a), imag(b));
  return complex(operands.conjugate_a == operands.conjugate_b ? re - both : re + both,
                 from_a + from_b);
}

Tensor product(const Arranged& operands) {
  DType dtype = promote(settled_type(operands.a), settled_type(operands.b));
  return cast(accumulate(operands, dtype), dtype);
}

// One operand's axes, by their roles.
struct Roles {
  Roles(const Tensor& x, const Axes& given_batch, const Axes& given_inner, std::string_view name)
      : batch(normalize_axes(given_batch, x.rank())), inner(normalize_axes(given_inner, x.rank())) {
    for (int64_t axis : all_axes(x)) {
      auto uses = std::ranges::count(batch, axis) + std::ranges::count(inner, axis);
      if (uses == 0) free.push_back(axis);
      if (uses > 1) {
        fail(Code::kInvalidArgument, "axis ", axis, " of ", name, " is both batch and contracting");
      }
    }
  }

  Axes batch;
  Axes inner;
  Axes free;
};

// `b`, with each of its `b_axes` required to have the size of a's matching axis.
Tensor match_axes(const Tensor& a, const Axes& a_axes, Tensor b, const Axes& b_axes,
                  std::string_view role) {
  if (a_axes.size() != b_axes.size()) {
    fail(Code::kInvalidArgument, "a has the ", role, " axes ", a_axes, " but b has ", b_axes);
  }
  for (size_t index = 0; index < a_axes.size(); ++index) {
    int64_t size = a.shape()[a_axes[index]];
    if (differ(size, b.shape()[b_axes[index]])) {
      fail(Code::kShapeMismatch, role, " dimensions differ: axis ", a_axes[index], " of a, ", a,
           ", and axis ", b_axes[index], " of b, ", b);
    }
    b = require_size(b, b_axes[index], size);
  }
  return b;
}

Axes joined(Axes first, const Axes& second, const Axes& third) {
  first.append(second);
  first.append(third);
  return first;
}

// A stack of matrices, with its leading axes stretched to `batch`.
Tensor stretch(const Tensor& x, Shape batch) {
  batch.append(IntSpan(x.shape()).last(2));
  return broadcast_to(conform(x, batch), batch);
}

IntSpan batch_of(const Tensor& x) { return IntSpan(x.shape()).first(x.rank() - 2); }

// None unless `b` is a quantised matrix, and the result f32.
Tensor product_with_blocks(const Tensor& a, const Tensor& b, Choices choices) {
  std::optional<Quantized> weight = as_quantized_matrix(b);
  if (!weight || promote(a.dtype(), DType::kF32) != DType::kF32) return {};
  return block_product(a, *weight, choices.math);
}

}  // namespace

Tensor dot_general(const Tensor& a, const Tensor& b, const Axes& a_contracting,
                   const Axes& b_contracting, const Axes& a_batch, const Axes& b_batch,
                   bool conjugate_a, bool conjugate_b, Choices choices) {
  Roles left(a, a_batch, a_contracting, "a");
  Roles right(b, b_batch, b_contracting, "b");
  Tensor matched = match_axes(a, left.inner, b, right.inner, "contracting");
  matched = match_axes(a, left.batch, matched, right.batch, "batch");
  auto arrange = [](const Tensor& x, const Axes& order) {
    return x.rank() == 0 ? x : permute(x, order);
  };
  return product({arrange(a, joined(left.batch, left.free, left.inner)),
                  arrange(matched, joined(right.batch, right.inner, right.free)),
                  {std::ssize(left.batch), std::ssize(left.inner), choices.math},
                  conjugate_a,
                  conjugate_b});
}

Tensor matmul(const Tensor& a, const Tensor& b, Choices choices) {
  if (a.rank() == 0 || b.rank() == 0) {
    fail(Code::kShapeMismatch, "each operand needs an axis: a is ", a, ", b is ", b);
  }
  size_t inner = b.rank() == 1 ? 0 : b.rank() - 2;
  if (differ(a.shape().back(), b.shape()[inner])) {
    fail(Code::kShapeMismatch, "inner dimensions differ: a is ", a, ", b is ", b);
  }
  if (Tensor y = product_with_blocks(a, b, choices)) return y;
  if (as_quantized_matrix(a)) {
    Tensor y = product_with_blocks(b.rank() == 1 ? b : transpose(b), transpose(a), choices);
    if (y) return b.rank() == 1 ? y : transpose(y);
  }
  Tensor right = require_size(b, inner, a.shape().back());
  // Against one matrix, a's leading axes are only more rows.
  if (b.rank() <= 2) return product({a, right, {0, 1, choices.math}});
  if (a.rank() == 1) return dot_general(a, right, {0}, {-2}, {}, {}, false, false, choices);

  std::optional<Shape> batch = broadcast_shapes(batch_of(a), batch_of(b));
  if (!batch) fail(Code::kShapeMismatch, "leading dimensions differ: a is ", a, ", b is ", b);
  return product(
      {stretch(a, *batch), stretch(right, *batch), {std::ssize(*batch), 1, choices.math}});
}

// The bias joins the accumulator, so that halves round once.
Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias, Choices choices) {
  if (x.rank() == 0 || weight.rank() != 2 || differ(x.shape().back(), weight.shape()[1])) {
    fail(Code::kShapeMismatch, "x must be [..., in] and weight [out, in]: x is ", x, ", weight is ",
         weight);
  }
  if (bias && (bias.rank() != 1 || differ(bias.shape()[0], weight.shape()[0]))) {
    fail(Code::kShapeMismatch, "weight must be [out, in] and bias [out]: weight is ", weight,
         ", bias is ", bias);
  }
  Arranged operands{
      require_size(x, x.rank() - 1, weight.shape()[1]), transpose(weight), {0, 1, choices.math}};
  Tensor total = product_with_blocks(x, operands.b, choices);
  if (!bias) return total ? total : product(operands);
  DType dtype = promote(x.dtype(), weight.dtype());
  DType with_bias = promote(dtype, bias.dtype());
  if (!total) total = accumulate(operands, dtype);
  Tensor offsets = require_size(bias, 0, weight.shape()[0]);
  return cast(total + (is_integer(with_bias) ? cast(offsets, total.dtype()) : offsets), with_bias);
}

}  // namespace tenon::ops

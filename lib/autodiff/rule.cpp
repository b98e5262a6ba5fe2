// The table of rules, and the decompositions of the fused primitives.
#include "autodiff/rule.h"

#include "autodiff/rules.h"
#include "autodiff/transform.h"
#include "graph/function.h"
#include "graph/sizes.h"
#include "ops/attention_definition.h"
#include "ops/elementwise.h"
#include "ops/integer_product.h"
#include "ops/matrices.h"
#include "ops/quantized.h"
#include "ops/reduce.h"
#include "ops/special_definition.h"
#include "ops/statistics.h"

namespace tenon {
namespace {

using namespace ops;

Tensors identity_rule(const Reverse& reverse) {
  return {require_shape(reverse.upstream(), reverse.input(0).shape())};
}

// The gradient's graph mentions the symbol too, and may be compiled without the forward one.
Tensors bind_size_rule(const Reverse& reverse) {
  return {record(Primitive::kBindSize, {identity_rule(reverse)[0], stop_gradient(reverse.input(1))},
                 reverse.node.attributes)};
}

Tensors saved_rule(const Reverse& reverse) { return {Tensor(), reverse.upstream()}; }

Tensors no_batch_rule(const Batch& batch) {
  fail(Code::kInternal, "a ", name(batch.node.primitive), " is never batched");
}

Tensors no_rule(const Reverse& reverse) {
  fail(Code::kInternal, "no gradient passes through a ", name(reverse.node.primitive));
}

// What `fused` computes from `inputs`: a tensor for each output, of that output's type.
using Decomposition = Tensors(const Node& fused, TensorSpan inputs);

// Subtracting the row's maximum keeps exp() finite and large inputs exact.
Tensor below_maximum(const Tensor& x, int64_t axis) {
  return x - stop_gradient(reduce(x, Combiner::kMax, {axis}, kKeepDims));
}

Tensor with_affine(const Tensor& standard, const Node& norm, TensorSpan inputs) {
  auto affine = norm.get<attr::Affine>();
  Tensor result = affine.has_weight ? standard * inputs[2] : standard;
  return affine.has_bias ? result + inputs.back() : result;
}

Tensors decompose_special(const Node& fused, TensorSpan inputs) {
  return {spell_special(fused.get<attr::Special>().function, inputs)};
}

Tensors decompose_softmax(const Node& fused, TensorSpan inputs) {
  int64_t axis = fused.get<attr::Along>().axis;
  Tensor weights = exp(below_maximum(inputs[0], axis));
  return {weights / sum(weights, {axis}, kKeepDims)};
}

Tensors decompose_log_softmax(const Node& fused, TensorSpan inputs) {
  int64_t axis = fused.get<attr::Along>().axis;
  Tensor shifted = below_maximum(inputs[0], axis);
  return {shifted - log(sum(exp(shifted), {axis}, kKeepDims))};
}

Tensors decompose_layer_norm(const Node& fused, TensorSpan inputs) {
  Moments moments(inputs[0], {-1}, inputs[1], kKeepDims);
  return {with_affine(moments.standardized(), fused, inputs), moments.inverse_deviation(),
          moments.average()};
}

Tensors decompose_rms_norm(const Node& fused, TensorSpan inputs) {
  const Tensor& epsilon = inputs[1];
  Tensor peak = reduce(abs(inputs[0]), Combiner::kMax, {-1}, kKeepDims);
  Tensor shrink = 1 / unit_for(maximum(peak, sqrt(epsilon)));
  Tensor x = inputs[0] * shrink;
  Tensor scale = rsqrt(mean(square(x), {-1}, kKeepDims) + epsilon * shrink * shrink);
  return {with_affine(x * scale, fused, inputs), scale * shrink};
}

Tensors decompose_attention(const Node& fused, TensorSpan inputs) {
  return spell_attention({inputs, fused.get<attr::Attention>()});
}

Tensors decompose_attention_gradient(const Node& fused, TensorSpan inputs) {
  return spell_attention_gradient({inputs, fused.get<attr::Attention>()});
}

Tensors decompose_lu_solve(const Node& fused, TensorSpan inputs) {
  return {spell_lu_solve(inputs, fused.get<attr::LuSolve>())};
}

Tensors decompose_svd_solve(const Node& /*fused*/, TensorSpan inputs) {
  return {spell_svd_solve(inputs)};
}

Tensors decompose_determinant(const Node& fused, TensorSpan inputs) {
  return spell_determinant(inputs, fused.get<attr::Determinant>());
}

Tensors decompose_matrix_exp(const Node& /*fused*/, TensorSpan inputs) {
  return {spell_matrix_exp(inputs[0])};
}

Tensors decompose_recompute(const Node& fused, TensorSpan inputs) {
  return Function(fused.get<attr::Control>().first).call(inputs);
}

Tensors decompose_quantized(const Node& fused, TensorSpan inputs) {
  return {spell_quantized(inputs[0], fused.get<attr::WithSizes<attr::Blocks>>())};
}

Tensors decompose_block_product(const Node& fused, TensorSpan inputs) {
  return {spell_block_product(inputs[0], inputs[1], fused.get<attr::BlockProduct>())};
}

Tensors decompose_byte_product(const Node& fused, TensorSpan inputs) {
  return {spell_byte_product(inputs[0], inputs[1], fused.get<attr::ByteTiles>())};
}

// The gradient passes straight through the rounding.
Tensors block_product_rule(const Reverse& reverse) {
  auto adjoint = reverse.node.get<attr::BlockProduct>();
  adjoint.matrix.transposed = !adjoint.matrix.transposed;
  adjoint.rounds = false;
  return {record(Primitive::kBlockProduct, {reverse.upstream(), reverse.input(1)}, pack(adjoint))};
}

struct Rules {
  Rules() = default;
  consteval Rules(Primitive primitive, ReverseRule& reverse, BatchRule& batch)
      : primitive(primitive), reverse(reverse), batch(batch) {
    if (is_fused(primitive)) throw std::logic_error("a fused primitive needs a decomposition");
  }
  consteval Rules(Primitive fused, ReverseRule& reverse, BatchRule& batch, Decomposition& decompose)
      : primitive(fused), reverse(reverse), batch(batch), decompose(decompose) {}

  Primitive primitive{};
  ReverseRule* reverse = nullptr;
  BatchRule* batch = nullptr;
  Decomposition* decompose = nullptr;
};

constexpr PrimitiveTable<Rules> kRules = {
    {Primitive::kConstant, no_rule, no_batch_rule},
    {Primitive::kScalar, no_rule, no_batch_rule},
    {Primitive::kPlaceholder, no_rule, no_batch_rule},
    {Primitive::kRead, no_rule, no_batch_rule},
    {Primitive::kDimValue, no_rule, no_batch_rule},
    {Primitive::kIota, no_rule, no_batch_rule},
    {Primitive::kWatch, identity_rule, batch_alike},
    {Primitive::kStopGradient, identity_rule, batch_alike},
    {Primitive::kDetach, identity_rule, batch_alike},
    {Primitive::kBindSize, bind_size_rule, no_batch_rule},
    {Primitive::kCheckSize, identity_rule, batch_check_size},
    {Primitive::kBarrier, identity_rule, batch_alike},
    {Primitive::kSaved, saved_rule, batch_saved},
    {Primitive::kReshape, reshape_rule, batch_reshape},
    {Primitive::kPermute, permute_rule, batch_permute},
    {Primitive::kBroadcast, broadcast_rule, batch_broadcast},
    {Primitive::kSlice, slice_rule, batch_slice},
    {Primitive::kDiagonal, diagonal_rule, batch_diagonal},
    {Primitive::kPart, part_rule, batch_alike},
    {Primitive::kStrided, strided_rule, batch_strided},
    {Primitive::kElementwise, elementwise_rule, batch_elementwise},
    {Primitive::kReduce, reduce_rule, batch_reduce},
    {Primitive::kArgReduce, no_rule, batch_arg_reduce},
    {Primitive::kScan, scan_rule, batch_scan},
    {Primitive::kSort, sort_rule, batch_sort},
    {Primitive::kFft, fft_rule, batch_fft},
    {Primitive::kDot, dot_rule, batch_dot},
    {Primitive::kConv, conv_rule, batch_conv},
    {Primitive::kConvInput, conv_input_rule, batch_conv},
    {Primitive::kConvWeight, conv_weight_rule, batch_conv_weight},
    {Primitive::kReduceWindow, reduce_window_rule, batch_window},
    {Primitive::kSpreadWindow, spread_window_rule, batch_window},
    {Primitive::kConcatenate, concatenate_rule, batch_along},
    {Primitive::kPad, pad_rule, batch_pad},
    {Primitive::kDynamicSlice, dynamic_slice_rule, batch_dynamic_slice},
    {Primitive::kDynamicUpdateSlice, dynamic_update_slice_rule, batch_dynamic_update_slice},
    {Primitive::kGather, gather_rule, batch_gather},
    {Primitive::kScatter, scatter_rule, batch_scatter},
    {Primitive::kRandomBits, no_rule, batch_random_bits},
    {Primitive::kCustom, custom_rule, batch_custom},
    {Primitive::kSpecial, special_rule, batch_special, decompose_special},
    {Primitive::kSoftmax, softmax_rule, batch_along, decompose_softmax},
    {Primitive::kLogSoftmax, log_softmax_rule, batch_along, decompose_log_softmax},
    {Primitive::kLayerNorm, norm_rule, batch_norm_rows, decompose_layer_norm},
    {Primitive::kRmsNorm, norm_rule, batch_norm_rows, decompose_rms_norm},
    {Primitive::kAttention, attention_rule, batch_attention, decompose_attention},
    {Primitive::kAttentionGradient, decomposed_rule, batch_attention, decompose_attention_gradient},
    {Primitive::kCholesky, cholesky_rule, batch_matrices},
    {Primitive::kLu, lu_rule, batch_matrices},
    {Primitive::kTriangularSolve, triangular_solve_rule, batch_solve},
    {Primitive::kQr, qr_rule, batch_matrices},
    {Primitive::kEigh, eigh_rule, batch_matrices},
    {Primitive::kEig, eig_rule, batch_matrices},
    {Primitive::kSvd, svd_rule, batch_matrices},
    {Primitive::kLuSolve, lu_solve_rule, batch_solve, decompose_lu_solve},
    {Primitive::kSvdSolve, svd_solve_rule, batch_solve, decompose_svd_solve},
    {Primitive::kDeterminant, determinant_rule, batch_matrices, decompose_determinant},
    {Primitive::kMatrixExp, matrix_exp_rule, batch_matrices, decompose_matrix_exp},
    {Primitive::kQuantized, no_rule, no_batch_rule, decompose_quantized},
    {Primitive::kDequantize, no_rule, batch_alike},
    {Primitive::kBlockProduct, block_product_rule, batch_alike, decompose_block_product},
    {Primitive::kByteProduct, no_rule, batch_decomposed, decompose_byte_product},
    {Primitive::kScanLoop, scan_loop_rule, batch_scan_loop},
    {Primitive::kWhileLoop, while_loop_rule, batch_while_loop},
    {Primitive::kCond, cond_rule, batch_cond},
    {Primitive::kRecompute, recompute_rule, batch_recompute, decompose_recompute},
};

}  // namespace

Tensors reverse_rule(const Reverse& reverse) {
  return kRules[reverse.node.primitive].reverse(reverse);
}

Tensors decompose(const Node& fused, TensorSpan inputs) {
  return kRules[fused.primitive].decompose(fused, inputs);
}

Tensors batch_rule(const Batch& batch) { return kRules[batch.node.primitive].batch(batch); }

Tensors reverse_of(const Reverse& reverse,
                   const std::function<Tensors(TensorSpan inputs)>& forward) {
  begin_epoch();
  Tensors inputs = reverse.inputs;
  Tensors wrt;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (reverse.needs(i)) wrt.push_back(inputs[i] = stand_in(inputs[i]));
  }
  Tensors found = pull_back_privately(forward(inputs), reverse.upstreams, wrt);
  Tensors gradients;
  Tensor* next = found.begin();
  for (bool is_needed : reverse.needed) gradients.push_back(is_needed ? *next++ : Tensor());
  return gradients;
}

Tensors decomposed_rule(const Reverse& reverse) {
  return reverse_of(reverse, [&](TensorSpan inputs) { return decompose(reverse.node, inputs); });
}

}  // namespace tenon

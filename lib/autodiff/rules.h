// The rules that have a file of their family's. rule.cpp has the table.
#pragma once

#include <functional>

#include "autodiff/rule.h"

namespace tenon {

using ReverseRule = Tensors(const Reverse& reverse);

ReverseRule elementwise_rule, dot_rule, custom_rule;
// If `gradient` is a batch of products that nothing else reads, its sum down to `shape` as one
// product, which never holds the batch. The result lacks the summed axes. Otherwise none.
Tensor sum_within_product(const Tensor& gradient, const Shape& shape);
ReverseRule reshape_rule, permute_rule, broadcast_rule, slice_rule, diagonal_rule, part_rule;
ReverseRule strided_rule;
ReverseRule reduce_rule, softmax_rule, log_softmax_rule, norm_rule;
ReverseRule scan_rule, sort_rule, fft_rule, special_rule;
ReverseRule conv_rule, conv_input_rule, conv_weight_rule, reduce_window_rule, spread_window_rule;
ReverseRule concatenate_rule, pad_rule, dynamic_slice_rule, dynamic_update_slice_rule, gather_rule,
    scatter_rule;
ReverseRule attention_rule;
ReverseRule cholesky_rule, lu_rule, triangular_solve_rule, qr_rule, eigh_rule, eig_rule, svd_rule;
ReverseRule lu_solve_rule, svd_solve_rule, determinant_rule, matrix_exp_rule;
ReverseRule scan_loop_rule, while_loop_rule, cond_rule, recompute_rule;
// Of any fused primitive, by differentiating its decomposition.
ReverseRule decomposed_rule;

// The gradients of `forward`, which records the node's outputs again from stand-ins for its inputs.
Tensors reverse_of(const Reverse& reverse,
                   const std::function<Tensors(TensorSpan inputs)>& forward);

using BatchRule = Tensors(const Batch& batch);

BatchRule batch_alike, batch_check_size, batch_elementwise, batch_along, batch_reduce, batch_scan;
BatchRule batch_reshape, batch_permute, batch_broadcast, batch_slice, batch_diagonal, batch_strided;
BatchRule batch_arg_reduce, batch_sort, batch_pad, batch_random_bits, batch_norm_rows, batch_saved;
BatchRule batch_fft, batch_special;
BatchRule batch_dot, batch_conv, batch_conv_weight, batch_window, batch_attention;
BatchRule batch_matrices, batch_solve;
BatchRule batch_gather, batch_scatter, batch_dynamic_slice, batch_dynamic_update_slice;
BatchRule batch_scan_loop, batch_while_loop, batch_cond, batch_recompute, batch_custom;
// Of any fused primitive, by batching its decomposition.
BatchRule batch_decomposed;

}  // namespace tenon

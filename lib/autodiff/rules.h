// The reverse rules that have a file of their family's. rule.cpp has the table.
#pragma once

#include "autodiff/rule.h"

namespace tenon {

using ReverseRule = Tensors(const Reverse& reverse);

ReverseRule elementwise_rule, dot_rule, custom_rule;
ReverseRule reshape_rule, permute_rule, broadcast_rule, slice_rule, diagonal_rule, part_rule;
ReverseRule reduce_rule, softmax_rule, log_softmax_rule, norm_rule;
ReverseRule scan_rule, sort_rule;
ReverseRule conv_rule, conv_input_rule, conv_weight_rule, reduce_window_rule, spread_window_rule;
ReverseRule concatenate_rule, pad_rule, dynamic_slice_rule, dynamic_update_slice_rule, gather_rule,
    scatter_rule;
ReverseRule attention_rule;
// Of any fused primitive, by differentiating its decomposition.
ReverseRule decomposed_rule;

}  // namespace tenon

// The reverse rules, by family of primitives. `reverse_rule` chooses among them.
#pragma once

#include "autodiff/rule.h"

namespace tenon {

Tensors elementwise_rule(const Reverse& reverse);
Tensors reduce_rule(const Reverse& reverse);
Tensors dot_rule(const Reverse& reverse);
// kConv and its two adjoints.
Tensors conv_rule(const Reverse& reverse);
// kSoftmax and kLogSoftmax.
Tensors softmax_rule(const Reverse& reverse);
// kLayerNorm and kRmsNorm.
Tensors norm_rule(const Reverse& reverse);
Tensors attention_rule(const Reverse& reverse);
// Any fused primitive, by differentiating its decomposition.
Tensors decomposed_rule(const Reverse& reverse);
// The views, kPart among them.
Tensors view_rule(const Reverse& reverse);
// The primitives that move data, from kConcatenate to kScatter.
Tensors index_rule(const Reverse& reverse);
// kReduceWindow and kSpreadWindow.
Tensors window_rule(const Reverse& reverse);
// kScan and kSort.
Tensors scan_rule(const Reverse& reverse);
Tensors custom_rule(const Reverse& reverse);

}  // namespace tenon

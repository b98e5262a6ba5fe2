// The inputs of kAttention and kAttentionGradient by name, as tensors or as a group's operands.
#pragma once

#include <algorithm>
#include <span>

#include "graph/tensor.h"

namespace tenon {

template <class Input>
class AttentionInputs {
 public:
  static constexpr size_t kMask = 4;  // Its place, if there is one.

  AttentionInputs(std::span<const Input> inputs, const attr::Attention& attributes)
      : inputs_(inputs), attributes_(attributes) {}

  const attr::Attention& attributes() const { return attributes_; }

  const Input& query() const { return inputs_[0]; }
  const Input& key() const { return inputs_[1]; }
  const Input& value() const { return inputs_[2]; }
  const Input& scale() const { return inputs_[3]; }
  // Null if there is none.
  const Input* mask() const { return attributes_.has_mask ? &inputs_[kMask] : nullptr; }
  const Input* counts() const { return attributes_.has_counts ? &inputs_[shared() - 1] : nullptr; }

  // Those of kAttentionGradient alone. A weight is exp(score - peak) / total.
  const Input& peaks() const { return inputs_[shared()]; }
  const Input& totals() const { return inputs_[shared() + 1]; }
  const Input& upstream() const { return inputs_[shared() + 2]; }
  const Input& taken() const { return inputs_[shared() + 3]; }

 private:
  size_t shared() const { return kMask + attributes_.has_mask + attributes_.has_counts; }

  std::span<const Input> inputs_;
  attr::Attention attributes_;
};

// Back ends leave these to the decomposition, so that no kernel meets a size of 0.
inline bool is_empty_attention(const Node& node) {
  return std::ranges::any_of(node.inputs,
                             [](const Tensor& x) { return element_count(x.shape()) == 0; });
}

}  // namespace tenon

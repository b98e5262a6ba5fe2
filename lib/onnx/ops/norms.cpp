// Normalisation.
#include "nn/channel_norm.h"
#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/norm.h"
#include "ops/operation.h"
#include "ops/pool.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

// In training it uses the batch's statistics, and also gives the running ones, moved towards those.
Results batch_norm(const OnnxNode& node) {
  const Tensor& given = node.input(0);
  if (given.rank() == 0) fail(Code::kShapeMismatch, "it needs an axis of channels");
  // Without `spatial`, each element of an example has statistics of its own.
  Tensor x = given.rank() == 1            ? ops::unsqueeze(given, 1)
             : node.flag("spatial", true) ? given
                                          : ops::flatten(given, 1);
  Tensor mean = ops::flatten(node.input(3));
  Tensor variance = ops::flatten(node.input(4));
  Tensors results = {{}};
  if (node.opset() >= 14 ? node.flag("training_mode") : node.output_count() > 1) {
    Axes others = ops::all_axes(x);
    others.erase(1);
    Tensors batch = {ops::mean(widened(x), others), ops::var(widened(x), others, 0)};
    double momentum = node.real("momentum", 0.9);
    results.push_back(ops::cast(mean * momentum + batch[0] * (1 - momentum), mean.dtype()));
    results.push_back(ops::cast(variance * momentum + batch[1] * (1 - momentum), variance.dtype()));
    for (const Tensor& statistic : batch) results.push_back(ops::cast(statistic, x.dtype()));
    mean = batch[0];
    variance = batch[1];
  }
  Tensor y = nn::batch_norm(x, mean, variance, ops::flatten(node.input(1)),
                            ops::flatten(node.input(2)), node.real("epsilon", 1e-5));
  results[0] = ops::reshape(y, given.shape());
  return results;
}

Results instance_norm(const OnnxNode& node) {
  int64_t channels = OnnxNode::fixed(node.input(1, 1).shape()[0]);
  return nn::group_norm(node.input(0), node.input(1), node.input(2), channels,
                        node.real("epsilon", 1e-5));
}

// Before opset 21, the scale and the bias have an entry for each group.
Results group_norm(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  int64_t groups = node.count("num_groups");
  auto for_each_channel = [&](const Tensor& vector) {
    if (node.opset() >= 21 || vector.shape()[0] != groups || x.rank() < 2) return vector;
    return ops::repeat_interleave(vector, dims::floor_divide(x.shape()[1], groups), 0);
  };
  return nn::group_norm(x, for_each_channel(node.input(1, 1)), for_each_channel(node.input(2, 1)),
                        groups, node.real("epsilon", 1e-5));
}

// The fused norms take a weight and a bias of just the normalised shape, and ONNX's may broadcast.
// The results are the norm, the mean and the inverse of the deviation.
Tensors trailing_norm(const Tensor& x, const Tensor& weight, const Tensor& bias, int64_t axis,
                      double epsilon, bool centers, bool wants_statistics) {
  axis = normalize_axis(axis, x.rank());
  Shape shape(IntSpan(x.shape()).subspan(axis));
  bool fuses = weight.rank() <= shape.size() && (!bias || bias.rank() <= shape.size());
  auto fused = [&](const Tensor& own) {
    return own && fuses ? ops::broadcast_to(own, shape) : Tensor();
  };
  Tensor y = centers ? ops::layer_norm(x, fused(weight), fused(bias), axis, epsilon)
                     : ops::rms_norm(x, fused(weight), axis, epsilon);
  if (!fuses) y = bias ? y * weight + bias : y * weight;
  if (!wants_statistics) return {ops::cast(y, weight.dtype())};
  Axes axes = IntSpan(ops::all_axes(x)).subspan(axis);
  Tensor wide = widened(x);
  Tensor spread = centers ? ops::var(wide, axes, 0, ops::kKeepDims)
                          : ops::mean(wide * wide, axes, ops::kKeepDims);
  return {ops::cast(y, weight.dtype()),
          ops::cast(ops::mean(wide, axes, ops::kKeepDims), DType::kF32),
          ops::cast(ops::rsqrt(spread + epsilon), DType::kF32)};
}

Results layer_norm(const OnnxNode& node) {
  return trailing_norm(node.input(0), node.input(1), node.optional(2), node.integer("axis", -1),
                       node.real("epsilon", 1e-5), true, node.wants(1) || node.wants(2));
}

Results rms_norm(const OnnxNode& node) {
  Tensors results = trailing_norm(node.input(0), node.input(1), {}, node.integer("axis", -1),
                                  node.real("epsilon", 1e-5), false, node.wants(1));
  if (node.wants(1)) results.erase(1);
  return results;
}

// The fourth output is the sum that is normalised.
template <bool kCenters>
Results skip_norm(const OnnxNode& node) {
  Tensor sum = node.input(0) + node.input(1);
  if (Tensor bias = node.optional(kCenters ? 4 : 3)) sum = sum + bias;
  Tensors results =
      trailing_norm(sum, node.input(2), kCenters ? node.optional(3) : Tensor(), -1,
                    node.real("epsilon", 1e-12), kCenters, node.wants(1) || node.wants(2));
  results.resize(3);
  results.push_back(sum);
  return results;
}

// BERT's embeddings. The other outputs are each sequence's length, and the sum that is normalised.
Results embed_layer_norm(const OnnxNode& node) {
  const Tensor& tokens = node.input(0, 2);
  Tensor places = node.has(8) ? ops::embedding(node.input(3), node.input(8))
                              : ops::narrow(node.input(3), 0, 0, tokens.shape()[1]);
  Tensor sum = ops::embedding(node.input(2), tokens) + places;
  if (node.has(1)) sum = sum + ops::embedding(node.input(4), node.input(1));
  Tensor lengths = node.has(7) ? ops::sum(ops::eq(node.input(7, 2), 1), {1})
                               : ops::zeros({tokens.shape()[0]}, DType::kI32);
  return Tensors{
      ops::layer_norm(sum, node.input(5), node.input(6), -1, node.real("epsilon", 1e-12)),
      ops::cast(lengths, DType::kI32), sum};
}

// The sums are over a window of channels, which pools as one more spatial axis.
Results local_response_norm(const OnnxNode& node) {
  int64_t size = node.count("size");
  return ops::real_function(node.input(0), [&](const Tensor& x) {
    Tensor squares = ops::unsqueeze(ops::flatten(ops::unsqueeze(x * x, -1), 2), 1);
    Tensor means =
        ops::avg_pool(squares, {size, 1}, {1}, {(size - 1) / 2, size / 2, 0, 0}, false, true, size);
    Tensor scale = node.real("bias", 1) + node.real("alpha", 1e-4) * ops::reshape(means, x.shape());
    return x / ops::pow(scale, node.real("beta", 0.75));
  });
}

Results lp_norm(const OnnxNode& node) {
  return ops::real_function(node.input(0), [&](const Tensor& x) {
    Tensor length =
        ops::vector_norm(x, {node.integer("axis", -1)}, node.real("p", 2), ops::kKeepDims);
    return x / ops::where(ops::eq(length, 0), 1, length);
  });
}

Results mean_variance_norm(const OnnxNode& node) {
  Axes axes = node.integers("axes", {0, 2, 3});
  return ops::real_function(node.input(0), [&](const Tensor& x) {
    return (x - ops::mean(x, axes, ops::kKeepDims)) /
           (ops::std_dev(x, axes, 0, ops::kKeepDims) + 1e-9);
  });
}

constexpr Operator kNorms[] = {
    {"BatchNormalization", batch_norm},
    {"GroupNormalization", group_norm},
    {"InstanceNormalization", instance_norm},
    {"LRN", local_response_norm},
    {"LayerNormalization", layer_norm},
    {"LpNormalization", lp_norm},
    {"MeanVarianceNormalization", mean_variance_norm},
    {"RMSNormalization", rms_norm},
    {"SimplifiedLayerNormalization", rms_norm},
    {"com.microsoft.EmbedLayerNormalization", embed_layer_norm},
    {"com.microsoft.SimplifiedLayerNormalization", rms_norm},
    {"com.microsoft.SkipLayerNormalization", skip_norm<true>},
    {"com.microsoft.SkipSimplifiedLayerNormalization", skip_norm<false>},
};

}  // namespace

Family norms_family() { return kNorms; }

}  // namespace tenon::onnx

// Losses.
#include "nn/loss.h"
#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/activation.h"

namespace tenon::onnx {
namespace {

Tensor negative_log_likelihood(const OnnxNode& node, const Tensor& log_probabilities) {
  std::string_view name = node.choice("reduction", {"mean", "sum", "none"});
  using enum LossReduction;
  return nn::nll_loss(log_probabilities, node.input(1), node.optional(2),
                      node.integer("ignore_index", INT64_MIN),
                      name == "mean"  ? kMean
                      : name == "sum" ? kSum
                                      : kNone);
}

Results likelihood_loss(const OnnxNode& node) {
  return negative_log_likelihood(node, node.input(0));
}

Results cross_entropy_loss(const OnnxNode& node) {
  Tensor log_probabilities = ops::log_softmax(node.input(0), 1);
  return Tensors{negative_log_likelihood(node, log_probabilities), log_probabilities};
}

constexpr Operator kLosses[] = {
    {"NegativeLogLikelihoodLoss", likelihood_loss},
    {"SoftmaxCrossEntropyLoss", cross_entropy_loss},
};

}  // namespace

Family losses_family() { return kLosses; }

}  // namespace tenon::onnx

// libtorch as a contender, for the rows so short that Python's overhead would flatter Tenon. The
// benchmark compiles this against the peers' headers; Meson does not know it.
//
//   bench-libtorch THREADS

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>
#include <torch/csrc/autograd/autograd.h>

#include <cstdlib>
#include <map>
#include <optional>

#include "worker.h"

namespace bench {
namespace {

using Tensors = std::vector<at::Tensor>;
using Model = at::Tensor (*)(const Tensors& inputs, const Tensors& weights, const Sizes& sizes);

at::Tensor chain(const Tensors& inputs, const Tensors&, const Sizes& sizes) {
  at::Tensor x = inputs[0];
  for (int64_t op = 0; op < sizes[0]; ++op) {
    if (op % 4 == 0) x = x + inputs[1];
    if (op % 4 == 1) x = x * inputs[1];
    if (op % 4 == 2) x = x.tanh();
    if (op % 4 == 3) x = x * 0.25;
  }
  return x.sum();
}

at::Tensor fan(const Tensors& inputs, const Tensors&, const Sizes&) {
  at::Tensor total = inputs[0] * inputs[1];
  for (size_t leaf = 2; leaf < inputs.size(); ++leaf) total = total + inputs[0] * inputs[leaf];
  return total.sum();
}

at::Tensor dense(const Tensors& inputs, const Tensors& weights, const Sizes&) {
  return at::mm(inputs[0], weights[0]).relu_();
}

at::Tensor gelu(const Tensors& inputs, const Tensors&, const Sizes&) {
  const at::Tensor z = inputs[0] * inputs[1] + 0.5;
  return 0.5 * z * (1 + (0.7978845608028654 * (z + 0.044715 * (z * z * z))).tanh()) + inputs[1];
}

at::Tensor classifier(const Tensors& inputs, const Tensors& weights, const Sizes&) {
  at::Tensor x = inputs[0];
  for (size_t i = 0; i < weights.size(); i += 2) {
    x = at::linear(i == 0 ? x : x.relu(), weights[i], weights[i + 1]);
  }
  return at::cross_entropy_loss(x, inputs[1]);
}

at::Tensor upload(const Array& array) {
  const at::ScalarType dtype = array.dtype == "float32"   ? at::kFloat
                               : array.dtype == "float64" ? at::kDouble
                                                          : at::kLong;
  return at::from_blob(const_cast<char*>(array.bytes.data()), array.shape, dtype).clone();
}

void keep_result(const at::Tensor& t, Results* results) {
  if (results == nullptr) return;
  const at::Tensor values = t.detach().to(at::kDouble).contiguous();
  results->emplace_back(values.data_ptr<double>(), values.data_ptr<double>() + values.numel());
}

class LibtorchWork : public Work {
 public:
  explicit LibtorchWork(const Request& request)
      : sizes_(request.sizes),
        infers_(request.mode == "infer"),
        trains_(request.mode == "train_ops"),
        records_once_(request.mode == "backward") {
    const std::map<std::string, Model> models = {
        {"chain", chain},           {"fan", fan}, {"dense", dense}, {"gelu", gelu},
        {"classifier", classifier},
    };
    model_ = models.at(request.model);
    if (infers_) inference_.emplace();
    for (const Array& array : request.weights) {
      at::Tensor weight = upload(array);
      if (request.other_layout && weight.dim() == 2) weight = weight.t().contiguous().t();
      weights_.push_back(weight);
      if (!trains_) continue;
      means_.push_back(at::zeros_like(weight));
      squares_.push_back(at::zeros_like(weight));
      weight.requires_grad_();
    }
    steps_.assign(weights_.size(), at::zeros({}));
  }

  void drop_inputs() override { input_sets_.clear(); }

  void add_inputs(const std::vector<Array>& inputs) override {
    Tensors& set = input_sets_.emplace_back();
    for (const Array& input : inputs) {
      set.push_back(upload(input).requires_grad_(!infers_ && !trains_));
    }
    losses_.resize(input_sets_.size());
    if (records_once_) losses_.back() = model_(set, weights_, sizes_);
  }

  void run(size_t set, Results* results) override {
    const Tensors& inputs = input_sets_[set];
    const at::Tensor output = records_once_ ? losses_[set] : model_(inputs, weights_, sizes_);
    if (infers_ || trains_) keep_result(output, results);
    if (infers_) return;
    if (trains_) return step(output);
    for (const at::Tensor& gradient : torch::autograd::grad({output}, inputs, {}, records_once_)) {
      keep_result(gradient, results);
    }
  }

 private:
  void step(const at::Tensor& loss) {
    loss.item<float>();
    for (at::Tensor& weight : weights_) weight.mutable_grad().reset();
    loss.backward();
    Tensors gradients;
    for (const at::Tensor& weight : weights_) gradients.push_back(weight.grad());
    const c10::NoGradGuard no_history;
    steps_[0] += 1;  // The entries are all one tensor.
    at::_fused_adamw_(weights_, gradients, means_, squares_, {}, steps_, 1e-3, 0.9, 0.999, 0.01,
                      1e-8, /*amsgrad=*/false, /*maximize=*/false);
  }

  Model model_;
  Sizes sizes_;
  bool infers_;
  bool trains_;
  bool records_once_;
  std::optional<c10::InferenceMode> inference_;
  Tensors weights_, means_, squares_, steps_, losses_;
  std::vector<Tensors> input_sets_;
};

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  at::set_num_threads(argc > 1 ? std::atoi(argv[1]) : 1);
  return bench::serve(
      [](const bench::Request& request) { return std::make_unique<bench::LibtorchWork>(request); });
}

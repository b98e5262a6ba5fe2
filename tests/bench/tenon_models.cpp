#include "tenon_models.h"

#include <map>

namespace bench {
namespace {

tn_tensor chain(tn_scope s, const Arguments& in) {
  tn_tensor x = in.inputs[0];
  const tn_tensor w = in.inputs[1];
  for (int64_t op = 0; op < in.sizes[0]; ++op) {
    if (op % 4 == 0) x = tn_add(s, x, w);
    if (op % 4 == 1) x = tn_mul(s, x, w);
    if (op % 4 == 2) x = tn_tanh(s, x);
    if (op % 4 == 3) x = tn_mul(s, x, tn_scalar(s, 0.25));
  }
  return tn_sum_all(s, x);
}

tn_tensor fan(tn_scope s, const Arguments& in) {
  const tn_tensor x = in.inputs[0];
  tn_tensor total = tn_mul(s, x, in.inputs[1]);
  for (size_t leaf = 2; leaf < in.inputs.size(); ++leaf) {
    total = tn_add(s, total, tn_mul(s, x, in.inputs[leaf]));
  }
  return tn_sum_all(s, total);
}

tn_tensor dense(tn_scope s, const Arguments& in) {
  return tn_relu(s, tn_matmul(s, in.inputs[0], in.weights[0]));
}

// Every layer, with a relu after each but the last.
tn_tensor layers(tn_scope s, const Arguments& in) {
  tn_tensor x = in.inputs[0];
  for (size_t i = 0; i < in.weights.size(); i += 2) {
    x = tn_linear(s, i == 0 ? x : tn_relu(s, x), in.weights[i], in.weights[i + 1]);
  }
  return x;
}

tn_tensor mlp(tn_scope s, const Arguments& in) { return tn_relu(s, layers(s, in)); }

tn_tensor classifier(tn_scope s, const Arguments& in) {
  return tn_cross_entropy(s, layers(s, in), in.inputs[1], 0, -100, TN_REDUCTION_MEAN, 0);
}

tn_tensor gemm(tn_scope s, const Arguments& in) { return tn_matmul(s, in.inputs[0], in.inputs[1]); }

template <int64_t kStride>
tn_tensor conv(tn_scope s, const Arguments& in) {
  const int64_t stride = kStride;
  const int64_t one = 1;
  const tn_tensor y =
      tn_conv(s, in.inputs[0], in.weights[0], in.weights[1], &stride, 1, &one, 1, &one, 1, 1);
  return tn_relu(s, tn_add(s, y, in.inputs[1]));
}

tn_tensor gelu(tn_scope s, const Arguments& in) {
  const auto times = [s](double factor, tn_tensor t) { return tn_mul(s, tn_scalar(s, factor), t); };
  const tn_tensor y = in.inputs[1];
  const tn_tensor z = tn_add(s, tn_mul(s, in.inputs[0], y), tn_scalar(s, 0.5));
  const tn_tensor cube = tn_mul(s, tn_mul(s, z, z), z);
  const tn_tensor inner = times(0.7978845608028654, tn_add(s, z, times(0.044715, cube)));
  const tn_tensor gate = tn_add(s, tn_scalar(s, 1), tn_tanh(s, inner));
  return tn_add(s, tn_mul(s, times(0.5, z), gate), y);
}

tn_tensor softmax(tn_scope s, const Arguments& in) { return tn_softmax(s, in.inputs[0], -1); }

}  // namespace

Model find_model(const std::string& name) {
  const std::map<std::string, Model> models = {
      {"chain", chain},
      {"fan", fan},
      {"dense", dense},
      {"mlp", mlp},
      {"gemm", gemm},
      {"gelu", gelu},
      {"softmax", softmax},
      {"classifier", classifier},
      {"conv", conv<1>},
      {"strided_conv", conv<2>},
      {"resnet18", resnet18},
      {"cnn", cnn},
      {"minilm", minilm},
      {"minilm_stream", minilm},
      {"gpt", gpt},
      {"gpt2_decode", gpt2_decode},
      {"rk4", rk4},
      {"lstm", lstm},
      {"per_example", per_example},
      {"fft", fft},
      {"rfft", rfft},
      {"fft2", fft2},
      {"stft", stft},
      {"deep_gpt", deep_gpt},
      {"recomputed_gpt", recomputed_gpt},
  };
  return models.at(name);
}

}  // namespace bench

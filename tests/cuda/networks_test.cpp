// Whole networks: training them beside the CPU, and planning the examples' with the real cuDNN.
#include <algorithm>
#include <cmath>
#include <map>

#include "tests/cuda/exact.h"

namespace tenon::testing {
namespace {

constexpr int64_t kClasses = 10;

// Records layers, and has `make` give their weights.
struct Layers {
  tn_tensor weight(const Sizes& shape) { return weights.emplace_back(make(shape)); }

  tn_tensor linear(tn_tensor x, int64_t outputs) {
    tn_tensor matrix = weight({outputs, shape_of(x).back()});
    return tn_linear(s, x, matrix, weight({outputs}));
  }

  tn_tensor conv(tn_tensor x, int64_t outputs, int64_t taps, int64_t stride = 1) {
    const int64_t padding = taps / 2;
    const int64_t dilation = 1;
    return tn_conv(s, x, weight({outputs, shape_of(x)[1], taps, taps}), 0, &stride, 1, &padding, 1,
                   &dilation, 1, 1);
  }

  tn_tensor pool(tn_tensor x, int64_t size) const {
    const int64_t stride = 2;
    const int64_t padding = (size - 1) / 2;
    const int64_t dilation = 1;
    return tn_max_pool(s, x, &size, 1, &stride, 1, &padding, 1, &dilation, 1, 0);
  }

  tn_tensor batch_norm(tn_tensor x) {
    Sizes channels = {shape_of(x)[1]};
    tn_tensor scale = weight(channels);
    tn_tensor shift = weight(channels);
    if (is_training) return tn_batch_norm_train(s, x, 0, 0, scale, shift, 0, 0.1, 1e-5);
    return tn_batch_norm(s, x, make(channels), make(channels), scale, shift, 1e-5);
  }

  tn_tensor layer_norm(tn_tensor x) {
    tn_tensor scale = weight({shape_of(x).back()});
    return tn_layer_norm(s, x, scale, weight({shape_of(x).back()}), -1, 1e-5);
  }

  tn_scope s;
  std::function<tn_tensor(const Sizes&)> make;
  bool is_training = true;
  Tensors weights = {};
};

// From a batch to its logits.
using Network = std::function<tn_tensor(Layers&, tn_tensor)>;

// As examples/c/fashion.c.
tn_tensor perceptron(Layers& net, tn_tensor x) {
  for (int64_t width : {72, 16}) x = tn_relu(net.s, net.linear(x, width));
  return net.linear(x, kClasses);
}

// As examples/c/cnn.c.
Network cnn(const Sizes& widths) {
  return [=](Layers& net, tn_tensor x) {
    for (int64_t width : widths) {
      x = tn_relu(net.s, net.batch_norm(net.pool(net.conv(x, width, 3), 2)));
      tn_tensor residual = tn_relu(net.s, net.batch_norm(net.conv(x, width, 3)));
      x = tn_relu(net.s, tn_add(net.s, x, net.batch_norm(net.conv(residual, width, 3))));
    }
    return net.linear(tn_flatten(net.s, x, 1, -1), kClasses);
  };
}

// As examples/c/classify.c.
tn_tensor resnet18(Layers& net, tn_tensor x) {
  tn_scope s = net.s;
  x = net.pool(tn_relu(s, net.batch_norm(net.conv(x, 64, 7, 2))), 3);
  for (int64_t width : {64, 64, 128, 128, 256, 256, 512, 512}) {
    int64_t stride = width == shape_of(x)[1] ? 1 : 2;
    tn_tensor residual = tn_relu(s, net.batch_norm(net.conv(x, width, 3, stride)));
    residual = net.batch_norm(net.conv(residual, width, 3));
    if (stride > 1) x = net.batch_norm(net.conv(x, width, 1, stride));
    x = tn_relu(s, tn_add(s, x, residual));
  }
  return net.linear(tn_mean(s, x, Sizes{2, 3}.data(), 2, 0), 1000);
}

// Of x[batch, length, width], with two heads.
tn_tensor transformer_block(Layers& net, tn_tensor x) {
  tn_scope s = net.s;
  int64_t width = shape_of(x).back();
  tn_tensor normal = net.layer_norm(x);
  Tensors heads;
  for (int i = 0; i < 3; ++i) {
    tn_tensor split = tn_unflatten(s, net.linear(normal, width), -1, Sizes{2, width / 2}.data(), 2);
    heads.push_back(tn_transpose(s, split, 1, 2));
  }
  tn_tensor mixed = tn_attention(s, heads[0], heads[1], heads[2], 0, 0, 0, 1, 0, 0);
  x = tn_add(s, x, net.linear(tn_flatten(s, tn_transpose(s, mixed, 1, 2), 2, 3), width));
  x = tn_add(s, x, net.linear(tn_gelu(s, net.linear(net.layer_norm(x), 2 * width)), width));
  return net.linear(tn_mean(s, x, Sizes{1}.data(), 1, 0), kClasses);
}

// The loss at each of 20 steps of a compiled program. Every random number is drawn on the CPU.
Floats train(tn_device device, tn_device cpu, const Network& network, const Sizes& batch) {
  int64_t draws = 0;
  auto normal = [&](const Sizes& shape, double deviation) {
    tn_tensor x =
        tn_random_normal(cpu, tn_random_key(cpu, draws++), shape.data(), shape.size(), TN_F32);
    return tn_copy_to(device, tn_mul(cpu, x, tn_scalar(cpu, deviation)));
  };
  Layers layers = {device, [&](const Sizes& shape) {
                     double inputs = 1;
                     for (size_t axis = 1; axis < shape.size(); ++axis) inputs *= shape[axis];
                     return tn_variable(device, normal(shape, 0.7 / std::sqrt(inputs)), 1);
                   }};
  tn_tensor x = normal(batch, 1);
  tn_tensor labels = tn_argmax(device, normal({batch[0], kClasses}, 1), -1, 0);
  tn_tensor input = tn_placeholder(device, TN_F32, batch.data(), batch.size());
  tn_tensor loss =
      tn_cross_entropy(device, network(layers, input), labels, 0, -100, TN_REDUCTION_MEAN, 0);
  tn_optimizer adamw = tn_adamw(device, layers.weights.data(), layers.weights.size(),
                                tn_scalar(device, 3e-3), 0.9, 0.999, 1e-8, 0.01);
  tn_updates updates = tn_updates_new(device);
  REQUIRE_EQ(message_of(tn_minimize(adamw, loss, updates)), "");
  tn_program step = tn_compile(device, &input, 1, &loss, 1, updates);
  Floats losses;
  while (losses.size() < 20) {
    REQUIRE_EQ(message_of(tn_run(device, step, &x, 1, &loss, 1)), "");
    losses.push_back(values_of(loss).at(0));
  }
  return losses;
}

struct Training : OnCuda {
  // `launch` is one that the network should need.
  void check_beside_cpu(const Network& network, const Sizes& batch, std::string_view launch) const {
    Floats wanted = train(cpu, cpu, network, batch);
    Floats found = train(gpu, cpu, network, batch);
    CHECK(wanted.back() < 0.8 * wanted.front());
    for (size_t step = 0; step < wanted.size(); ++step) {
      CAPTURE(step);
      CHECK(std::abs(found[step] - wanted[step]) <= 1e-4);
    }
    CHECK(stat(TN_STAT_REPLAYS) > 0);
    if (simulator()) CHECK_FALSE(lines_of(simulator()->simulator_take_launches(), launch).empty());
  }
};

TEST_CASE_FIXTURE(Training, "the demo's network trains as it does on the CPU") {
  check_beside_cpu(perceptron, {80, 784}, "cublasLtMatmul");
}

TEST_CASE_FIXTURE(Training, "a convolutional network trains as it does on the CPU") {
  check_beside_cpu(cnn({4}), {4, 1, 8, 8}, "cudnn weight");
}

TEST_CASE_FIXTURE(Training, "a transformer block trains as it does on the CPU") {
  check_beside_cpu(transformer_block, {4, 6, 16}, "tenonDirectProduct");
}

struct CudnnStandIn {
  cuda::SharedLibrary library{"libtenon-simulator-cudnn.so", "TENON_CUDNN", "this test"};
  const char* (*take_plans)() =
      reinterpret_cast<const char* (*)()>(library.find("stand_in_take_plans"));
};

// What cuDNN plans for a network at its full size, or for a step of its training. Nothing runs.
// A plan's name has a further word if its engine is nondeterministic or uses tensor cores.
std::string plans_of(tn_device gpu, const Network& network, const Sizes& batch, bool is_training) {
  Tensors inputs;
  auto make = [&](const Sizes& shape) {
    return inputs.emplace_back(tn_placeholder(gpu, TN_F32, shape.data(), shape.size()));
  };
  auto watched = [&](const Sizes& shape) { return tn_watch(gpu, make(shape)); };
  Layers layers = {gpu, make, is_training};
  if (is_training) layers.make = watched;
  Tensors results = {tn_sum_all(gpu, network(layers, make(batch)))};
  if (is_training) {
    results.resize(1 + layers.weights.size());
    REQUIRE(tn_gradients(gpu, results[0], layers.weights.data(), layers.weights.size(),
                         &results[1]) == 0);
  }
  CudnnStandIn cudnn;
  cudnn.take_plans();
  tn_program program =
      tn_compile(gpu, inputs.data(), inputs.size(), results.data(), results.size(), 0);
  REQUIRE_EQ(std::string(tn_error_message(program)), "");
  std::map<std::string, int> counts;
  for (const std::string& name : lines_of(cudnn.take_plans(), "")) ++counts[name];
  std::string summary;
  for (const auto& [name, count] : counts)
    summary += concat(summary.empty() ? "" : ", ", count, " ", name);
  return summary;
}

// The images need no gradient.
TEST_CASE_FIXTURE(OnCuda, "cuDNN has deterministic FP32 engines for every layer of the examples" *
                              only_simulated()) {
  set(TN_OPTION_CONV_KERNEL, TN_CONV_KERNEL_CUDNN);
  CHECK(plans_of(gpu, resnet18, {1, 3, 224, 224}, false) == "20 cudnn forward");
  CHECK(plans_of(gpu, resnet18, {32, 3, 224, 224}, true) ==
        "19 cudnn data, 20 cudnn forward, 20 cudnn weight");
  CHECK(plans_of(gpu, cnn({16, 32}), {250, 1, 28, 28}, false) == "6 cudnn forward");
  CHECK(plans_of(gpu, cnn({16, 32}), {64, 1, 28, 28}, true) ==
        "5 cudnn data, 6 cudnn forward, 6 cudnn weight");
}

}  // namespace
}  // namespace tenon::testing

#include <cmath>

#include "tests/cuda/exact.h"

namespace tenon::testing {
namespace {

using Names = std::vector<std::string>;

struct Geometry {
  Sizes stride = {1};
  Sizes padding = {0};
  Sizes dilation = {1};
  int64_t groups = 1;

  // Of x, a weight and any bias.
  tn_tensor operator()(tn_scope s, const Tensors& in) const {
    return tn_conv(s, in[0], in[1], in.size() > 2 ? in[2] : 0, stride.data(), stride.size(),
                   padding.data(), padding.size(), dilation.data(), dilation.size(), groups);
  }
};

// No forward convolution can then be any but cuDNN's.
struct WithCudnn : Exactly {
  WithCudnn() { set(TN_OPTION_CONV_KERNEL, TN_CONV_KERNEL_CUDNN); }
};

const Names kAllThree = {"cudnn data", "cudnn forward", "cudnn weight"};
const Geometry kSame = {.padding = {1}};

TEST_CASE_FIXTURE(WithCudnn, "cuDNN gives a convolution and both gradients, in true FP32") {
  struct Layer {
    Geometry geometry;
    Sizes x, weight;
  };
  const std::vector<Layer> layers = {
      {kSame, {2, 5, 7, 6}, {4, 5, 3, 3}},
      {{}, {3, 8, 1, 1}, {1, 8, 1, 1}},
      {{.stride = {3}, .padding = {2}, .dilation = {2}}, {2, 3, 17}, {4, 3, 4}},
      {{.stride = {2, 1}, .padding = {0, 1, 3, 0}}, {1, 1, 8, 7}, {6, 1, 3, 2}},
      {{.stride = {4}}, {2, 2, 9, 10}, {3, 2, 2, 3}},
      {{.padding = {1}, .groups = 2}, {2, 4, 5, 5}, {6, 2, 3, 3}},
      {{.stride = {2}, .padding = {1}, .groups = 8}, {2, 8, 6, 6}, {8, 1, 3, 3}},
      {{.stride = {1, 2, 1}, .padding = {1, 0, 2}, .dilation = {1, 1, 2}},
       {2, 3, 4, 5, 4},
       {2, 3, 2, 2, 3}},
  };
  for (const Layer& layer : layers) {
    CAPTURE(layer.x);
    check_gradients(layer.geometry, {{layer.x}, {layer.weight}});
    check_launched("cudnn", kAllThree);
  }
  check_gradients(kSame, {{{2, 3, 5, 4}, TN_F64}, {{4, 3, 3, 3}, TN_F64}, {{4}, TN_F64}});
  check_launched("cudnn", kAllThree);
}

TEST_CASE_FIXTURE(WithCudnn, "cuDNN reads and writes either layout, and others are copied") {
  auto two_layers = [](tn_scope s, const Tensors& in) {
    return kSame(s, {kSame(s, {in[0], in[1]}), in[2]});
  };
  check_value(two_layers, {{{2, 2, 5, 6}}, {{3, 2, 3, 3}}, {{4, 3, 1, 1}}});
  check_launched("", {"cudnn forward", "cudnn forward"});

  auto views = [](tn_scope s, const Tensors& in) {
    return kSame(s, {tn_narrow(s, in[0], 0, 1, 2), tn_transpose(s, in[1], 0, 1)});
  };
  check_gradients(views, {{{3, 3, 5, 5}}, {{3, 4, 3, 3}}});
  auto cropped = [](tn_scope s, const Tensors& in) {
    return kSame(s, {tn_narrow(s, in[0], 3, 1, 4), in[1]});
  };
  check_value(cropped, {{{2, 3, 5, 6}}, {{4, 3, 3, 3}}});
}

TEST_CASE_FIXTURE(WithCudnn, "a transposed convolution is cuDNN's gradient in x") {
  auto upsample = [](tn_scope s, const Tensors& in) {
    const int64_t one = 1;
    const int64_t two = 2;
    return tn_conv_transpose(s, in[0], in[1], in[2], &two, 1, &one, 1, &one, 1, 2, &one, 1);
  };
  check_gradients(upsample, {{{2, 4, 3, 5}}, {{4, 3, 3, 3}}, {{6}}});
  check_launched("cudnn", kAllThree);
}

TEST_CASE_FIXTURE(WithCudnn, "a convolution of halves sums in f32, and rounds once") {
  for (tn_dtype dtype : {TN_F16, TN_BF16}) {
    CAPTURE(dtype);
    std::vector<Input> inputs = {{{2, 16, 6, 6}, dtype}, {{8, 16, 3, 3}, dtype}};
    check_value(kSame, inputs);
    check_launched("", {"cudnn forward tensor_core"});
    inputs.push_back({{8}, dtype});
    check_gradients(kSame, inputs);
  }
  check_value(kSame, {{{2, 16, 6, 6}}, {{8, 16, 3, 3}, TN_F16}});
  check_launched("cudnn", {"cudnn forward"});
}

TEST_CASE_FIXTURE(WithCudnn, "cuDNN fuses a bias, a residual and a ReLU only if it keeps NaN") {
  constexpr int64_t kChannels = 16;
  const Sizes image = {2, kChannels, 9, 9};
  for (int64_t groups : {int64_t{1}, kChannels}) {
    CAPTURE(groups);
    auto block = [=](tn_scope s, const Tensors& in) {
      Geometry geometry = {.padding = {1}, .groups = groups};
      return tn_relu(s, tn_add(s, geometry(s, in), in[3]));
    };
    Sizes weight = {kChannels, kChannels / groups, 3, 3};
    std::vector<Input> inputs = {{image}, {weight}, {{kChannels}}, {image}};
    check_value(block, inputs);
    check_launched("", groups == 1 ? Names{"cudnn forward", "tenonLoop"}
                                   : Names{"cudnn forward add add relu"});
    check_gradients(block, inputs);

    Tensors poisoned = {filled(image, NAN), filled(weight, 1), filled({kChannels}, 1),
                        filled(image, 1)};
    CHECK(std::isnan(values_of(block(gpu, poisoned)).at(0)));
  }
}

TEST_CASE_FIXTURE(WithCudnn, "TF32 rounds a convolution and its gradients") {
  constexpr int64_t kChannels = 64;
  constexpr int64_t kSide = 16;
  constexpr double kBeyondTf32 = 1 + 0x1p-13;
  const Sizes image = {4, kChannels, kSide, kSide};
  const Sizes weight = {kChannels, kChannels, 3, 3};
  Tensors operands = {tn_watch(gpu, filled(image, kBeyondTf32)),
                      tn_watch(gpu, filled(weight, kBeyondTf32))};
  tn_tensor ones = filled(image, 1);
  auto first_elements = [&] {
    Tensors results = {kSame(gpu, operands), 0, 0};
    REQUIRE(tn_vjp(gpu, results.data(), 1, &ones, 1, operands.data(), 2, &results[1]) == 0);
    results[0] = kSame(gpu, {ones, operands[1]});
    return Floats{values_of(results[0])[0], values_of(results[1])[0], values_of(results[2])[0]};
  };
  // A corner has 4 taps inside the image, and a corner tap is inside for 15 x 15 pixels.
  auto sums = [](double term) {
    auto at_corner = static_cast<float>(4 * kChannels * term);
    return Floats{at_corner, at_corner, static_cast<float>(4 * 15 * 15 * term)};
  };
  CHECK(first_elements() == sums(kBeyondTf32));
  set(TN_OPTION_MATH, TN_MATH_TF32);
  CHECK(first_elements() == sums(1));
}

// Its first axis reaches further than cuDNN can count.
const Geometry kVast = {.stride = {1, 2, 1},
                        .padding = {1 << 30, 1 << 30, 2, 1, 0, 1},
                        .dilation = {1 << 30, 1, 2},
                        .groups = 2};

TEST_CASE_FIXTURE(Exactly, "a kernel of our own runs what cuDNN cannot") {
  auto activated = [](tn_scope s, const Tensors& in) { return tn_relu(s, kVast(s, in)); };
  check_gradients(activated, {{{2, 4, 2, 7, 5}}, {{6, 2, 3, 3, 2}, TN_F16}, {{6}}});
  check_launched("tenonDirectConv", Names(3, "tenonDirectConv"));
  check_launched("cudnn", {});

  // This result is longer than its taps reach, which cuDNN would need a negative padding to say.
  auto overhanging = [](tn_scope s, const Tensors& in) {
    const int64_t zero = 0;
    const int64_t one = 1;
    const int64_t two = 2;
    return tn_conv_transpose(s, in[0], in[1], 0, &one, 1, &zero, 1, &two, 1, 1, &one, 1);
  };
  check_gradients(overhanging, {{{2, 3, 5}, TN_F64}, {{3, 4, 2}, TN_F64}});
  check_launched("tenonDirectConv", Names(3, "tenonDirectConv"));
}

TEST_CASE_FIXTURE(Exactly, "a convolution of nothing is its bias") {
  check_gradients(kSame, {{{2, 0, 4, 4}}, {{3, 0, 3, 3}}, {{3}}});
  check_gradients(kSame, {{{0, 2, 4, 4}}, {{3, 2, 3, 3}}, {{3}}});
  check_gradients(kSame, {{{2, 2, 0}}, {{3, 2, 2}}, {{3}}});
  check_gradients(kSame, {{{2, 2, 4}}, {{0, 2, 3}}, {{0}}});
}

TEST_CASE_FIXTURE(WithCudnn, "a pin to cuDNN is refused where it has no engine") {
  tn_tensor y = kVast(gpu, {filled({1, 2, 1, 3, 3}, 1), filled({2, 1, 3, 1, 1}, 1)});
  tn_error error = tn_eval(&y, 1);
  CHECK(tn_error_code(error) == TN_PIN_GEOMETRY);
  CHECK(message_of(error).find("x is f32[1,2,1,3,3]") != std::string::npos);
  CHECK(stat(TN_STAT_KERNEL_LAUNCHES) == 0);
}

}  // namespace
}  // namespace tenon::testing

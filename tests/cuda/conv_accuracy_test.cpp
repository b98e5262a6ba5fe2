// The fused convolution's stated accuracy, beside cuDNN. These run unchanged on a real GPU.
#include "tests/cuda/conv_support.h"

namespace tenon::testing {
namespace {

void check_accuracy(const ConvBlock& block) {
  Floats truth = values_of(block.record(TN_CONV_KERNEL_CUDNN));
  auto error_of = [&](tn_conv_kernel kernel, tn_math math) {
    return ConvError(values_of(block.record(kernel, math)), truth);
  };
  for (tn_conv_kernel kernel :
       {TN_CONV_KERNEL_AUTO, TN_CONV_KERNEL_FP32, TN_CONV_KERNEL_FP32_SMALL}) {
    ConvError error = error_of(kernel, TN_MATH_FP32);
    INFO("kernel ", kernel, ": ", error);
    CHECK(error.is_within_fp32_bound());
  }

  ConvError theirs = error_of(TN_CONV_KERNEL_CUDNN, TN_MATH_TF32);
  INFO("cuDNN in TF32: ", theirs);
  REQUIRE(theirs.is_finite);
  for (tn_conv_kernel kernel : {TN_CONV_KERNEL_AUTO, TN_CONV_KERNEL_FP32}) {
    ConvError error = error_of(kernel, TN_MATH_TF32);
    INFO("kernel ", kernel, " in TF32: ", error);
    CHECK((theirs.largest == 0 ? error.is_within_fp32_bound()
                               : error.is_within(theirs.largest, theirs.relative)));
  }
  ConvError error = error_of(TN_CONV_KERNEL_TENSOR_CORE, TN_MATH_TF32);
  INFO("tensor cores: ", error);
  CHECK(
      error.is_within(10 * theirs.largest + error.scale / 1024, 10 * theirs.relative + 1.0 / 1024));
}

void check_accuracy_table(tn_device gpu, int64_t batch) {
  for (const ConvCase& layer : stated_cases(batch)) {
    ConvBlock block(gpu, layer);
    for (tn_tensor residual : {block.residual, tn_tensor{0}}) {
      INFO(layer.inputs, " to ", layer.outputs, " channels, residual ", residual != 0);
      block.residual = residual;
      check_accuracy(block);
    }
  }
}

TEST_CASE_FIXTURE(OnCuda, "every convolution kernel keeps its stated accuracy at batch 3") {
  check_accuracy_table(gpu, 3);
}

TEST_CASE_FIXTURE(OnCuda, "every convolution kernel keeps its stated accuracy at batch 40" *
                              doctest::test_suite("slow") *
                              doctest::skip(simulator().has_value())) {
  check_accuracy_table(gpu, 40);
}

TEST_CASE_FIXTURE(OnCuda, "a NaN passes through every convolution kernel, to its windows alone") {
  for (ConvCase layer : stated_cases(2)) {
    // The same kernels, on less work.
    layer.height = 3;
    layer.width = 8;
    ConvBlock block(gpu, layer);
    Floats x = seeded(layer.x_shape(), 1);
    x[0] = NAN;
    block.x = floats(gpu, layer.x_shape(), x);
    Sizes shape = layer.y_shape();
    int64_t reach = layer.stride == 1 ? 2 : 1;
    for (tn_conv_kernel kernel : {TN_CONV_KERNEL_AUTO, TN_CONV_KERNEL_CUDNN, TN_CONV_KERNEL_FP32,
                                  TN_CONV_KERNEL_FP32_SMALL, TN_CONV_KERNEL_TENSOR_CORE}) {
      INFO("kernel ", kernel, ", ", layer.inputs, " to ", layer.outputs, " channels");
      Floats y = values_of(block.record(kernel));
      CHECK(std::isnan(y[0]));
      if (kernel == TN_CONV_KERNEL_CUDNN) continue;  // Its transforms may spread a NaN further.
      int64_t wrong = 0;
      for (int64_t i = 0; i < std::ssize(y); ++i) {
        bool sees_it =
            i < std::ssize(y) / 2 && i % shape[3] < reach && i / shape[3] % shape[2] < reach;
        wrong += std::isnan(y[i]) != sees_it;
      }
      CHECK_EQ(wrong, 0);
    }
  }
}

TEST_CASE("the measure of a convolution's error has no floor, and fails what is not finite") {
  ConvError known({3, -3.5}, {3, -4});
  CHECK_EQ(known.largest, 0.5);
  CHECK_EQ(known.relative, doctest::Approx(0.1));
  CHECK_EQ(known.scale, 4);
  CHECK(known.is_within(0.5, 0.11));
  CHECK_FALSE(known.is_within(0.49, 1));
  CHECK_FALSE(known.is_within(1, 0.09));

  CHECK(ConvError({0, 0}, {0, 0}).is_within(0, 0));
  CHECK(ConvError({0.25}, {0.25}).is_within(0, 0));
  CHECK_EQ(ConvError({0.25}, {0.25}).scale, 1);
  CHECK_EQ(ConvError({1e-40f, 0}, {0, 0}).relative, INFINITY);
  CHECK_EQ(ConvError({0x1p-129f}, {0x1p-130f}).relative, 1);

  CHECK(ConvError({100.0009f}, {100}).is_within_fp32_bound());
  CHECK_FALSE(ConvError({100.0011f}, {100}).is_within_fp32_bound());
  for (float bad : {NAN, INFINITY, -INFINITY}) {
    CHECK_FALSE(ConvError({bad, 1}, {1, 1}).is_within(INFINITY, INFINITY));
    CHECK_FALSE(ConvError({1, 1}, {1, bad}).is_within(INFINITY, INFINITY));
    CHECK_FALSE(ConvError({bad}, {bad}).is_within(INFINITY, INFINITY));
  }
}

}  // namespace
}  // namespace tenon::testing

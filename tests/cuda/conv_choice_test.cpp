// Which kernel runs a convolution: the planner's choice, and pins that are met or refused.
#include "tests/cuda/conv_support.h"

namespace tenon::testing {
namespace {

constexpr tn_conv_kernel kOurs[] = {TN_CONV_KERNEL_FP32, TN_CONV_KERNEL_FP32_SMALL,
                                    TN_CONV_KERNEL_TENSOR_CORE};
constexpr ConvCase kSmall = {3, 32, 32, 4, 5, 1};

// What computing it launches, a name to a line.
std::string launches_of(tn_tensor y) {
  simulator()->simulator_take_launches();
  values_of(y);
  return simulator()->simulator_take_launches();
}

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

// The simulator is another device for as long as this lives.
struct SimulatedAs {
  explicit SimulatedAs(const char* device) { simulator()->simulator_configure(device); }
  SimulatedAs(const SimulatedAs&) = delete;
  SimulatedAs& operator=(const SimulatedAs&) = delete;
  ~SimulatedAs() { simulator()->simulator_configure("90"); }
};

void check_refused(const ConvBlock& block, tn_conv_kernel kernel, tn_math math, tn_code code,
                   const std::string& message) {
  REQUIRE_EQ(message_of(tn_synchronize(block.device)), "");
  if (simulator()) simulator()->simulator_take_launches();
  int64_t launches = tn_get_stat(block.device, TN_STAT_KERNEL_LAUNCHES);
  tn_tensor y = block.record(kernel, math);
  tn_error error = tn_eval(&y, 1);
  CHECK_EQ(tn_error_code(error), code);
  std::string said = message_of(error);
  INFO(said);
  CHECK(has(said, message));
  char description[256];
  tn_text_copy(tn_device_description(block.device, block.device), description, sizeof(description));
  CHECK(said.ends_with(std::string(", on ") + description));
  CHECK(has(description, ", sm_"));

  REQUIRE_EQ(message_of(tn_synchronize(block.device)), "");
  CHECK_EQ(tn_get_stat(block.device, TN_STAT_KERNEL_LAUNCHES), launches);
  if (simulator()) CHECK_EQ(simulator()->simulator_take_launches(), std::string());
}

// By each of our kernels, with fusion and without.
void check_all_refuse(const ConvBlock& block, tn_code code, const std::string& message) {
  for (int64_t fusion : {0, 1}) {
    REQUIRE_EQ(message_of(tn_set_option(block.device, TN_OPTION_FUSION, fusion)), "");
    for (tn_conv_kernel kernel : kOurs) {
      // An old GPU refuses tensor cores before it looks at the layer.
      if (kernel == TN_CONV_KERNEL_TENSOR_CORE && !simulator()) continue;
      check_refused(block, kernel, TN_MATH_FP32, code, message);
    }
  }
}

tn_tensor zeros(tn_device device, const Sizes& shape, tn_dtype dtype = TN_F32) {
  tn_tensor x = tn_zeros(device, shape.data(), shape.size(), dtype);
  REQUIRE_EQ(message_of(tn_eval(&x, 1)), "");
  return x;
}

TEST_CASE_FIXTURE(OnCuda, "conv, add and relu are one kernel, whose weights are packed once" *
                              only_simulated()) {
  for (const ConvCase& stated : stated_cases(3)) {
    ConvCase layer = stated;
    layer.height = 4;
    ConvBlock block(gpu, layer);
    Floats first = values_of(block.record(TN_CONV_KERNEL_AUTO));
    values_of(block.record(TN_CONV_KERNEL_AUTO));
    tn_tensor y = block.record(TN_CONV_KERNEL_AUTO);
    CHECK_EQ(launches_of(y), "tenon_conv_fp32_small\n");
    CHECK_EQ(values_of(y), first);
  }
  CHECK_EQ(stat(TN_STAT_PACKED_ENTRIES), 3);
}

TEST_CASE_FIXTURE(OnCuda, "a convolution sees each new value of its weight") {
  ConvBlock block(gpu, kSmall);
  ConvBlock expected(cpu, kSmall);
  block.weight = tn_variable(gpu, block.weight, 0);
  for (unsigned seed : {5, 6}) {
    Floats values = seeded(kSmall.weight_shape(), seed);
    expected.weight = floats(cpu, kSmall.weight_shape(), values);
    Floats truth = values_of(expected.record(TN_CONV_KERNEL_AUTO));
    REQUIRE_EQ(message_of(tn_assign(block.weight, floats(gpu, kSmall.weight_shape(), values))), "");
    for (int run = 0; run < 4; ++run) {
      CHECK(ConvError(values_of(block.record(TN_CONV_KERNEL_AUTO)), truth).is_within_fp32_bound());
    }
  }
}

TEST_CASE("the planner takes large blocks once there are two for each multiprocessor" *
          only_simulated()) {
  SimulatedAs device("90:2");
  OnCuda on;
  auto launches = [&](int64_t batch) {
    return launches_of(ConvBlock(on.gpu, {batch, 32, 32, 32, 8, 1}).record(TN_CONV_KERNEL_AUTO));
  };
  CHECK(launches(3).ends_with("tenon_conv_fp32_small\n"));
  CHECK(launches(4).ends_with("tenon_conv_fp32\n"));
}

TEST_CASE_FIXTURE(OnCuda,
                  "the planner leaves TF32, and more than 64 inputs, to cuDNN" * only_simulated()) {
  auto is_cudnn = [&](const ConvCase& layer, tn_math math) {
    std::string names = launches_of(ConvBlock(gpu, layer).record(TN_CONV_KERNEL_AUTO, math));
    CHECK_NE(has(names, "cudnn"), has(names, "tenon_conv"));
    return has(names, "cudnn");
  };
  CHECK_FALSE(is_cudnn({1, 64, 64, 2, 2, 1}, TN_MATH_FP32));
  CHECK(is_cudnn({1, 65, 64, 2, 2, 1}, TN_MATH_FP32));
  CHECK(is_cudnn({1, 64, 64, 2, 2, 1}, TN_MATH_TF32));
  CHECK(is_cudnn({1, 64, 64, 4, 4, 3}, TN_MATH_FP32));
}

TEST_CASE_FIXTURE(OnCuda,
                  "a pin holds with fusion off, and under any epilogue" * only_simulated()) {
  ConvBlock block(gpu, kSmall);
  ConvBlock expected(cpu, kSmall);
  auto check_runs_ours = [&](auto finish) {
    tn_tensor y = finish(gpu, block.record(TN_CONV_KERNEL_FP32_SMALL));
    std::string names = launches_of(y);
    CHECK(has(names, "tenon_conv_fp32_small\n"));
    CHECK_FALSE(has(names, "cudnn"));
    Floats truth = values_of(finish(cpu, expected.record(TN_CONV_KERNEL_AUTO)));
    CHECK(ConvError(values_of(y), truth).is_within_fp32_bound());
  };
  auto nothing = [](tn_device, tn_tensor y) { return y; };
  check_runs_ours([](tn_device device, tn_tensor y) { return tn_neg(device, y); });
  for (ConvBlock* each : {&block, &expected}) {
    each->residual = floats(each->device, {kSmall.width}, seeded({kSmall.width}, 7));
  }
  check_runs_ours(nothing);
  set(TN_OPTION_FUSION, 0);
  check_runs_ours(nothing);
}

TEST_CASE("a pin of tensor cores is refused before sm_80" * only_simulated()) {
  SimulatedAs device("75");
  OnCuda on;
  ConvBlock block(on.gpu, kSmall);
  check_refused(block, TN_CONV_KERNEL_TENSOR_CORE, TN_MATH_TF32, TN_PIN_DEVICE,
                "conv_kernel tensor_core needs sm_80 or later: x is f32[3,32,4,5], weight is "
                "f32[32,32,3,3], stride [1,1], batch 3, math tf32");
  Floats truth = values_of(ConvBlock(on.cpu, kSmall).record(TN_CONV_KERNEL_AUTO));
  CHECK(
      ConvError(values_of(block.record(TN_CONV_KERNEL_FP32_SMALL)), truth).is_within_fp32_bound());
}

TEST_CASE_FIXTURE(OnCuda, "a pin is refused for weights that are not f32 and 3x3") {
  const std::string needs =
      "needs a weight of f32[outputs,inputs,3,3]: x is f32[3,32,4,5], weight is ";
  ConvBlock block(gpu, kSmall);
  block.residual = 0;
  SUBCASE("a type") {
    block.weight = zeros(gpu, {32, 32, 3, 3}, TN_F16);
    check_all_refuse(block, TN_PIN_WEIGHTS,
                     needs + "f16[32,32,3,3], stride [1,1], batch 3, math fp32");
  }
  SUBCASE("taps") {
    block.weight = zeros(gpu, {32, 32, 3, 1});
    check_all_refuse(block, TN_PIN_WEIGHTS, needs + "f32[32,32,3,1]");
  }
  SUBCASE("groups") {
    block.weight = zeros(gpu, {32, 16, 3, 3});
    block.groups = 2;
    check_all_refuse(block, TN_PIN_WEIGHTS, needs + "f32[32,16,3,3]");
  }
}

TEST_CASE_FIXTURE(OnCuda, "a pin holds under a bias of another type" * only_simulated()) {
  auto record = [](tn_device device, tn_conv_kernel kernel) {
    ConvBlock block(device, kSmall);
    block.bias = tn_cast(device, block.bias, TN_F16);
    REQUIRE_EQ(message_of(tn_eval(&block.bias, 1)), "");
    return block.record(kernel);
  };
  tn_tensor y = record(gpu, TN_CONV_KERNEL_FP32_SMALL);
  CHECK(has(launches_of(y), "tenon_conv_fp32_small\n"));
  CHECK(
      ConvError(values_of(y), values_of(record(cpu, TN_CONV_KERNEL_AUTO))).is_within_fp32_bound());
}

TEST_CASE_FIXTURE(OnCuda, "a pin is refused for a geometry that the kernels lack") {
  ConvBlock block(gpu, kSmall);
  block.residual = 0;
  SUBCASE("a stride") {
    block.stride = 3;
    check_all_refuse(block, TN_PIN_GEOMETRY,
                     "needs a stride of 1 or of 2 along both axes: x is f32[3,32,4,5], weight is "
                     "f32[32,32,3,3], stride [3,3], batch 3, math fp32");
  }
  SUBCASE("padding") {
    for (const Sizes& padding : {Sizes{0}, {2}, {1, 1, 1, 0}, {1, 2, 1, 1}, {0, 2, 1, 1}}) {
      block.padding = padding;
      check_all_refuse(block, TN_PIN_GEOMETRY, "needs a padding of 1");
    }
  }
  SUBCASE("a dilation") {
    block.dilation = 2;
    check_all_refuse(block, TN_PIN_GEOMETRY, "needs a dilation of 1");
  }
  SUBCASE("the type of x") {
    block.x = zeros(gpu, kSmall.x_shape(), TN_F16);
    check_all_refuse(block, TN_PIN_GEOMETRY, "needs an x of f32: x is f16[3,32,4,5]");
  }
  SUBCASE("no channels") {
    block.x = zeros(gpu, {3, 0, 4, 5});
    block.weight = zeros(gpu, {32, 0, 3, 3});
    check_all_refuse(block, TN_PIN_GEOMETRY, "needs 1 to 8192 channels");
  }
  SUBCASE("too many elements") {
    const int64_t shape[] = {1 << 21, 32, 4, 5};
    block.x = tn_broadcast_to(gpu, zeros(gpu, {1, 32, 4, 5}), shape, 4);
    check_all_refuse(block, TN_PIN_GEOMETRY, "at most 2^30 elements");
  }
}

}  // namespace
}  // namespace tenon::testing

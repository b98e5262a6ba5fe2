// Every tile of the fused convolution, on layers that fill none of them, beside the CPU in f64.
#include "backend/cpu/cpu_backend.h"
#include "backend/cuda/conv/conv_choice.h"
#include "backend/cuda/cuda_backend.h"
#include "ops/activation.h"
#include "ops/conv.h"
#include "ops/elementwise.h"
#include "ops/shape.h"
#include "runtime/evaluate.h"
#include "runtime/host.h"
#include "tests/cuda/conv_support.h"

namespace tenon::testing {
namespace {

struct Layouts {
  bool planar_x;
  bool planar_y;  // And the residual. The weights lie as x does.
};

Floats compute(Device& device, const ConvCase& layer, Layouts layouts, DType dtype,
               ConvKernel kernel) {
  auto given = [&](const Sizes& sizes, unsigned seed, bool planar) {
    Shape shape = IntSpan(sizes);
    if (!planar) std::rotate(shape.begin() + 1, shape.begin() + 2, shape.end());
    Floats values = seeded(sizes, seed);
    Tensor x = from_host(device, DType::kF32, shape, values.data(), values.size() * sizeof(float));
    return ops::cast(planar ? x : ops::move_axis(x, -1, 1), dtype);
  };
  Tensor y = ops::conv(
      given(layer.x_shape(), 1, layouts.planar_x), given(layer.weight_shape(), 2, layouts.planar_x),
      given({layer.outputs}, 3, true), {layer.stride}, {1}, {1}, 1, {Math::kFp32, kernel});
  // With no ReLU to hide half of the mistakes.
  y = y + given(layer.y_shape(), 4, layouts.planar_y);
  if (!layouts.planar_y) y = ops::move_axis(y, 1, -1);
  Floats values(element_count(y.shape()));
  to_host(device, y, DType::kF32, values.data(), values.size() * sizeof(float));
  return values;
}

void check_no_bank_conflicts() {
  std::vector<SimulatorSharedAccess> accesses(
      simulator()->simulator_shared_accesses("tenon_conv", nullptr, 0));
  simulator()->simulator_shared_accesses("tenon_conv", accesses.data(), accesses.size());
  int64_t in_loops = 0;
  int64_t conflicts = 0;
  for (const SimulatorSharedAccess& access : accesses) {
    in_loops += access.loop_depth > 0 ? access.executions : 0;
    conflicts += access.conflicts;
  }
  CHECK_GT(in_loops, 0);
  CHECK_EQ(conflicts, 0);
}

struct OnBoth {
  void check(const cuda::ConvTuning& tuning, const ConvCase& layer, Layouts layouts) {
    INFO("kernel ", static_cast<int>(tuning.kernel), ", stride ", tuning.stride, ", tile ",
         tuning.lines, "x", tuning.columns, "x", tuning.outputs, ", planar x ", layouts.planar_x,
         " and y ", layouts.planar_y, ", ", layer.height, "x", layer.width);
    if (simulator()) simulator()->simulator_reset();
    ConvError error(compute(gpu, layer, layouts, DType::kF32, cuda::algorithm_of(tuning)),
                    compute(cpu, layer, layouts, DType::kF64, ConvKernel::kAuto));
    INFO(error);
    // Each operand is rounded by at most 2^-11, and the errors of a sum's terms mostly cancel.
    CHECK((tuning.kernel == ConvKernel::kTensorCore ? error.is_within(error.scale / 1024, 0x1p-11)
                                                    : error.is_within_fp32_bound()));
    if (!simulator()) return;
    CHECK_EQ(simulator()->simulator_take_findings(), std::string());
    check_no_bank_conflicts();
  }

  // Tiles take the two mixed layouts in turn, and `swapped` gives each the other.
  void check_every_tile(bool swapped) {
    for (const cuda::ConvTuning& tuning : cuda::conv_tunings()) {
      swapped = !swapped;
      int64_t outputs = tuning.outputs + (tuning.outputs == 32 ? 5 : 37);
      int64_t stride = tuning.stride;
      // Past one tile in each direction, over images of an odd height and of an even one.
      int64_t width = stride * (tuning.columns + 3);
      check(tuning, {tuning.lines / 3 + 1, 19, outputs, 2 * stride + 1, width - 1, stride},
            {swapped, !swapped});
      check(tuning, {2, 19, outputs, 2 * stride, width, stride}, {swapped, !swapped});
      check(tuning, {3, 19, outputs, 1, 2, stride}, {swapped, !swapped});
    }
  }

  Device gpu{cuda::open_backend(0)};
  Device cpu{cpu::open_backend()};
};

TEST_CASE_FIXTURE(OnBoth, "partial convolution tiles are right, with no race or bank conflict") {
  check_every_tile(false);
}

TEST_CASE_FIXTURE(OnBoth, "partial convolution tiles are right in their other layouts" *
                              doctest::test_suite("slow") *
                              doctest::skip(simulator().has_value())) {
  check_every_tile(true);
}

TEST_CASE_FIXTURE(OnBoth, "the fused convolution takes an image's three channels, or one") {
  const cuda::ConvTuning& tuning = cuda::conv_tunings()[0];
  check(tuning, {2, 3, 7, 5, 9, tuning.stride}, {false, false});
  check(tuning, {1, 1, 1, 1, 1, tuning.stride}, {true, true});
}

}  // namespace
}  // namespace tenon::testing

#include "tests/kernels/matmul_rig.h"

namespace tenon::cpu::matmul_rig {
namespace {

struct Geometry {
  int64_t batch;
  int64_t channels;
  int64_t outputs;
  Shape image;
  Shape taps;
  int64_t stride = 1;
  int64_t padding = 0;
  int64_t dilation = 1;
  int64_t groups = 1;
};

Shape channels_last(int64_t batch, const Shape& image, int64_t channels) {
  Shape shape = {batch};
  shape.append(image);
  shape.push_back(channels);
  return shape;
}

// The axes of a channels-last shape, with the channels second.
Axes planar_order(size_t rank) {
  Axes order = {0, static_cast<int64_t>(rank) - 1};
  for (size_t axis = 1; axis + 1 < rank; ++axis) order.push_back(static_cast<int64_t>(axis));
  return order;
}

// A convolution and its two adjoints by the definition, on random x, w and y.
struct Definition {
  Definition(Rig& rig, const Geometry& given, DType dtype, bool planar) : geometry(given) {
    size_t axes = geometry.image.size();
    attributes = {geometry.groups, Ints(axes, geometry.stride), Ints(axes, geometry.dilation),
                  Ints(axes, geometry.padding)};
    for (size_t axis = 0; axis < axes; ++axis) {
      int64_t extent = (geometry.taps[axis] - 1) * geometry.dilation + 1;
      steps.push_back((geometry.image[axis] + 2 * geometry.padding - extent) / geometry.stride + 1);
    }
    auto image = [&](const Shape& shape) {
      return rig.random(
          dtype, shape,
          planar ? strides_in_order(shape, planar_order(shape.size())) : contiguous_strides(shape));
    };
    Shape weight = {geometry.outputs, geometry.channels / geometry.groups};
    weight.append(geometry.taps);
    x = image(channels_last(geometry.batch, geometry.image, geometry.channels));
    y = image(channels_last(geometry.batch, steps, geometry.outputs));
    w = rig.random(dtype, weight);
    sum_terms();
  }

  void sum_terms() {
    for_x.assign(x.values.size(), 0);
    for_y.assign(y.values.size(), 0);
    for_w.assign(w.values.size(), 0);
    for (int64_t step = 0; step < geometry.batch * element_count(steps); ++step) {
      for (int64_t tap = 0; tap < element_count(geometry.taps); ++tap) {
        if (int64_t pixel = pixel_at(step, tap); pixel >= 0) add_terms(step, tap, pixel);
      }
    }
  }

  // -1 in the padding.
  int64_t pixel_at(int64_t step, int64_t tap) const {
    int64_t pixel = 0;
    int64_t stride = 1;
    for (size_t axis = steps.size(); axis-- > 0;) {
      int64_t index = step % steps[axis] * geometry.stride +
                      tap % geometry.taps[axis] * geometry.dilation - geometry.padding;
      if (index < 0 || index >= geometry.image[axis]) return -1;
      pixel += index * stride;
      stride *= geometry.image[axis];
      step /= steps[axis];
      tap /= geometry.taps[axis];
    }
    return step * stride + pixel;
  }

  void add_terms(int64_t step, int64_t tap, int64_t pixel) {
    int64_t inner = geometry.channels / geometry.groups;
    int64_t taps = element_count(geometry.taps);
    for (int64_t output = 0; output < geometry.outputs && inner > 0; ++output) {
      int64_t at_x =
          pixel * geometry.channels + output / (geometry.outputs / geometry.groups) * inner;
      int64_t at_w = output * inner * taps + tap;
      int64_t at_y = step * geometry.outputs + output;
      const double* xs = &x.values[at_x];
      const double* ws = &w.values[at_w];
      double* x_sums = &for_x[at_x];
      double* w_sums = &for_w[at_w];
      double& y_sum = for_y[at_y];
      double y_value = y.values[at_y];
      for (int64_t c = 0; c < inner; ++c) {
        y_sum += xs[c] * ws[c * taps];
        x_sums[c] += y_value * ws[c * taps];
        w_sums[c * taps] += y_value * xs[c];
      }
    }
  }

  Geometry geometry;
  attr::Conv attributes{};
  Shape steps;
  Array x, w, y;
  std::vector<double> for_x, for_w, for_y;
};

void check_primitive(Rig& rig, Primitive primitive, attr::Conv attributes, const Array& first,
                     const Array& second, const Array& like, std::vector<double> expected) {
  CAPTURE(name(primitive));
  Shape shape = like.operand.shape;
  if (expected.empty()) return;
  if (attributes.planar) {
    std::vector<double> given = expected;
    int64_t channels = shape.back();
    int64_t pixels = std::ssize(given) / channels / shape[0];
    for (int64_t i = 0; i < std::ssize(given); ++i) {
      expected[(i / channels / pixels * channels + i % channels) * pixels + i / channels % pixels] =
          given[i];
    }
    shape.pop_back();
    shape.insert(1, channels);
  }
  Group group{primitive,
              pack(std::move(attributes)),
              {},
              {{0, 0, compute_type(like.operand.dtype), shape, {}}},
              {}};
  rig.check(group, {&first, &second}, expected);
}

void check_conv(Rig& rig, const Geometry& geometry, DType dtype = DType::kF32) {
  for (bool planar : {false, true}) {
    Definition all(rig, geometry, dtype, planar);
    INFO(concat(dtype, " x ", all.x.operand.shape, ", w ", all.w.operand.shape, ", stride ",
                geometry.stride, ", padding ", geometry.padding, ", dilation ", geometry.dilation,
                planar ? ", planar" : ""));
    check_primitive(rig, Primitive::kConvWeight, all.attributes, all.x, all.y, all.w, all.for_w);
    all.attributes.planar = planar;
    check_primitive(rig, Primitive::kConv, all.attributes, all.x, all.w, all.y, all.for_y);
    check_primitive(rig, Primitive::kConvInput, all.attributes, all.y, all.w, all.x, all.for_x);
  }
}

TEST_CASE_FIXTURE(Rig, "conv: strides, paddings and dilations match the definition") {
  for (int64_t stride : {1, 2, 3, 20}) {
    for (int64_t padding : {0, 1, 5}) {
      for (int64_t dilation : {1, 2, 4}) {
        check_conv(*this, {2, 3, 5, {11}, {3}, stride, padding, dilation});
        check_conv(*this, {2, 2, 3, {9, 6}, {3, 2}, stride, padding, dilation});
      }
    }
  }
  check_conv(*this, {2, 3, 4, {5, 4, 7}, {2, 3, 3}, 2, 1});
  check_conv(*this, {1, 2, 2, {1, 1}, {3, 3}, 2, 1});
}

TEST_CASE_FIXTURE(Rig, "conv: a stride, padding and dilation far beyond the image cost no memory") {
  constexpr int64_t kFar = INT32_MAX;
  backend->pool().set_memory_limit(16 << 20);
  check_conv(*this, {1, 2, 3, {4, 5}, {3, 3}, 1, kFar, kFar});
  check_conv(*this, {1, 2, 3, {4, 5}, {2, 2}, kFar, kFar});
}

TEST_CASE_FIXTURE(Rig, "conv: odd channel counts and several boxes match the definition") {
  check_conv(*this, {3, 3, 21, {29, 31}, {5, 5}, 2, 2});
  check_conv(*this, {2, 37, 70, {9, 10}, {3, 3}, 2, 1});
  check_conv(*this, {5, 19, 300, {4, 3}, {1, 1}});
  check_conv(*this, {1, 17, 9, {8, 9}, {1, 1}, 2});
  check_conv(*this, {1, 2, 3, {3, 1201}, {2, 3}, 1, 1});
  check_conv(*this, {3, 1, 2, {7, 9, 30}, {2, 2, 2}});
  check_conv(*this, {2, 16, 5, {9, 9}, {3, 3}, 1, 1}, DType::kF64);
}

TEST_CASE_FIXTURE(Rig, "conv: inner sums of several blocks match the definition") {
  check_conv(*this, {1, 1100, 3, {5}, {2}});
  check_conv(*this, {1, 3, 150, {4, 4}, {3, 3}, 1, 1});
  check_conv(*this, {1, 1, 2, {1500}, {1300}});
}

TEST_CASE_FIXTURE(Rig, "conv: 3x3 layers that take Winograd's method match the definition") {
  check_conv(*this, {2, 16, 16, {9, 11}, {3, 3}, 1, 1});
  check_conv(*this, {1, 19, 67, {12, 16}, {3, 3}});
  check_conv(*this, {9, 32, 36, {3, 2}, {3, 3}, 1, 2, 1, 2});
  check_conv(*this, {1, 16, 17, {5, 161}, {3, 3}, 1, 1});
  check_conv(*this, {2, 16, 16, {3, 6, 7}, {1, 3, 3}});
  check_conv(*this, {14, 16, 24, {2, 6}, {3, 3}, 1, 1});
  check_conv(*this, {1, 35, 16, {30, 21}, {3, 3}, 1, 1});
  check_conv(*this, {1, 256, 16, {12, 12}, {3, 3}, 1, 1});
}

TEST_CASE_FIXTURE(Rig, "conv: grouped and depthwise layers match the definition") {
  check_conv(*this, {2, 6, 9, {7, 8}, {3, 3}, 1, 1, 1, 3});
  check_conv(*this, {2, 4, 8, {7, 8}, {3, 3}, 2, 1, 1, 4});
  for (int64_t channels : {2, 16, 83, 300}) {
    for (int64_t stride : {1, 2})
      check_conv(*this, {2, channels, channels, {7, 5}, {3, 3}, stride, 1, 1, channels});
  }
  check_conv(*this, {1, 11, 11, {700}, {4}, 1, 2, 3, 11}, DType::kF64);
}

TEST_CASE_FIXTURE(Rig, "conv: half-precision operands are widened") {
  for (DType half : {DType::kF16, DType::kBf16})
    check_conv(*this, {2, 18, 21, {9, 8}, {3, 3}, 1, 1}, half);
}

TEST_CASE_FIXTURE(Rig, "conv: a sum of no terms is zero") {
  check_conv(*this, {0, 2, 3, {4}, {2}});
  check_conv(*this, {2, 0, 3, {4}, {2}});
  check_conv(*this, {2, 2, 0, {4}, {2}});
  check_conv(*this, {2, 2, 3, {0}, {2}, 1, 2});
}

TEST_CASE_FIXTURE(Rig, "conv: a NaN reaches the windows that hold it and no others") {
  for (int64_t channels : {3, 16}) {
    Definition all(*this, {1, channels, channels, {12, 12}, {3, 3}, 1, 1}, DType::kF32, false);
    all.x.set((5 * 12 + 6) * channels, NAN);
    Group group{Primitive::kConv, pack(all.attributes), {}, {all.y.operand}, {}};
    std::vector<double> got = run(group, {&all.x, &all.w});
    for (int64_t pixel = 0; pixel < 144; ++pixel) {
      bool holds_it = std::abs(pixel / 12 - 5) <= 1 && std::abs(pixel % 12 - 6) <= 1;
      CHECK(std::isnan(got[pixel * channels]) == holds_it);
    }
  }
}

TEST_CASE_FIXTURE(
    Rig, "conv: an infinity gives what the definition does, in either of Winograd's forms") {
  for (Shape image : {Shape{13, 14}, Shape{6, 6}}) {
    Definition all(*this, {2, 17, 20, image, {3, 3}, 1, 1}, DType::kF32, false);
    for (Array* array : {&all.x, &all.y}) {
      int64_t position = (3 * image[1] + 2) * array->operand.shape.back() + 1;
      array->set(position, array->values[position] = INFINITY);
    }
    all.sum_terms();
    auto check_with = [&](Primitive primitive, const Array& first, const Array& second,
                          const Array& like, std::vector<double> expected) {
      CAPTURE(name(primitive));
      std::vector<double> got =
          run({primitive, pack(all.attributes), {}, {like.operand}, {}}, {&first, &second});
      int64_t infinities = 0;
      for (size_t i = 0; i < got.size(); ++i) {
        if (std::isfinite(expected[i])) continue;
        infinities += std::isinf(got[i]) ? 1 : 0;
        CHECK((std::isnan(expected[i]) ? std::isnan(got[i]) : got[i] == expected[i]));
        got[i] = expected[i] = 0;
      }
      CHECK(infinities > 0);
      CHECK(scaled_error(got, expected) <= 1e-5);
    };
    check_with(Primitive::kConv, all.x, all.w, all.y, all.for_y);
    check_with(Primitive::kConvInput, all.y, all.w, all.x, all.for_x);
    check_with(Primitive::kConvWeight, all.x, all.y, all.w, all.for_w);
  }
}

}  // namespace
}  // namespace tenon::cpu::matmul_rig

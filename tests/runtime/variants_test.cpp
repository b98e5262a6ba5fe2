// The forms of the selecting and sampling ops that no public function has.
#include "ops/resize.h"
#include "ops/sample.h"
#include "runtime/nms.h"
#include "runtime/roi_align.h"
#include "runtime/selection.h"
#include "runtime/unique.h"
#include "support.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(OnDevice, "a mask that compresses may end early, but not choose past the end") {
  Tensor x = tensor({2, 3}, {1, 2, 3, 4, 5, 6});
  Tensor mask = vector({0, 1}, DType::kBool);
  CHECK(values_of(ops::compress(device, x, mask, -1)) == Doubles{2, 5});
  CHECK(values_of(ops::compress(device, x, mask, {})) == Doubles{2});
  Tensor past = ops::compress(device, x, vector({0, 0, 1}, DType::kBool), 0);
  CHECK(mentions(failure_of([&] { values_of(past); }), "index 2 is out of range"));
  CHECK(mentions(failure_of([&] { ops::compress(device, x, ops::gt(x, 0), 0); }), "bool[2,3]"));
}

TEST_CASE_FIXTURE(OnDevice, "distinct values say where they first appear") {
  Tensor x = vector({7, 3, 7, 5, 3});
  CHECK(values_of(ops::distinct(device, x, {}, true).first) == Doubles{1, 3, 0});
  CHECK(values_of(ops::distinct(device, x, {}, false).first) == Doubles{0, 1, 3});
}

TEST_CASE_FIXTURE(OnDevice, "a filter repeats the ends or leaves them out, and may be stretched") {
  Tensor x = vector({8, 16, 0, 32}, DType::kU8);
  // Halfway between two elements, this cubic's weights are -1/4, 3/4, 3/4 and -1/4.
  ops::Filter cubic{.is_cubic = true, .a = -2};
  CHECK(values_of(ops::resample(x, vector({0.5, -50}), 0, cubic)) == Doubles{16, 8});
  cubic.exclude_outside = true;
  CHECK(values_of(ops::resample(x, vector({0.5}), 0, cubic))[0] == doctest::Approx(18 / 1.25));
  // Twice as wide, the triangle's are 1/8, 3/8, 3/8 and 1/8.
  CHECK(values_of(ops::resample(x, vector({0.5, 2.5}), 0, {.antialias_scale = 0.5})) ==
        Doubles{10, 18});
  CHECK(mentions(failure_of([&] { ops::resample(x, 0.5, 0, {}); }), "must be a vector"));
}

TEST_CASE_FIXTURE(OnDevice, "positions in elements broadcast against each other") {
  Tensor x = tensor({1, 1, 2, 2}, {4, 8, 12, 16});
  Tensors positions = {tensor({1, 2, 1}, {0, 0.5}), vector({-0.5, 1})};
  CHECK(values_of(ops::sample_at(x, positions)) == Doubles{2, 8, 4, 12});
  CHECK(mentions(failure_of([&] { ops::sample_at(x, {&x, 1}); }), "for 1 spatial axes"));
}

TEST_CASE_FIXTURE(OnDevice, "the maximum over a box is that of its samples' weighted corners") {
  Tensor x = tensor({2, 1, 2, 2}, {4, 8, 12, 16, -4, -8, -12, -16});
  Tensor boxes = tensor({2, 4}, {0, 0, 1, 1, 0, 0, 1, 1});
  for (int64_t ratio : {0, 1}) {
    ops::RoiPooling pooling{.sizes = {1}, .sampling_ratio = ratio, .takes_maximum = true};
    Tensor pooled = ops::pool_boxes(device, x, boxes, vector({1, 0}, DType::kI32), pooling);
    CHECK(values_of(pooled) == Doubles{-1, 4});
  }
}

TEST_CASE_FIXTURE(OnDevice, "each class of each image is suppressed apart") {
  // As corners, the first image's first two boxes are the same. As centres, only the second's are.
  Tensor boxes = tensor({2, 3, 4}, {0, 0, 1, 1, 1, 1, 0, 0, 5, 5, 6, 6,  //
                                    2, 2, 2, 2, 2, 2, 2, 2, 9, 9, 1, 1});
  Tensor scores = tensor({2, 2, 3}, {3, 2, 1, 1, 2, 0, 2, 3, 1, 0, 0, 0});
  auto kept = [&](const ops::Suppression& suppression) {
    return values_of(ops::nms_by_class(device, boxes, scores, suppression));
  };
  CHECK(kept({0.5, 0, vector({2}, DType::kI64), ops::BoxForm::kAnyCorners}) ==
        Doubles{0, 0, 0, 0, 0, 2, 0, 1, 1, 1, 0, 1, 1, 0, 0});
  CHECK(kept({0.5, 1, {}, ops::BoxForm::kCenterAndSize}) ==
        Doubles{0, 0, 0, 0, 0, 1, 0, 1, 1, 1, 0, 1});
  CHECK(mentions(failure_of([&] { kept({vector({0, 1})}); }), "iou_threshold is f64[2]"));
}

}  // namespace
}  // namespace tenon::testing

#include "backend/cpu/row/row_kernels.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "backend/cpu/pieces.h"
#include "backend/cpu/ranges.h"
#include "base/heap.h"
#include "kernels/cpu/arg_reduce.h"
#include "kernels/cpu/normalize.h"
#include "plan/geometry.h"

namespace tenon::cpu {
namespace {

// In the units of kPieceWork: a row's start and end, whose steps wait for one another.
constexpr int64_t kRowWork = 512;

class ArgReduceKernel final : public CpuKernel {
 public:
  ArgReduceKernel(const Operand& x, const Operand& result, attr::ArgReduce search, Simd level)
      : x_(x),
        result_(result),
        element_bytes_(size_of(x.dtype)),
        extent_(extent_along(x.shape, search.axis)),
        reducer_(find_arg_reducer(level, search.combiner, x.dtype)),
        columns_(Pieces::of_about(kPieceWork / kElementWork / extent_.length, extent_.inner, 16)),
        slabs_(Pieces::by_work(kRowWork + kElementWork * extent_.length * extent_.inner,
                               extent_.outer)) {}

  void launch(const Launch& launch) const override {
    launch.parallel(slabs_.count * columns_.count, [&](int64_t piece, int /*thread*/) {
      search(launch, piece / columns_.count, piece % columns_.count);
    });
  }

  size_t retained_bytes() const override { return heap_block(sizeof(*this)); }

 private:
  static constexpr int64_t kElementWork = 6;

  void search(const Launch& launch, int64_t down, int64_t across) const {
    auto [outer, length, inner] = extent_;
    int64_t slab_bytes = length * inner * element_bytes_;
    int64_t column = columns_.first(across);
    const std::byte* from =
        x_.in(launch) + slabs_.first(down) * slab_bytes + column * element_bytes_;
    int64_t* to = result_.in<int64_t>(launch) + slabs_.first(down) * inner + column;
    if (inner == 1) return reducer_.rows(to, from, slabs_.size_of(down), length);
    for (int64_t slab = 0; slab < slabs_.size_of(down); ++slab) {
      reducer_.columns(to + slab * inner, from + slab * slab_bytes, length, inner,
                       columns_.size_of(across));
    }
  }

  Place x_;
  Place result_;
  int64_t element_bytes_;
  Extent extent_;
  ArgReducer reducer_;
  Pieces columns_;
  Pieces slabs_;
};

// The rows of a group's first input and first result, in pieces.
class RowPieces {
 public:
  RowPieces(const Group& group, const Extent& extent, int64_t element_work)
      : x_(group.inputs[0]),
        result_(group.results[0]),
        length_(extent.length),
        row_bytes_(length_ * size_of(group.inputs[0].dtype)),
        pieces_(Pieces::by_work(kRowWork + element_work * row_bytes_ / 4, extent.outer)) {}

  // Calls task(rows, the number of the first of them).
  template <class Task>
  void for_each(const Launch& launch, const Task& task) const {
    launch.parallel(pieces_.count, [&](int64_t piece, int /*thread*/) {
      int64_t first = pieces_.first(piece);
      task(Rows{result_.in(launch) + first * row_bytes_, x_.in(launch) + first * row_bytes_,
                pieces_.size_of(piece), length_},
           first);
    });
  }

 private:
  Place x_;
  Place result_;
  int64_t length_;
  int64_t row_bytes_;
  Pieces pieces_;
};

class SoftmaxKernel final : public CpuKernel {
 public:
  SoftmaxKernel(const Group& group, const Normalizers& kernels)
      : rows_(group,
              extent_along(group.inputs[0].shape, unpack<attr::Along>(group.attributes).axis),
              kElementWork),
        kernel_(group.primitive == Primitive::kSoftmax ? kernels.softmax : kernels.log_softmax) {}

  void launch(const Launch& launch) const override {
    rows_.for_each(launch, [&](const Rows& rows, int64_t /*first*/) { kernel_(rows); });
  }

  size_t retained_bytes() const override { return heap_block(sizeof(*this)); }

 private:
  static constexpr int64_t kElementWork = 16;

  RowPieces rows_;
  decltype(Normalizers::softmax) kernel_;
};

class NormKernel final : public CpuKernel {
 public:
  NormKernel(const Group& group, const Normalizers& kernels)
      : rows_(group, extent_along(group.inputs[0].shape, std::ssize(group.inputs[0].shape) - 1),
              kElementWork),
        kernel_(kernels.norm),
        element_bytes_(size_of(group.inputs[0].dtype)),
        epsilon_(group.inputs[1]),
        scales_(group.results[1]) {
    auto [has_weight, has_bias] = unpack<attr::Affine>(group.attributes);
    if (has_weight) weight_.emplace(group.inputs[2]);
    if (has_bias) bias_.emplace(group.inputs.back());
    if (group.primitive == Primitive::kLayerNorm) means_.emplace(group.results[2]);
  }

  void launch(const Launch& launch) const override {
    double epsilon = 0;
    std::memcpy(&epsilon, epsilon_.in(launch), sizeof(epsilon));
    rows_.for_each(launch, [&](const Rows& rows, int64_t first) {
      kernel_(rows, {.epsilon = epsilon,
                     .weight = weight_ ? weight_->in(launch) : nullptr,
                     .bias = bias_ ? bias_->in(launch) : nullptr,
                     .scales = scales_.in(launch) + first * element_bytes_,
                     .means = means_ ? means_->in(launch) + first * element_bytes_ : nullptr});
    });
  }

  size_t retained_bytes() const override { return heap_block(sizeof(*this)); }

 private:
  static constexpr int64_t kElementWork = 10;

  RowPieces rows_;
  decltype(Normalizers::norm) kernel_;
  int64_t element_bytes_;
  Place epsilon_;
  Place scales_;
  std::optional<Place> weight_;
  std::optional<Place> bias_;
  std::optional<Place> means_;
};

}  // namespace

std::unique_ptr<CpuKernel> build_arg_reduce(const Group& group, Simd level) {
  return std::make_unique<ArgReduceKernel>(group.inputs[0], group.results[0],
                                           unpack<attr::ArgReduce>(group.attributes), level);
}

std::unique_ptr<CpuKernel> build_softmax(const Group& group, Simd level) {
  return std::make_unique<SoftmaxKernel>(group, normalizers(level, group.inputs[0].dtype));
}

bool has_softmax_kernel(const Node& softmax) {
  IntSpan later = IntSpan(softmax.type.shape).subspan(softmax.get<attr::Along>().axis + 1);
  return std::ranges::all_of(later, [](int64_t size) { return size == 1; });
}

std::unique_ptr<CpuKernel> build_norm(const Group& group, Simd level) {
  return std::make_unique<NormKernel>(group, normalizers(level, group.inputs[0].dtype));
}

}  // namespace tenon::cpu

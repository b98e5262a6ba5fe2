// The kernels that need a whole row before they can give any of its results.
#include <cstring>
#include <optional>

#include "backend/cpu/kernels.h"
#include "backend/cpu/row/narrow_arg_reduce.h"
#include "kernels/cpu/arg_reduce.h"
#include "kernels/cpu/normalize.h"

namespace tenon::cpu {
namespace {

// In the units of kPieceWork: a row's start and end, whose steps wait for one another.
constexpr int64_t kRowWork = 512;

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
  Pointer x_;
  Pointer result_;
  int64_t length_;
  int64_t row_bytes_;
  Pieces pieces_;
};

}  // namespace

std::unique_ptr<CpuKernel> build_arg_reduce(const Group& group, Simd simd) {
  constexpr int64_t kElementWork = 6;
  auto [combiner, axis] = unpack<attr::ArgReduce>(group.attributes);
  Pointer x = group.inputs[0];
  Pointer result = group.results[0];
  int64_t element_bytes = size_of(group.inputs[0].dtype);
  Extent extent = extent_along(group.inputs[0].shape, axis);
  DType dtype = group.inputs[0].dtype;
  bool is_narrow = dtype == DType::kBool || compute_type(dtype) != dtype;
  ArgReducer reducer =
      is_narrow ? narrow_arg_reducer(combiner, dtype) : find_arg_reducer(simd, combiner, dtype);
  Pieces columns = Pieces::of_about(kPieceWork / kElementWork / extent.length, extent.inner, 16);
  Pieces slabs =
      Pieces::by_work(kRowWork + kElementWork * extent.length * extent.inner, extent.outer);
  return kernel_from({}, [=](const Launch& launch) {
    launch.parallel(slabs.count * columns.count, [&](int64_t piece, int /*thread*/) {
      auto [outer, length, inner] = extent;
      int64_t down = piece / columns.count;
      int64_t across = piece % columns.count;
      int64_t slab_bytes = length * inner * element_bytes;
      int64_t column = columns.first(across);
      const std::byte* from =
          x.in(launch) + slabs.first(down) * slab_bytes + column * element_bytes;
      int64_t* to = result.in<int64_t>(launch) + slabs.first(down) * inner + column;
      if (inner == 1) return reducer.rows(to, from, slabs.size_of(down), length);
      for (int64_t slab = 0; slab < slabs.size_of(down); ++slab) {
        reducer.columns(to + slab * inner, from + slab * slab_bytes, length, inner,
                        columns.size_of(across));
      }
    });
  });
}

std::unique_ptr<CpuKernel> build_softmax(const Group& group, Simd simd, bool is_log) {
  constexpr int64_t kElementWork = 16;
  const Operand& x = group.inputs[0];
  RowPieces pieces(group, extent_along(x.shape, unpack<attr::Along>(group.attributes).axis),
                   kElementWork);
  const Normalizers& kernels = normalizers(simd, x.dtype);
  auto softmax = is_log ? kernels.log_softmax : kernels.softmax;
  return kernel_from({}, [=](const Launch& launch) {
    pieces.for_each(launch, [&](const Rows& rows, int64_t /*first*/) { softmax(rows); });
  });
}

// It subtracts each row's mean if the means are among the results.
std::unique_ptr<CpuKernel> build_norm(const Group& group, Simd simd) {
  constexpr int64_t kElementWork = 10;
  const Operand& x = group.inputs[0];
  RowPieces pieces(group, extent_along(x.shape, std::ssize(x.shape) - 1), kElementWork);
  auto norm = normalizers(simd, x.dtype).norm;
  int64_t element_bytes = size_of(x.dtype);
  auto [has_weight, has_bias] = unpack<attr::Affine>(group.attributes);
  Pointer epsilon = group.inputs[1];
  Pointer scales = group.results[1];
  auto weight = has_weight ? std::optional<Pointer>(group.inputs[2]) : std::nullopt;
  auto bias = has_bias ? std::optional<Pointer>(group.inputs.back()) : std::nullopt;
  auto means = group.results.size() > 2 ? std::optional<Pointer>(group.results[2]) : std::nullopt;
  return kernel_from({}, [=](const Launch& launch) {
    double added = 0;
    std::memcpy(&added, epsilon.in(launch), sizeof(added));
    pieces.for_each(launch, [&](const Rows& rows, int64_t first) {
      norm(rows, {.epsilon = added,
                  .weight = weight ? weight->in(launch) : nullptr,
                  .bias = bias ? bias->in(launch) : nullptr,
                  .scales = scales.in(launch) + first * element_bytes,
                  .means = means ? means->in(launch) + first * element_bytes : nullptr});
    });
  });
}

}  // namespace tenon::cpu

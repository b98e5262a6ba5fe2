#include "runtime/unique.h"

#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/promotion.h"
#include "ops/reduce.h"
#include "ops/scan.h"
#include "ops/shape.h"
#include "runtime/selection.h"

namespace tenon::ops {
namespace {

// The order of a matrix's rows, by a stable sort on each column from the last to the first.
Tensor row_order(const Tensor& rows) {
  int64_t width = rows.shape()[1];
  if (width == 1) return argsort(squeeze(rows, {1}));
  auto by_column = [](TensorSpan given) {
    const Tensor& order = given[0];
    return Tensors{index_select(order, argsort(index_select(given[1], order)))};
  };
  return scan(Tensors{iota({rows.shape()[0]}, 0)}, Tensors{transpose(rows)},
              {.length = width, .reverse = true, .saves = Saves::kNever}, by_column)[0];
}

}  // namespace

Distinct distinct(const Work& work, const Tensor& x, std::optional<int64_t> axis, bool sorted) {
  require_real(x, "x");
  Tensor slices = axis ? x : reshape(x, {-1});
  int64_t along = normalize_axis(axis.value_or(0), slices.rank());
  Tensor rows = flatten(unsqueeze(move_axis(stop_gradient(slices), along, 0), -1), 1, -1);
  Tensor order = row_order(rows);

  // In sorted order equal rows form a run, which begins with the one that appears first.
  Tensor index = iota(order.shape(), 0);
  Tensor previous = index_select(order, maximum(index - 1, 0));
  Tensor differs = any(ne(index_select(rows, order), index_select(rows, previous)), {1});
  Tensor begins_run = logical_or(eq(index, 0), differs);
  auto unsorted = [&](const Tensor& each) {
    return put_along_axis(zeros_like(each), order, each, 0);
  };
  Tensor run = unsorted(cumsum(begins_run, 0) - 1);
  Tensor first = sorted
                     ? index_select(order, true_indices(work, begins_run, Tensors{x, order, run}))
                     : true_indices(work, unsorted(begins_run), Tensors{x, run});

  Tensor run_of_value = index_select(run, first);
  Tensor counts = index_select(index_add(zeros_like(run), run, 1), run_of_value);
  Tensor values = index_select(slices, first, along);
  if (sorted) return {values, first, run, counts};
  Tensor value_of_run = put_along_axis(zeros_like(run), run_of_value, iota(first.shape(), 0), 0);
  return {values, first, index_select(value_of_run, run), counts};
}

Tensors unique(const Work& work, const Tensor& x, const Axes& axes, bool sorted) {
  if (axes.size() > 1) {
    fail(Code::kInvalidArgument, "axes is ", axes, ", but may hold at most one axis");
  }
  Distinct found = distinct(work, x, axes.empty() ? std::nullopt : std::optional(axes[0]), sorted);
  return {found.values, axes.empty() ? reshape(found.inverse, x.shape()) : found.inverse,
          found.counts};
}

}  // namespace tenon::ops

// Gathers, scatters and selection.
#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/assemble.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/index.h"
#include "ops/reduce.h"
#include "ops/shape.h"
#include "runtime/selection.h"
#include "runtime/unique.h"

namespace tenon::onnx {
namespace {

Results gather(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  const Tensor& indices = node.input(1);
  int64_t axis = normalize_axis(node.integer("axis", 0), x.rank());
  // One known index makes a view. That is part of a plan's key, so a run's own index does not.
  bool is_fixed = node.is_constant(1) || node.recorder().mode == Recorder::Mode::kForProgram;
  std::optional<Ints> known;
  if (is_fixed) known = node.recorder().try_dims(ops::as_indices(indices));
  if (!known || known->size() != 1 || dims::is_symbolic((*known)[0])) {
    return ops::index_select(x, from_either_end(indices, ops::shape_of(x, axis)), axis);
  }
  Tensor chosen = ops::select(x, axis, (*known)[0]);
  for (size_t i = 0; i < indices.rank(); ++i) chosen = ops::unsqueeze(chosen, axis);
  return chosen;
}

// On the other axes, the indices may be shorter than x.
Results gather_elements(const OnnxNode& node) {
  Tensor x = node.input(0);
  const Tensor& indices = node.input(1, x.rank());
  int64_t axis = normalize_axis(node.integer("axis", 0), x.rank());
  for (int64_t other : ops::all_axes(x)) {
    if (other != axis) x = ops::narrow(x, other, 0, indices.shape()[other]);
  }
  return ops::take_along_axis(x, from_either_end(indices, ops::shape_of(x, axis)), axis);
}

Axes axes_between(size_t first, size_t last) {
  Axes axes;
  for (size_t axis = first; axis < last; ++axis) axes.push_back(static_cast<int64_t>(axis));
  return axes;
}

// Vectors of indices into x's axes from `first` on, with none negative.
Tensor index_vectors(const Tensor& x, const Tensor& indices, size_t first) {
  int64_t length = indices.rank() > first ? OnnxNode::fixed(indices.shape().back()) : 0;
  if (length < 1 || first + length > x.rank()) {
    fail(Code::kShapeMismatch, "the index vectors do not fit the axes of the data from ", first,
         " on");
  }
  Tensors sizes;
  for (int64_t size : IntSpan(x.shape()).subspan(first, length)) sizes.push_back(dim_value(size));
  return from_either_end(indices, ops::stack(sizes));
}

Results gather_nd(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  size_t batches = node.count("batch_dims", 0, 0);
  Tensor vectors = index_vectors(x, node.input(1), batches);
  size_t first_kept = batches + vectors.shape().back();
  size_t last = vectors.rank() - 1;
  Shape window(first_kept, 1);
  window.append(IntSpan(x.shape()).subspan(first_kept));
  Axes batch = axes_between(0, batches);
  Axes indexed = axes_between(batches, first_kept);
  return ops::gather(x, vectors, axes_between(last, last + x.rank() - first_kept), indexed, batch,
                     batch, indexed, static_cast<int64_t>(last), window);
}

Tensor scatter_at(const Tensor& x, const Tensor& vectors, const Tensor& updates, ScatterMode mode) {
  size_t length = vectors.shape().back();
  size_t last = vectors.rank() - 1;
  Axes indexed = axes_between(0, length);
  return ops::scatter(x, vectors, updates, axes_between(last, last + x.rank() - length), indexed,
                      {}, {}, indexed, static_cast<int64_t>(last), mode);
}

// No kernel scatters a product, so the updates apply one by one.
Tensor multiply_at(const Tensor& x, const Tensor& vectors, const Tensor& updates) {
  int64_t length = vectors.shape().back();
  Shape window(length, 1);
  window.append(IntSpan(x.shape()).subspan(length));
  Tensor starts = pad_axis(ops::reshape(vectors, {-1, length}), 1, 0, std::ssize(window) - length);
  int64_t count = starts.shape()[0];
  Shape all = window;
  all.insert(0, count);
  return ops::scan({&x, 1}, Tensors{starts, ops::reshape(updates, all)}, {count},
                   [&](TensorSpan own) {
                     Tensor product = ops::dynamic_slice(own[0], own[1], window) * own[2];
                     return Tensors{ops::dynamic_update_slice(own[0], product, own[1])};
                   })[0];
}

Tensor scatter_by(const OnnxNode& node, const Tensor& vectors) {
  std::string_view reduction = node.choice("reduction", {"none", "add", "mul", "max", "min"});
  if (reduction == "mul") return multiply_at(node.input(0), vectors, node.input(2));
  using enum ScatterMode;
  ScatterMode mode = reduction == "add"   ? kAdd
                     : reduction == "max" ? kMax
                     : reduction == "min" ? kMin
                                          : kSet;
  return scatter_at(node.input(0), vectors, node.input(2), mode);
}

Results scatter_nd(const OnnxNode& node) {
  return scatter_by(node, index_vectors(node.input(0), node.input(1), 0));
}

Results scatter_elements(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  const Tensor& indices = node.input(1, x.rank());
  int64_t axis = normalize_axis(node.integer("axis", 0), x.rank());
  Tensors coordinates;
  for (int64_t each : ops::all_axes(x)) {
    coordinates.push_back(each == axis ? from_either_end(indices, ops::shape_of(x, axis))
                                       : ops::iota(indices.shape(), each));
  }
  return scatter_by(node, ops::stack(coordinates, -1));
}

Results tensor_scatter(const OnnxNode& node) {
  const Tensor& cache = node.input(0);
  const Tensor& update = node.input(1, cache.rank());
  int64_t axis = normalize_axis(node.integer("axis", -2), cache.rank());
  Tensor places = on_axis(ops::arange(0, update.shape()[axis]), axis, cache.rank());
  if (node.has(2)) places = places + on_axis(node.input(2, 1), 0, cache.rank());
  if (node.choice("mode", {"linear", "circular"}) == "circular") {
    places = ops::remainder(places, ops::shape_of(cache, axis));
  }
  return ops::put_along_axis(cache, places, update, axis);
}

// An index that is out of range turns nothing on.
Results one_hot(const OnnxNode& node) {
  int64_t depth = node.dim(1);
  Tensor indices = from_either_end(ops::cast(node.input(0), DType::kI64), dim_value(depth));
  int64_t axis = normalize_axis(node.integer("axis", -1), indices.rank() + 1);
  Tensor is_on = ops::eq(ops::unsqueeze(indices, axis),
                         on_axis(ops::iota({depth}, 0), axis, indices.rank() + 1));
  const Tensor& values = node.input(2, 1);
  return ops::where(is_on, ops::select(values, 0, 1), ops::select(values, 0, 0));
}

std::optional<int64_t> optional_axis(const OnnxNode& node) {
  return node.has("axis") ? std::optional(node.integer("axis")) : std::nullopt;
}

// A tensor of rank 0 counts as a vector of one element.
Results nonzero(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  return ops::transpose(ops::nonzero(node.end_stage(), x.rank() == 0 ? ops::flatten(x) : x));
}

Results compress(const OnnxNode& node) {
  return ops::compress(node.end_stage(), node.input(0), node.input(1), optional_axis(node));
}

Results unique(const OnnxNode& node) {
  auto [values, first, inverse, counts] = ops::distinct(
      node.end_stage(), node.input(0), optional_axis(node), node.flag("sorted", true));
  return Tensors{values, first, inverse, counts};
}

constexpr Operator kIndexing[] = {
    {"Compress", compress},
    {"Gather", gather},
    {"GatherElements", gather_elements},
    {"GatherND", gather_nd},
    {"NonZero", nonzero},
    {"OneHot", one_hot},
    {"Scatter", scatter_elements},
    {"ScatterElements", scatter_elements},
    {"ScatterND", scatter_nd},
    {"TensorScatter", tensor_scatter},
    {"Unique", unique},
};

}  // namespace

Family indexing_family() { return kIndexing; }

}  // namespace tenon::onnx

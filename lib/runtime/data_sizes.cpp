#include "runtime/data_sizes.h"

#include <algorithm>
#include <cmath>

#include "graph/function.h"
#include "graph/sizes.h"
#include "ops/elementwise.h"
#include "runtime/evaluate.h"
#include "runtime/host.h"

namespace tenon {
namespace {

Tensor prefix(const Tensor& x, int64_t axis, int64_t length) {
  Shape shape = x.shape();
  shape[axis] = length;
  return record(Primitive::kSlice, {require_at_most(x, length, x.shape()[axis])},
                pack(attr::Slice{Ints(x.rank(), 0), Ints(x.rank(), 1)}, shape));
}

bool is_unbound(const Tensor& x) { return x.node().lineage.unbound; }

Tensor truncate(const Work& work, const Tensor& x, const Tensor& size, int64_t axis,
                TensorSpan sources) {
  axis = normalize_axis(axis, x.rank());
  if (size.rank() != 0 || is_complex(size.dtype())) {
    fail(Code::kInvalidArgument, "size must be a real scalar, but it is ", size);
  }
  Tensor length = ops::round(ops::cast(stop_gradient(size), DType::kF64));
  length = ops::minimum(ops::maximum(length, 0), dim_value(x.shape()[axis]));
  const Lineage& lineage = length.node().lineage;
  bool is_for_program = is_unbound(x) || std::ranges::any_of(sources, is_unbound);
  if (!lineage.unbound && !(lineage.from_variable && is_for_program)) {
    Tensors together = {length};
    for (const Tensor& source : sources) {
      if (!is_unbound(source)) together.push_back(source);
    }
    if (together.size() > 1) evaluate(work, together);
    int64_t known = read_size(work, length);
    if (!lineage.from_variable) return prefix(x, axis, known);
    Tensor marked = record(Primitive::kCheckSize, {x, untraceable_zero()},
                           pack(attr::CheckSize{known, x.shape()[axis], false}));
    return prefix(marked, axis, known);
  }
  int64_t symbol = dims::fresh_symbol("truncated");
  return prefix(record(Primitive::kBindSize, {x, length}, pack(attr::DimValue{symbol})), axis,
                symbol);
}

}  // namespace

Tensor dynamic_truncate(const Work& work, const Tensor& x, const Tensor& size, int64_t axis) {
  return truncate(work, x, size, axis, {});
}

Tensor truncate_with_sources(const Work& work, const Tensor& x, const Tensor& size,
                             TensorSpan sources) {
  return truncate(work, x, size, 0, sources);
}

int64_t read_size(const Work& work, const Tensor& size) {
  double value = 0;
  to_host(work, size, DType::kF64, &value, sizeof(value));
  if (std::isnan(value)) fail(Code::kInvalidArgument, "the size to truncate to is NaN");
  return static_cast<int64_t>(value);
}

}  // namespace tenon

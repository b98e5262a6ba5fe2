// Constants, ranges and sizes.
#include <algorithm>

#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

Results constant_value(const OnnxNode& node) {
  for (const char* name : {"value_int", "value_ints"}) {
    if (!node.has(name)) continue;
    Tensor list = uploaded(node, DType::kI64, node.attribute(name).integers);
    return node.has("value_int") ? ops::reshape(list, {}) : list;
  }
  for (const char* name : {"value_float", "value_floats"}) {
    if (!node.has(name)) continue;
    const auto& reals = node.attribute(name).reals;
    Tensor list = uploaded(node, DType::kF32, std::vector<float>(reals.begin(), reals.end()));
    return node.has("value_float") ? ops::reshape(list, {}) : list;
  }
  if (node.has("value_string") || node.has("value_strings")) element_type("STRING");
  return node.tensor(node.has("sparse_value") ? "sparse_value" : "value");
}

Results constant_of_shape(const OnnxNode& node) {
  if (!node.has("value")) return ops::zeros(node.dims(0), DType::kF32);
  const Value& value = node.tensor("value");
  return Value(ops::broadcast_to(ops::reshape(value.tensor, {}), node.dims(0)), value.stated);
}

Results range(const OnnxNode& node) {
  DType dtype = node.input(0).dtype();
  auto whole_numbers = [&] {
    Ints all;
    for (size_t i = 0; i < 3; ++i)
      all.append(node.recorder().try_dims(node.input(i)).value_or(Ints()));
    return all;
  };
  if (whole_numbers().size() != 3) node.recorder().compute(node.inputs());
  if (Ints all = whole_numbers(); all.size() == 3) {
    return ops::arange(all[0], all[1], OnnxNode::fixed(all[2]), dtype);
  }
  return ops::arange_float(node.real(0), node.real(1), node.real(2), dtype);
}

Results eye_like(const OnnxNode& node) {
  const auto& [dtype, shape] = node.input(0, 2).type();
  Tensor is_on = ops::eq(ops::iota(shape, 1) - ops::iota(shape, 0), node.integer("k", 0));
  return ops::cast(is_on, node.dtype("dtype", dtype));
}

Results shape(const OnnxNode& node) {
  const Shape& all = node.input(0).shape();
  auto bound = [&](const char* name, int64_t fallback) {
    int64_t given = node.integer(name, fallback);
    return std::clamp<int64_t>(given < 0 ? given + std::ssize(all) : given, 0, std::ssize(all));
  };
  Tensors sizes;
  for (int64_t axis = bound("start", 0); axis < bound("end", INT64_MAX); ++axis) {
    sizes.push_back(dim_value(all[axis]));
  }
  return sizes.empty() ? ops::zeros({0}, DType::kI64) : ops::stack(sizes);
}

Results size(const OnnxNode& node) { return dim_value(element_count(node.input(0).shape())); }

Results identity(const OnnxNode& node) { return node.has(0) ? node.value(0) : Value(); }

constexpr Operator kConstants[] = {
    {"Constant", constant_value},
    {"ConstantOfShape", constant_of_shape},
    {"EyeLike", eye_like},
    {"Identity", identity},
    {"Range", range},
    {"Shape", shape},
    {"Size", size},
};

}  // namespace

Family constants_family() { return kConstants; }

}  // namespace tenon::onnx

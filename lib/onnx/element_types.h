// ONNX's element types, and how tensors hold those that Tenon lacks.
#pragma once

#include <string_view>

#include "graph/tensor.h"
#include "io/narrow_floats.h"

namespace tenon::onnx {

struct ElementType {
  // One that Tenon lacks. `dtype` is then wider, and holds each of its values exactly.
  bool is_narrow() const { return bits < 8 * size_of(dtype); }
  // For a narrow float.
  const io::NarrowFloat& format() const { return *io::find_narrow_float(narrow_float); }
  // The ends of the range of an integer type or a narrow float.
  double lowest() const;
  double highest() const;

  std::string_view name;
  DType dtype;
  int bits;
  std::string_view narrow_float = {};
};

// By its number or its name in onnx.proto. They throw for strings, and for what is unknown.
const ElementType& element_type(int64_t number);
const ElementType& element_type(std::string_view name);
const ElementType& element_type(DType dtype);

// For the type that has only powers of 2. The others round to nearest.
enum class Rounding : uint8_t { kUp, kDown, kNearest };

// Cast's conversion. `saturate` says whether a narrow float takes its largest value for one that is
// too large.
Tensor convert(const Tensor& x, const ElementType& type, bool saturate,
               Rounding rounding = Rounding::kUp);

}  // namespace tenon::onnx

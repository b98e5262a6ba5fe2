// The primitives' attributes. A node stores them as flat words, which keys copy and compare
// without knowing what they mean. A word that is a symbolic dimension is resolved when a program
// binds its sizes, so attributes hold only integers: pass a real number as a scalar input.
#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <type_traits>

#include "base/opcode.h"
#include "base/shape.h"

namespace tenon {

using Attributes = Ints;

// What a scope chooses for the products that are recorded in it, and so for their gradients.
struct Choices {
  Math math = Math::kFp32;
  ConvKernel conv_kernel = ConvKernel::kAuto;
};

namespace attr {

struct None {
  static auto fields() { return std::tie(); }
};

// Adds the sizes of a result that its operands do not determine. Whoever already has the result's
// shape, as a kernel has, can unpack just `Own`.
template <class Own>
struct WithSizes {
  Own own;
  Ints sizes;
  auto fields() { return std::tuple_cat(own.fields(), std::tie(sizes)); }
};

struct Along {
  int64_t axis;
  auto fields() { return std::tie(axis); }
};

struct DimValue {
  int64_t dim;
  auto fields() { return std::tie(dim); }
};

// Requires a == b, or a <= b, of dimensions that could not be compared when recording.
struct CheckSize {
  int64_t a;
  int64_t b;
  bool exact;
  int64_t restated_axis = -1;  // If there is one, the result has b there, where its input has a.
  auto fields() { return std::tie(a, b, exact, restated_axis); }
};

// Output axis i is input axis axes[i].
struct Permute {
  Axes axes;
  auto fields() { return std::tie(axes); }
};

// Input axis i becomes output axis axes[i], and has that size or size 1.
struct Broadcast {
  Axes axes;
  auto fields() { return std::tie(axes); }
};

// Output index i is input index start + i * step. Steps may be negative.
struct Slice {
  Ints starts;
  Ints steps;
  auto fields() { return std::tie(starts, steps); }
};

// Axis `kept` runs along the diagonal of itself and `dropped`.
struct Diagonal {
  int64_t kept;
  int64_t dropped;
  auto fields() { return std::tie(kept, dropped); }
};

// The real or the imaginary part of a complex tensor.
struct Part {
  bool imaginary;
  auto fields() { return std::tie(imaginary); }
};

// Any window on the input's elements, taken in row-major order. It may overlap itself.
struct Strided {
  int64_t offset;
  Strides strides;
  auto fields() { return std::tie(offset, strides); }
};

// Combines the adjacent axes [first, last), which the output lacks. Input and output have one
// type: i32, i64, u64, f32 or f64.
struct Reduce {
  Combiner combiner;
  int64_t first;
  int64_t last;
  auto fields() { return std::tie(combiner, first, last); }
};

// The i64 index of the first kMax or kMin along an axis, which the output lacks. NaN wins.
struct ArgReduce {
  Combiner combiner;
  int64_t axis;
  auto fields() { return std::tie(combiner, axis); }
};

// An inclusive kSum or kProd of i64, u64, f32, f64 or complex numbers. With factors, a kSum is
// y[i] = factors[i] * y[i - 1] + x[i]. A kMax, of i64, f32 or f64, takes the later of two equals.
struct Scan {
  Combiner combiner;
  int64_t axis;
  auto fields() { return std::tie(combiner, axis); }
};

// Stable. NaN counts as the largest value.
struct Sort {
  int64_t axis;
  bool descending;
  auto fields() { return std::tie(axis, descending); }
};

// The discrete Fourier transform of `length` samples along an axis, in single or double precision.
// If `is_real`, the samples are real and the spectrum is only its first length / 2 + 1 terms. The
// imaginary part of a term that is its own mirror image is then given as 0, or ignored.
struct Fft {
  enum class Divisor : uint8_t { kOne, kRootOfLength, kLength };

  int64_t axis;
  int64_t length;
  bool is_inverse;
  bool is_real;
  Divisor divisor;
  auto fields() { return std::tie(axis, length, is_inverse, is_real, divisor); }
};

// An elementwise function of f32 or f64. kGammaDraw gives its second input, which was drawn from
// the gamma distribution of concentration x, and moves with x so as to keep its quantile.
struct Special {
  enum class Function : uint8_t { kLgamma, kDigamma, kErfc, kErfinv, kI0, kGammaDraw };

  Function function;
  auto fields() { return std::tie(function); }
};

// a[batch..., rows..., inner...] times b[batch..., inner..., columns...] gives
// [batch..., rows..., columns...]; the fields count axes. Ops permute the operands into this
// order, which costs nothing. The output is f32, f64 or i64. An operand has that type, or is f16
// or bf16 when it is f32.
struct Dot {
  int64_t batch_axes;
  int64_t inner_axes;
  Math math = Math::kFp32;
  auto fields() { return std::tie(batch_axes, inner_axes, math); }
};

// Relates x[batch, 1 to 3 axes, channels], w[outputs, channels / groups, taps...] and
// y[batch, 1 to 3 axes, outputs]: y at i takes x at i * stride + tap * dilation - low, which counts
// as 0 outside x. The result is f32 or f64. An operand has that type, or is f16 or bf16 when it is
// f32.
struct Conv {
  int64_t groups;
  Ints strides;
  Ints dilations;
  Ints low;
  // The resulting x or y has its channels second instead. Only the compiler asks for this.
  bool planar = false;
  Math math = Math::kFp32;
  ConvKernel algorithm = ConvKernel::kAuto;
  auto fields() { return std::tie(groups, strides, dilations, low, planar, math, algorithm); }

  // Whether the algorithm is one particular kernel, which the back end runs or refuses.
  bool names_kernel() const {
    return algorithm != ConvKernel::kAuto && algorithm != ConvKernel::kDirect;
  }
  // For gradients and transposed convolutions. A named kernel serves only the forward pass.
  Conv adjoint() const {
    Conv result = *this;
    if (names_kernel()) result.algorithm = ConvKernel::kAuto;
    return result;
  }
};

// Pools f32 or f64 x[batch, 1 to 3 axes, channels] with kSum or kMax, skipping what lies outside
// it. Window i starts at i * stride - low. If the lists are empty, window i of n covers what part i
// of n equal parts touches. A guide has x's shape, and kMax then takes x where the guide is first
// largest.
struct Window {
  Combiner combiner;
  Ints sizes;
  Ints strides;
  Ints low;
  Ints dilations;
  auto fields() { return std::tie(combiner, sizes, strides, low, dilations); }
};

// Widths are not negative: ops crop with a slice.
struct Pad {
  Ints low;
  Ints high;
  Ints interior;
  auto fields() { return std::tie(low, high, interior); }
};

// StableHLO's dimension numbers, with the index vector along the indices' last axis.
struct Gather {
  Axes offset_axes;
  Axes collapsed_axes;
  Axes operand_batch_axes;
  Axes index_batch_axes;
  Axes index_map;
  Shape slice_sizes;
  auto fields() {
    return std::tie(offset_axes, collapsed_axes, operand_batch_axes, index_batch_axes, index_map,
                    slice_sizes);
  }
  // Whether a window keeps this axis of the operand.
  bool keeps(size_t axis) const {
    auto number = static_cast<int64_t>(axis);
    return std::ranges::count(collapsed_axes, number) +
               std::ranges::count(operand_batch_axes, number) ==
           0;
  }
};

// The updates have the shape of the gather that `windows` describes. kReplace takes any type; kSum,
// kMax and kMin take those that kReduce does.
struct Scatter {
  Combiner combiner;
  Gather windows;
  auto fields() { return std::tuple_cat(std::tie(combiner), windows.fields()); }
};

struct RandomBits {
  DType dtype;
  auto fields() { return std::tie(dtype); }
};

// Which of its optional inputs a norm has.
struct Affine {
  bool has_weight;
  bool has_bias;
  auto fields() { return std::tie(has_weight, has_bias); }
};

// Relates query[batch, heads, queries, size], key[batch, groups, keys, size] and
// value[batch, groups, keys, width], which are all f32 or all f64, except that key and value may be
// f16 or bf16 beside f32. Each group serves an equal run of heads. A score is the scale times a
// product, plus mask[batch, heads, queries, keys] if that has their type; a mask hides where it is
// false or -inf. counts[batch], which are i64, hide the later keys, and those are never read. If
// `causal`, the last query sees every key that is left, and each query before it sees one fewer.
struct Attention {
  bool causal;
  bool has_mask;
  bool has_counts;
  Math math = Math::kFp32;
  auto fields() { return std::tie(causal, has_mask, has_counts, math); }
};

// A matrix in tiles of blocks: see base/block_formats.h.
struct Blocks {
  BlockFormat format;
  int64_t rows;
  int64_t columns;
  bool transposed = false;
  auto fields() { return std::tie(format, rows, columns, transposed); }
};

// The right operand of a product of bytes, as i8[tiles, inner / 4, kTileColumns, 4].
struct ByteTiles {
  static constexpr int64_t kTileColumns = 64;

  int64_t columns;
  auto fields() { return std::tie(columns); }
};

// With `rounds`, the matrix is transposed, and each 32 elements of x are first rounded to whole
// multiples of 1/127 of their largest.
struct BlockProduct {
  Blocks matrix;
  bool rounds;
  Math math = Math::kFp32;
  auto fields() { return std::tuple_cat(matrix.fields(), std::tie(rounds, math)); }
};

// The payload goes four bytes to a word, so that no word can pass for a symbolic dimension.
struct Custom {
  bool ordered;
  bool joint;
  int64_t family;
  int64_t payload_bytes;
  Ints payload;
  Ints outputs = {};  // The type and the shape of each, as the infer callback gave them.
  auto fields() { return std::tie(ordered, joint, family, payload_bytes, payload, outputs); }
};

// A Function that captures nothing, as words.
struct Body {
  Ints result_types;  // These two are the element type and the shape of each.
  Ints parameter_types;
  Ints weak_parameters;
  Ints sources;
  Ints results;
  Ints nodes;
  auto fields() {
    return std::tie(result_types, parameter_types, weak_parameters, sources, results, nodes);
  }
};

// What some functions hold, at any depth.
struct Contents {
  int64_t depth = 0;  // Of bodies within bodies.
  bool calls_back = false;
  bool draws = false;
  bool recomputes = false;
  auto fields() { return std::tie(depth, calls_back, draws, recomputes); }
};

struct Loop {
  int64_t carried = 0;
  // The rest are kScanLoop's.
  int64_t sliced = 0;
  int64_t length = 0;
  bool reverse = false;
  // The last outputs, which stack what the gradient needs: the state that each iteration starts
  // from, and then its products. There may be none.
  int64_t saved = 0;
  auto fields() { return std::tie(carried, sliced, length, reverse, saved); }
};

// The first two can be unpacked without the bodies.
struct Control {
  Contents contents;
  Loop loop;
  Body first;
  Body second;
  auto fields() {
    return std::tuple_cat(contents.fields(), loop.fields(), first.fields(), second.fields());
  }
};

template <class Field>
void put(Ints& words, const Field& field) {
  if constexpr (std::is_same_v<Field, Ints>) {
    words.push_back(static_cast<int64_t>(field.size()));
    words.append(field);
  } else {
    words.push_back(static_cast<int64_t>(field));
  }
}

template <class Field>
void take(const int64_t*& word, Field& field) {
  if constexpr (std::is_same_v<Field, Ints>) {
    field = IntSpan(word + 1, static_cast<size_t>(*word));
    word += 1 + field.size();
  } else {
    field = static_cast<Field>(*word++);
  }
}

}  // namespace attr

template <class T>
Attributes pack(T attributes) {
  Attributes words;
  std::apply([&](auto&... field) { (attr::put(words, field), ...); }, attributes.fields());
  return words;
}

template <class Own>
Attributes pack(Own own, IntSpan sizes) {
  return pack(attr::WithSizes<Own>{std::move(own), sizes});
}

template <class T>
T unpack(const Attributes& words) {
  T attributes{};
  [[maybe_unused]] const int64_t* word = words.data();
  std::apply([&](auto&... field) { (attr::take(word, field), ...); }, attributes.fields());
  return attributes;
}

}  // namespace tenon

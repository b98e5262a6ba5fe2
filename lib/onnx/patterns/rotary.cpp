// A rotary embedding of halves: x cos + concatenate(-x2, x1) sin. As one loop over views of x, it
// has the same bits and needs no copy.
#include "onnx/patterns/patterns.h"
#include "onnx/recorder.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

struct SpelledRotary {
  struct Slice {
    ValueId result;
    ValueId starts;
    ValueId steps;
  };

  ValueId x;
  ValueId cos;
  ValueId sin;
  std::array<Slice, 2> halves;
};

Tensor record_rotary(const SpelledRotary& rotary, Recorder& recorder) {
  Tensors whole = {recorder.tensor(rotary.x), recorder.tensor(rotary.cos),
                   recorder.tensor(rotary.sin)};
  if (whole[0].rank() == 0 || whole[0].rank() >= kMaxRank) return {};
  Shape shape = whole[0].shape();
  int64_t size = shape.back();
  if (size <= 0 || size % 2 != 0) return {};
  shape.back() = size / 2;
  for (int64_t start = 0; const auto& [result, starts, steps] : rotary.halves) {
    bool is_half = recorder.tensor(result).shape() == shape &&
                   recorder.try_dims(recorder.tensor(starts)) == Ints{start} &&
                   (steps == kAbsent || recorder.try_dims(recorder.tensor(steps)) == Ints{1});
    if (!is_half) return {};
    start += size / 2;
  }
  Tensors pairs;
  for (const Tensor& own : whole) {
    if (own.rank() == 0 || own.rank() > whole[0].rank() || own.shape().back() != size ||
        !is_float(own.dtype()))
      return {};
    pairs.push_back(ops::unflatten(own, -1, {2, size / 2}));
  }
  Tensor signs = ops::reshape(ops::arange(-1, 2, 2, whole[0].dtype()), {2, 1});
  return ops::flatten(pairs[0] * pairs[1] + ops::reverse(pairs[0], {-2}) * (signs * pairs[2]), -2);
}

}  // namespace

Match match_rotary(const Matcher& graph, ValueId result) {
  auto slice = [&](ValueId id) {
    return SpelledRotary::Slice{id, graph.input(id, "Slice", 1), graph.input(id, "Slice", 4)};
  };
  for (auto [straight, crossed] : graph.either_way(result, "Add")) {
    for (auto [turned, sin] : graph.either_way(crossed, "Mul")) {
      const GraphNode* joined = graph.node(turned, "Concat");
      if (joined == nullptr || joined->inputs.size() != 2 ||
          graph.integers(*joined, "axis") != Ints{-1})
        continue;
      auto first = slice(joined->inputs[1]);
      auto second = slice(graph.input(joined->inputs[0], "Neg"));
      if (first.starts == kAbsent || second.starts == kAbsent) continue;
      for (auto [x, cos] : graph.either_way(straight, "Mul")) {
        if (x != graph.input(first.result, "Slice") || x != graph.input(second.result, "Slice"))
          continue;
        SpelledRotary rotary = {x, cos, sin, {first, second}};
        return {[rotary](Recorder& recorder) { return record_rotary(rotary, recorder); },
                {x, cos, sin, first.result, first.starts, first.steps, second.result, second.starts,
                 second.steps}};
      }
    }
  }
  return {};
}

}  // namespace tenon::onnx

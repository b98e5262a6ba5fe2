// A layer's result that is quantised to bytes and dequantised again, as between the layers of a QDQ
// file. The bytes become unsigned, as products take them, and a lone reader of the values skips
// them.
#include <cmath>

#include "onnx/patterns/patterns.h"
#include "onnx/recorder.h"
#include "ops/elementwise.h"

namespace tenon::onnx {
namespace {

struct RoundTrip {
  ValueId x;
  ValueId bytes;
  double scale;
  double zero;
  bool has_one_reader;
};

// Dividing is slow, and the reciprocal's error is no more than these ops' own.
bool is_rounded_already(const Matcher& graph, ValueId id) {
  if (ValueId inner = graph.input(id, "Relu"); inner != kAbsent) id = inner;
  return std::ranges::any_of(std::array{"Conv", "Gemm", "MatMul", "Add"}, [&](const char* op) {
    return graph.node(graph.input(id, op), "DequantizeLinear") != nullptr;
  });
}

Value record_round_trip(const RoundTrip& trip, const Recorder& recorder) {
  Tensor x = recorder.tensor(trip.x);
  const ElementType& type = recorder.value(trip.bytes).type();
  if (x.dtype() != DType::kF32 || !is_integer(type.dtype) || type.bits != 8) return {};
  double zero = trip.zero - type.lowest();
  Tensor steps = ops::round(x * (1 / trip.scale));
  Tensor bytes = ops::cast(zero == 0 ? steps : steps + zero, DType::kU8);  // It saturates.
  if (trip.has_one_reader) {
    steps = ops::minimum(ops::maximum(steps, -zero), 255 - zero);
  } else {
    steps = zero == 0 ? ops::cast(bytes, DType::kF32) : ops::cast(bytes, DType::kF32) - zero;
  }
  Value result = steps * trip.scale;
  Tensor zero_point = zero == 0 ? Tensor() : ops::cast(zero, DType::kU8);
  result.bytes = std::make_shared<Quantization>(
      Quantization{bytes, ops::cast(trip.scale, DType::kF32), zero_point, 0});
  return result;
}

}  // namespace

Match match_requantize(const Matcher& graph, ValueId result) {
  ValueId bytes = graph.input(result, "DequantizeLinear");
  ValueId x = graph.input(bytes, "QuantizeLinear");
  if (!is_rounded_already(graph, x)) return {};
  auto shared = [&](size_t index) {
    double own = graph.number(graph.input(bytes, "QuantizeLinear", index));
    return own == graph.number(graph.input(result, "DequantizeLinear", index)) ? own : NAN;
  };
  RoundTrip trip = {x, bytes, shared(1), shared(2),
                    graph.readers(bytes) == 1 && graph.readers(result) == 1};
  if (!std::isnormal(static_cast<float>(1 / trip.scale)) || std::isnan(trip.zero)) return {};
  return {[trip](Recorder& recorder) { return record_round_trip(trip, recorder); }, {x, bytes}};
}

}  // namespace tenon::onnx

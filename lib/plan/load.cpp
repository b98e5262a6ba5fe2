#include "plan/load.h"

#include <algorithm>

#include "plan/control.h"
#include "plan/geometry.h"

namespace tenon {
namespace {

// Round figures for one core. The queue compares loads only by large ratios.
constexpr double kMultiplyAddsPerNanosecond = 40;
constexpr double kBytesPerNanosecond = 16;
constexpr double kInstructionsPerNanosecond = 16;
constexpr double kSortNanosecondsPerElement = 20;
constexpr double kFftNanosecondsPerElement = 1;
constexpr double kLaunchNanoseconds = 30;
constexpr double kUnsharedNanoseconds = 20'000;  // More threads do nothing for a step this short.
constexpr double kLongestNanoseconds = 1e30;     // So that loops within loops stay finite.

double count_of(const Operand& x) { return static_cast<double>(element_count(x.shape)); }
double bytes_of(const Operand& x) { return count_of(x) * static_cast<double>(size_of(x.dtype)); }

double multiply_adds(const Group& group) {
  auto conv = [](const Operand& y, const Operand& weight) {
    return count_of(y) * static_cast<double>(element_count(IntSpan(weight.shape).subspan(1)));
  };
  auto attention = [&](double products) {
    const Shape& keys = group.inputs[1].shape;
    return products * count_of(group.inputs[0]) * static_cast<double>(keys[keys.size() - 2]);
  };
  // It takes about as long as so many products of its operand's size.
  auto factorisation = [&](double products) {
    IntSpan sides = IntSpan(group.inputs[0].shape).last(2);
    return products * count_of(group.inputs[0]) * static_cast<double>(std::min(sides[0], sides[1]));
  };
  switch (group.primitive) {
    case Primitive::kDot: {
      std::optional<Operand> a =
          as_matrices(unpack<attr::Dot>(group.attributes), 0, group.inputs[0]);
      return count_of(group.results[0]) * static_cast<double>(a ? a->shape.back() : 1);
    }
    case Primitive::kBlockProduct:
    case Primitive::kByteProduct:  // An instruction does four of these for each one of f32.
      return count_of(group.results[0]) * static_cast<double>(group.inputs[0].shape.back()) / 4;
    case Primitive::kConv:
      return conv(group.results[0], group.inputs[1]);
    case Primitive::kConvInput:
      return conv(group.inputs[0], group.inputs[1]);
    case Primitive::kConvWeight:
      return conv(group.inputs[1], group.results[0]);
    case Primitive::kAttention:
      return attention(2);
    case Primitive::kAttentionGradient:
      return attention(5);
    case Primitive::kTriangularSolve:
      return count_of(group.inputs[0]) * static_cast<double>(group.inputs[1].shape.back());
    case Primitive::kCholesky:
    case Primitive::kLu:
    case Primitive::kQr:
      return factorisation(1);
    case Primitive::kEigh:
    case Primitive::kSvd:
      return factorisation(8);
    case Primitive::kEig:
      return factorisation(100);
    default:
      return 0;
  }
}

double bytes_moved(const Plan& plan, const Group& group) {
  bool reads_part =
      group.primitive == Primitive::kGather || group.primitive == Primitive::kDynamicSlice;
  bool writes_part = has_traits(group.primitive, trait::kEditsInput) &&
                     group.results[0].slot >= plan.first_output_slot() &&
                     plan.outputs[group.results[0].slot - plan.first_output_slot()].is_edit;
  double bytes = 0;
  for (size_t i = reads_part || writes_part ? 1 : 0; i < group.inputs.size(); ++i) {
    bytes += bytes_of(group.inputs[i]);
  }
  if (writes_part) return bytes;
  for (const Operand& result : group.results) bytes += bytes_of(result);
  for (const Operand& loaded : group.loop.loads) bytes += bytes_of(loaded);
  return bytes;
}

double kernel_nanoseconds(const Plan& plan, const Group& group) {
  double time = kLaunchNanoseconds + multiply_adds(group) / kMultiplyAddsPerNanosecond +
                bytes_moved(plan, group) / kBytesPerNanosecond;
  if (group.primitive == Primitive::kSort) {
    time += count_of(group.inputs[0]) * kSortNanosecondsPerElement;
  }
  if (group.primitive == Primitive::kFft) {
    time += count_of(group.inputs[0]) * kFftNanosecondsPerElement;
  }
  auto elements = static_cast<double>(element_count(group.loop.shape));
  return time + elements * static_cast<double>(group.loop.code.size()) / kInstructionsPerNanosecond;
}

void add_bodies(Load& load, const Group& group) {
  bool is_scan = group.primitive == Primitive::kScanLoop;
  auto times =
      static_cast<double>(is_scan ? unpack<attr::Control>(group.attributes).loop.length : 1);
  load.is_open_ended |= group.primitive == Primitive::kWhileLoop;
  for (const auto& body : group.bodies) {
    const Load& inner = body->plan.load;
    load.nanoseconds += std::min(times * inner.nanoseconds, kLongestNanoseconds);
    load.least_nanoseconds += std::min(times * inner.least_nanoseconds, kLongestNanoseconds);
    load.is_open_ended |= inner.is_open_ended;
    load.has_runs_inside |= inner.has_runs_inside;
  }
}

int64_t saturating_sum(int64_t a, int64_t b) { return a + std::min(b, INT64_MAX - a); }

}  // namespace

void add_to_load(Plan& plan, const Group& group) {
  Load& load = plan.load;
  double time = kernel_nanoseconds(plan, group);
  load.nanoseconds += time;
  load.least_nanoseconds += std::min(time, kUnsharedNanoseconds);
  load.has_runs_inside |= group.primitive == Primitive::kCustom;
  if (is_control(group.primitive)) add_bodies(load, group);
}

void add_memory_to_load(Plan& plan) {
  Load& load = plan.load;
  for (const Plan::Output& output : plan.outputs) {
    if (output.overwrites < 0) load.output_bytes = saturating_sum(load.output_bytes, output.bytes);
  }
  load.bytes = saturating_sum(load.output_bytes, plan.arena_bytes);
  load.bytes = saturating_sum(load.bytes, plan.workspace_bytes);
}

}  // namespace tenon

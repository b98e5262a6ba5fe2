// Loops: elementwise work and its reductions, a copy, or an epilogue that follows its anchor.
#include "backend/cuda/kernels.h"

#include <optional>

#include "backend/cuda/kernels.h"
#include "backend/cuda/loop/loop_source.h"
#include "backend/cuda/loop/teams.h"
#include "base/collapse.h"

namespace tenon::cuda {
namespace {

// With fewer elements than this for each multiprocessor, a loop takes as long as its launch. It
// does best with a thread for each, and its layout is not worth a compilation of its own.
constexpr int64_t kSmallLoop = 512;
// Each lane repeats the code. Past this many instructions, arithmetic hides any load.
constexpr size_t kMostUnrolled = 512;
// A reduction's order may not depend on the device or on its loads, so neither does its width.
constexpr int kReductionWidth = 4;
constexpr int64_t kLeastWideReduction = int64_t{1} << 16;
// Enough loads in flight, from each thread of a full device, to cover the latency of memory.
constexpr int kElementsInFlight = 4;

bool is_small(const Loop& loop, const Properties& properties) {
  return element_count(loop.shape) < kSmallLoop * properties.multiprocessors;
}

// `rest` ends the struct, and has its `run`.
void add_closed(Launches& launches, std::string name, const LoopSource& source,
                std::string_view rest, Blocks blocks, std::string_view includes = "") {
  blocks.resident = 0;  // A loop hides its loads' latency by its many threads alone.
  launches.add(
      {std::move(name), concat(LoopSource::kIncludes, includes, "using namespace tenon::cuda;\n",
                               source.text, rest, "};\n")},
      blocks, source.parameter);
}

// An axis but the last along which some load runs, if that load leaps along the last.
std::optional<size_t> transposed_axis(const Loop& loop) {
  constexpr int64_t kShortest = Tiles::kColumns;
  for (const auto& [opcode, dtype, operands] : loop.code) {
    if (opcode != Opcode::kLoad || loop.shape.back() < kShortest) continue;
    const Strides& strides = loop.loads[operands[0]].strides;
    for (size_t axis = 0; std::abs(strides.back()) >= kShortest && axis < strides.size(); ++axis) {
      if (std::abs(strides[axis]) == 1 && loop.shape[axis] >= kShortest) return axis;
    }
  }
  return std::nullopt;
}

void add_tiled(Launches& launches, const Loop& loop, size_t axis, int width) {
  IntSpan shape = loop.shape;
  while (shape.back() % width != 0 || (width > 1 && shape.back() < width * Tiles::kColumns)) {
    width /= 2;
  }
  int64_t columns = shape.back() / width;
  int64_t layers = element_count(shape.subspan(axis + 1)) / shape.back();
  int64_t down = divide_up(shape[axis], Tiles::kRows);
  int64_t across = divide_up(columns, Tiles::kColumns);
  int64_t count = element_count(shape.first(axis)) * layers * down * across;

  LoopSource source = write_loop(loop, "Kernel", {width});
  source.parameter.add(
      Tiles{count, shape[axis], columns, divisor_of(down), divisor_of(layers), divisor_of(across)});
  std::string rest = concat("  Tiles tiles;\n  __device__ void run() const { ",
                            "visit_in_tiles<Index, ", width, ">(*this, tiles); }\n");
  add_closed(launches, "TiledLoop", source, rest, {count});
}

void add_elementwise(Launches& launches, const Loop& loop) {
  LoopForm form{1, fits_any_layout(loop)};
  if (!is_small(loop, launches.properties())) {
    form = {natural_width(loop), false};
    while (form.width > 1 && form.width * loop.code.size() > kMostUnrolled) form.width /= 2;
    if (auto axis = transposed_axis(loop)) return add_tiled(launches, loop, *axis, form.width);
  }
  int64_t count = element_count(loop.shape);
  LoopSource source = write_loop(loop, "Kernel", form);
  source.parameter.add(count);
  std::string rest = concat("  i64 count;\n  __device__ void run() const { ",
                            "visit_in_order<Index, ", form.width, ">(*this, count); }\n");
  add_closed(launches, "Loop", source, rest, threads_for(count / form.width + count % form.width));
}

std::string reducing_method(const Loop& loop, int width, int unroll) {
  bool has_column_lanes = width > 1 && loop.extent.inner > 1;
  std::string starts;
  std::string totals;
  std::string ends;
  for (size_t index = 0; index < loop.reductions.size(); ++index) {
    const Reduction& reduction = loop.reductions[index];
    std::string combiner = concat("combiner::", name(reduction.combiner));
    starts += concat("    auto total", index, " = splat<", width, ">(", combiner, "::identity<",
                     loop.code[reduction.value].dtype, ">());\n");
    totals += concat(", total", index);
    ends += concat("    member.finish_", has_column_lanes ? "columns<" : "row<", combiner,
                   ">(result", index, ", total", index, ");\n");
  }
  return concat("  Teams teams;\n",                                                          //
                "  __device__ void run() const {\n",                                         //
                "    Member<Index> member(teams);\n", starts,                                //
                "    member.for_each_step<", unroll, ">([&](Index step) {\n",                //
                "      apply<", width, ">(member.position(step) * ", width, totals, ");\n",  //
                "    });\n", ends,                                                           //
                "  }\n");
}

// Sends the loop's results to the workspace, a result for each piece, and returns the loop that
// combines those.
Loop split_off_pieces(Launches& launches, Loop& loop, int64_t pieces) {
  Loop rest;
  rest.extent = {loop.extent.outer, pieces, loop.extent.inner};
  rest.shape = {loop.extent.outer * pieces * loop.extent.inner};
  for (Reduction& reduction : loop.reductions) {
    DType dtype = loop.code[reduction.value].dtype;
    Pointer partials = launches.reserve(byte_count(dtype, rest.shape));
    auto value = static_cast<int32_t>(rest.code.size());
    rest.loads.push_back({partials.slot, partials.offset, dtype, rest.shape, {1}});
    rest.code.push_back({Opcode::kLoad, dtype, {value}});
    rest.reductions.push_back({reduction.combiner, value,
                               std::exchange(reduction.slot, partials.slot),
                               std::exchange(reduction.offset, partials.offset)});
  }
  return rest;
}

// Returns what is left to reduce: a loop with no reductions, if nothing is.
Loop add_reduction_pass(Launches& launches, Loop loop) {
  Extent vectors = loop.extent;
  int64_t& along = vectors.inner > 1 ? vectors.inner : vectors.length;
  bool is_wide = element_count(loop.shape) >= kLeastWideReduction && along % kReductionWidth == 0;
  int width = is_wide ? kReductionWidth : 1;
  along /= width;
  TeamLayout layout = lay_out_teams(vectors);
  Loop rest = layout.pieces() > 1 ? split_off_pieces(launches, loop, layout.pieces()) : Loop();

  // A store might change what the next step loads, so nothing would be gained by unrolling.
  bool unrolls = layout.steps > kElementsInFlight && loop.stores.empty() &&
                 loop.code.size() * kElementsInFlight * width <= kMostUnrolled;
  bool any_layout = !is_wide && layout.steps <= kElementsInFlight &&
                    is_small(loop, launches.properties()) && fits_any_layout(loop);
  LoopSource source = write_loop(loop, "Kernel", {width, any_layout});
  source.parameter.add(layout.teams);
  std::string method = reducing_method(loop, width, unrolls ? kElementsInFlight : 1);
  add_closed(launches, "Reduction", source, method, layout.blocks, "#include \"team.cuh\"\n");
  return rest;
}

// The same elements with as few axes as can be, and a complex number as a pair of words.
Operand as_real_load(const Operand& x) {
  Operand load{x.slot, x.offset, is_complex(x.dtype) ? DType::kU64 : x.dtype, {}, {}};
  int64_t words = size_of(x.dtype) / size_of(load.dtype);
  CollapsedAxes<> collapsed;
  for (size_t axis = 0; axis < x.shape.size(); ++axis)
    collapsed.add(x.shape[axis], x.strides[axis] * words);
  collapsed.add(words, 1);
  for (auto [size, stride] : collapsed.axes) {
    load.shape.push_back(size);
    load.strides.push_back(stride);
  }
  return load;
}

int64_t workspace_end(const Operand& x) {
  return x.slot == kWorkspaceSlot ? x.offset + byte_count(x.dtype, x.shape) : 0;
}

}  // namespace

void add_loop(Launches& launches, const Loop& loop) {
  if (loop.reductions.empty()) return add_elementwise(launches, loop);
  for (Loop rest = loop; !rest.reductions.empty();) {
    rest = add_reduction_pass(launches, std::move(rest));
  }
}

void add_copy(Launches& launches, const Operand& to, const Operand& from) {
  if (element_count(from.shape) == 0) return;
  Loop loop;
  const Operand& load = loop.loads.emplace_back(as_real_load(from));
  loop.shape = load.shape;
  loop.code.push_back({Opcode::kLoad, load.dtype});
  if (to.dtype != from.dtype) loop.code.push_back({Opcode::kCast, to.dtype});
  loop.stores.push_back({static_cast<int32_t>(loop.code.size()) - 1, to.slot, to.offset});
  add_loop(launches, loop);
}

void build_loop(const Group& group, Launches& launches) { add_loop(launches, group.loop); }

std::unique_ptr<CudaKernel> build_epilogue(const Loop& loop, const Operand& anchor,
                                           Builder& builder) {
  Loop plain = loop;
  for (Instruction& instruction : plain.code) {
    if (instruction.opcode != Opcode::kAnchor) continue;
    instruction = {Opcode::kLoad, instruction.dtype, {static_cast<int32_t>(plain.loads.size())}};
    plain.loads.push_back({anchor.slot, anchor.offset, instruction.dtype, loop.shape,
                           contiguous_strides(loop.shape)});
  }
  Launches launches(builder, workspace_end(anchor));
  add_loop(launches, plain);
  return launches.finish();
}

}  // namespace tenon::cuda

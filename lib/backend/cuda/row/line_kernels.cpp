// Kernels that give each line of a contiguous tensor to a team of threads.
#include <algorithm>

#include "backend/cuda/kernels.h"
#include "backend/cuda/loop/teams.h"
#include "kernels/cuda/normalize.h"

namespace tenon::cuda {
namespace {

// Consecutive elements that a thread scans by itself between two exchanges with its team.
constexpr int kScanRun = 4;
// A row has one block, each of whose threads then adds up at most 256 terms.
constexpr int64_t kLongestRow = 256 * kMostBlockThreads;
// So that the team's loads fill whole sectors.
constexpr int64_t kSmallestRowTeam = 8;

// As on the CPU, f32 is added up in f64. Integers are unsigned where they must wrap.
DeviceCode scan_code(DType dtype, Combiner combiner, bool has_factors) {
  std::string_view kind = has_factors                  ? "Recurrence"
                          : combiner == Combiner::kSum ? "RunningSum"
                          : combiner == Combiner::kMax ? "RunningMaximum"
                                                       : "RunningProduct";
  std::string integer = combiner == Combiner::kMax ? "i64" : "u64";
  std::string element = is_integer(dtype) ? integer : concat(real_type(dtype));
  std::string total = is_integer(dtype) ? integer : "f64";
  if (is_complex(dtype)) {
    element = concat("Complex<", element, ">");
    total = concat("Complex<", total, ">");
  }
  return instance("scan.cuh", "Scan", element, total, kind, kScanRun);
}

// How the rows of a group's first input are shared out.
struct RowLayout {
  RowLayout(const Group& group, int64_t axis) : dtype(group.inputs[0].dtype) {
    Extent extent = extent_along(group.inputs[0].shape, axis);
    int64_t vector = kVectorBytes / size_of(dtype);
    width = extent.length % vector == 0 ? vector : 1;
    int64_t vectors = extent.length / width;
    int64_t team =
        std::max(covering(divide_up(vectors, Rows::held_vectors(width)), kMostBlockThreads),
                 covering(vectors, kSmallestRowTeam));
    int64_t threads = std::max(team, threads_for(extent.outer * team).threads);
    rows = {extent.outer, static_cast<int>(extent.length), exponent_of(team)};
    blocks = {divide_up(extent.outer * team, threads), threads};
  }

  template <class... Arguments>
  DeviceCode code(std::string_view kernel, const std::vector<Pointer>& read,
                  const Arguments&... arguments) const {
    bool is_aligned = width == 1 || std::ranges::all_of(read, [](const Pointer& pointer) {
                        return pointer.offset % kVectorBytes == 0;
                      });
    return instance("normalize.cuh", kernel, dtype, width, is_aligned, arguments...);
  }

  DType dtype;
  int64_t width;
  Rows rows;
  Blocks blocks;
};

}  // namespace

void build_arg_reduce(const Group& group, Launches& launches) {
  auto [combiner, axis] = unpack<attr::ArgReduce>(group.attributes);
  DType dtype = group.inputs[0].dtype;
  DeviceCode code =
      instance("arg_reduce.cuh", "ArgReduce", dtype,
               size_of(dtype) == 4 ? DType::kI32 : DType::kI64, combiner == Combiner::kMax);
  Extent extent = extent_along(group.inputs[0].shape, axis);
  Pointer x = group.inputs[0];
  Pointer origins;
  TeamLayout layout = lay_out_teams(extent);
  for (; layout.pieces() > 1; layout = lay_out_teams(extent)) {
    extent.length = layout.pieces();
    int64_t count = extent.outer * extent.length * extent.inner;
    Pointer indices = launches.reserve(count * size_of(DType::kI64));
    Pointer values = launches.reserve(count * size_of(dtype));
    launches.add(code, layout.blocks, Parameter({indices, values, x, origins}, layout.teams));
    x = values;
    origins = indices;
  }
  launches.add(code, layout.blocks, Parameter({group.results[0], {}, x, origins}, layout.teams));
}

void build_scan(const Group& group, Launches& launches) {
  auto [combiner, axis] = unpack<attr::Scan>(group.attributes);
  const Operand& result = group.results[0];
  bool has_factors = group.inputs.size() == 2;
  DeviceCode code = scan_code(result.dtype, combiner, has_factors);
  // A state is a total, a product with its exponent, or both.
  int64_t total_bytes = is_complex(result.dtype) ? 16 : 8;
  int64_t product_bytes = total_bytes + size_of(DType::kI64);
  int64_t state_bytes = has_factors                   ? total_bytes + product_bytes
                        : combiner == Combiner::kProd ? product_bytes
                                                      : total_bytes;

  // Each level after the first scans the totals of the pieces of the one before.
  struct Level {
    TeamLayout layout;
    Pointer states;
    Pointer totals;
  };
  auto add = [&](const Level& level, int64_t finds_totals) {
    launches.add(
        code, level.layout.blocks,
        Parameter({result, group.inputs[0], group.inputs.back(), level.states, level.totals},
                  level.layout.teams, finds_totals));
  };
  Extent extent = extent_along(result.shape, axis);
  std::vector<Level> levels = {{lay_out_teams(extent, kScanRun), {}, {}}};
  while ((extent.length = levels.back().layout.pieces()) > 1) {
    Pointer totals = launches.reserve(extent.outer * extent.length * extent.inner * state_bytes);
    levels.back().totals = totals;
    add(levels.back(), 1);
    levels.push_back({lay_out_teams(extent, kScanRun), totals, {}});
  }
  for (; !levels.empty(); levels.pop_back()) add(levels.back(), 0);
}

// The decomposition does better on columns, and on very long rows.
bool suits_softmax(const Node& softmax, const Properties& /*properties*/) {
  Extent extent = extent_along(softmax.type.shape, softmax.get<attr::Along>().axis);
  return extent.inner == 1 && extent.length <= kLongestRow;
}

bool suits_norm(const Node& norm, const Properties& /*properties*/) {
  return norm.type.shape.back() <= kLongestRow;
}

void build_softmax(const Group& group, Launches& launches, bool is_log) {
  const Operand& x = group.inputs[0];
  RowLayout layout(group, unpack<attr::Along>(group.attributes).axis);
  launches.add(layout.code("Softmax", {x}, is_log), layout.blocks,
               Parameter({group.results[0], x}, layout.rows));
}

// It subtracts each row's mean if the means are among the results.
void build_norm(const Group& group, Launches& launches) {
  auto [has_weight, has_bias] = unpack<attr::Affine>(group.attributes);
  const Operand& x = group.inputs[0];
  Pointer weight = has_weight ? group.inputs[2] : Pointer();
  Pointer bias = has_bias ? group.inputs.back() : Pointer();
  Pointer means = group.results.size() > 2 ? group.results[2] : Pointer();
  RowLayout layout(group, std::ssize(x.shape) - 1);
  launches.add(
      layout.code("Norm", {x, weight, bias}), layout.blocks,
      Parameter({group.results[0], group.results[1], means, x, group.inputs[1], weight, bias},
                layout.rows));
}

}  // namespace tenon::cuda

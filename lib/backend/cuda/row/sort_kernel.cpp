// Stable sorts, and their first few.
#include "backend/cuda/kernels.h"

#include <algorithm>
#include <cmath>

#include "backend/cuda/kernels.h"
#include "base/scalar.h"
#include "kernels/cuda/sort.h"

namespace tenon::cuda {
namespace {

SortedRuns runs_of(const Sort& sort, int64_t span) {
  return {span, std::min(span, sort.kept), divisor_of(divide_up(sort.extent.length, span))};
}

SortLines lines_of(const Sort& sort, const SortedRuns& first) {
  auto [outer, length, inner] = sort.extent;
  SortLines lines{
      outer * inner, length, sort.kept, divisor_of(inner), first.per_line.size * first.held, 0, 0};
  if (is_float(sort.dtype)) Scalar(double{INFINITY}).store(sort.dtype, &lines.infinity);
  if (is_integer(sort.dtype) && info(sort.dtype).is_signed) {
    lines.flipped = uint64_t{1} << (8 * size_of(sort.dtype) - 1);
  }
  if (sort.descending) lines.flipped = ~lines.flipped;
  return lines;
}

}  // namespace

void add_sort(Launches& launches, const Sort& sort) {
  SortedRuns runs = runs_of(sort, covering(sort.extent.length, SortedRuns::kLongestFirst));
  SortLines lines = lines_of(sort, runs);
  bool is_narrow = size_of(sort.dtype) <= 4 && lines.length < UINT32_MAX;
  auto code = [&](std::string_view kernel) {
    return instance("sort.cuh", kernel, word_type(size_of(sort.dtype)),
                    is_narrow ? "NarrowEntry" : "WideEntry");
  };
  // Merges go back and forth between two lists, and the last needs none of its own.
  auto list_if = [&](bool is_needed) {
    return is_needed ? launches.reserve(lines.count * lines.pitch * (is_narrow ? 8 : 16))
                     : Pointer();
  };
  Pointer entries = list_if(runs.per_line.size > 1);
  Pointer spare = list_if(runs.per_line.size > 2);

  int64_t pairs = divide_up(lines.count * runs.per_line.size * runs.span, 2);
  int64_t threads =
      std::max<int64_t>({covering(pairs, kBlockThreads), runs.span / 2, kWarpThreads});
  launches.add(code("SortRuns"), {divide_up(pairs, threads), threads},
               Parameter({sort.x, sort.values, sort.indices, entries, {}}, lines, runs));
  while (runs.per_line.size > 1) {
    SortedRuns earlier = std::exchange(runs, runs_of(sort, 2 * runs.span));
    std::swap(entries, spare);
    int64_t shares = divide_up(runs.held, SortedRuns::kMergedAtOnce);
    launches.add(code("MergeRuns"), threads_for(lines.count * runs.per_line.size * shares),
                 Parameter({sort.x, sort.values, sort.indices, entries, spare}, lines, runs,
                           earlier, divisor_of(shares)));
  }
}

void build_sort(const Group& group, Launches& launches) {
  auto [axis, descending] = unpack<attr::Sort>(group.attributes);
  const Operand& x = group.inputs[0];
  add_sort(launches, {x, group.results[0], group.results[1], x.dtype, extent_along(x.shape, axis),
                      group.results[0].shape[axis], descending});
}

}  // namespace tenon::cuda

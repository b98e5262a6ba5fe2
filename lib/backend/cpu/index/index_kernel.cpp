// Kernels that move elements: copies, gathers and scatters. They check every index before they
// write anything.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <vector>

#include "backend/cpu/kernels.h"
#include "backend/cpu/weight/held_weights.h"
#include "kernels/cpu/move.h"
#include "plan/refusals.h"

namespace tenon::cpu {
namespace {

void gather_along(const Launch& launch, const Nest& nest, int64_t element_bytes, const Move& move) {
  Mover mover = gatherer(element_bytes);
  launch.for_each_range(nest.count(), element_bytes,
                        [&](int64_t begin, int64_t end) { mover(nest, begin, end, move); });
}

// From a matrix that lies in panels.
void gather_rows(const Launch& launch, const Panels& panels, int64_t count, const Move& move) {
  int64_t row_bytes = panels.plain_columns() * panels.element_bytes;
  launch.for_each_range(count, row_bytes, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      panels.unpack_row(move.starts[i] / panels.plain_columns(), move.from,
                        move.to + i * row_bytes);
    }
  });
}

// The operand may be only the first `bytes` of the matrices.
void copy_from_panels(const Launch& launch, const Panels& panels, const std::byte* from,
                      std::byte* to, int64_t bytes) {
  if (bytes == panels.bytes()) return unpack_panels(launch, panels, from, to);
  const int64_t size = panels.element_bytes;
  launch.for_each_range(bytes / size, size, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      std::memcpy(to + i * size, from + panels.place_of(i) * size, size);
    }
  });
}

// Does what `mover` would do along `nest`, where the whole lies in panels. `whole` and `parts` say
// which of a gather's or a scatter's offsets is which, and the whole's start at `first`.
void move_in_panels(Mover mover, const Nest& nest, const Panels& panels, Move move,
                    int64_t Offsets::*whole, int64_t Offsets::*parts, Offsets first = {}) {
  std::array<int64_t, 256> places;
  const Offsets step = nest.strides();
  Offsets along{.start = 1};
  along.*parts = step.*parts;
  Nest run;
  run.add({std::ssize(places), along});
  nest.walk(0, nest.count(), [&](Offsets at, int64_t count) {
    for (at = at + first; count > 0; count -= std::ssize(places)) {
      Offsets bytes;
      bytes.*parts = at.*parts * panels.element_bytes;
      int64_t length = std::min(count, std::ssize(places));
      for (int64_t i = 0; i < length; ++i, at = at + step) {
        places[i] = panels.place_of(at.*whole + move.starts[at.start]);
      }
      mover(run, 0, length, {move.to + bytes.to, move.from + bytes.from, places.data()});
    }
  });
}

// A copy between two operands of one shape and type.
class Copy {
 public:
  Copy(const Operand& to, const Operand& from)
      : to_(to), from_(from), element_bytes_(size_of(to.dtype)) {
    for (size_t axis = 0; axis < to.shape.size(); ++axis) {
      nest_.add({to.shape[axis], {to.strides[axis], from.strides[axis]}});
    }
  }

  // Does nothing if both begin at one address, as they do in a kernel that runs in place.
  void run(const Launch& launch) const {
    Move move{to_.in(launch), from_.in(launch)};
    if (move.to != move.from) gather_along(launch, nest_, element_bytes_, move);
  }
  size_t heap_bytes() const { return nest_.heap_bytes(); }

 private:
  Pointer to_;
  Pointer from_;
  int64_t element_bytes_;
  Nest nest_;
};

// Copies of one element each, as when a scalarized body stacks its state.
template <size_t kBytes>
std::unique_ptr<CpuKernel> build_element_copies(const std::vector<Transfer>& transfers) {
  std::vector<std::pair<Pointer, Pointer>> copies;
  copies.reserve(transfers.size());
  for (const Transfer& each : transfers) copies.emplace_back(each.to, each.from);
  Needs needs{.heap = heap_bytes_of(copies)};
  return kernel_from(needs, [copies = std::move(copies)](const Launch& launch) {
    for (const auto& [to, from] : copies) std::memmove(to.in(launch), from.in(launch), kBytes);
  });
}

// Turns the index vectors into a table of where each window starts in `x`.
class Locator {
 public:
  explicit Locator(const Indexing& indexing)
      : indices_(indexing.indices), axes_(indexing.windows.index_map), label_(indexing.label) {
    const auto& [x, parts, indices, windows, label, combiner] = indexing;
    for (const WindowAxis& axis : window_axes(indexing)) {
      if (!axis.is_within_window()) nest_.add({axis.size, {axis.whole_stride, axis.index_stride}});
    }
    for (int64_t axis : axes_) {
      int64_t offset = std::ssize(components_) * indices.strides.back();
      components_.push_back(
          {offset, x.shape[axis] - windows.slice_sizes[axis] + 1, x.strides[axis]});
      sizes_.push_back(x.shape[axis]);
    }
  }

  int64_t count() const { return nest_.count(); }
  int64_t table_bytes() const { return count() * int64_t{sizeof(int64_t)}; }
  size_t heap_bytes() const { return nest_.heap_bytes() + components_.heap_bytes(); }

  // Fills the launch's workspace, or throws for the first index that is out of range.
  const int64_t* run(const Launch& launch) const {
    auto* starts = reinterpret_cast<int64_t*>(launch.workspace);
    auto fill = [&](int64_t begin, int64_t end) {
      return locate(nest_, begin, end, components_, indices_.in<int64_t>(launch), starts);
    };
    std::atomic<bool> failed = false;
    launch.for_each_range(count(), 2 * sizeof(int64_t), [&](int64_t begin, int64_t end) {
      if (fill(begin, end)) failed = true;
    });
    // Which range failed first is a matter of timing, so a pass in order finds the one to report.
    if (std::optional<BadIndex> bad = failed ? fill(0, count()) : std::nullopt) report(*bad);
    return starts;
  }

 private:
  [[noreturn]] void report(const BadIndex& bad) const {
    int64_t size = sizes_[bad.component];
    int64_t window = size - components_[bad.component].count + 1;
    refuse_index({bad.index, window, axes_[bad.component], size, label_});
  }

  Pointer indices_;
  Nest nest_;
  SmallVector<Component, 2> components_;
  Axes axes_;
  Shape sizes_;
  IndexLabel label_;
};

// Each axis of the parts, as a level that reads the whole through the table of starts.
std::vector<Nest::Level> gathering_levels(const Indexing& indexing,
                                          const std::vector<WindowAxis>& axes) {
  IntSpan shape = indexing.indices.shape;
  Strides start_strides = contiguous_strides(shape.first(shape.size() - 1));
  std::vector<Nest::Level> levels;
  levels.reserve(axes.size());
  for (const WindowAxis& axis : axes) {
    levels.push_back(
        {axis.size, axis.is_within_window()
                        ? Offsets{axis.part_stride, axis.whole_stride, 0}
                        : Offsets{axis.part_stride, 0, start_strides[axis.index_axis]}});
  }
  return levels;
}

// A scatter's loops, cut along one axis into pieces that never write the same element.
class ScatterPieces {
 public:
  explicit ScatterPieces(const Indexing& scatter) {
    std::vector<WindowAxis> axes = window_axes(scatter);
    std::vector<Nest::Level> gathering = gathering_levels(scatter, axes);
    std::vector<Nest::Level> levels;
    std::vector<Nest::Level> overlapping;
    size_t cut = axes.size();
    int64_t per_piece = 0;
    for (size_t index = 0; index < axes.size(); ++index) {
      const WindowAxis& axis = axes[index];
      Nest::Level level = gathering[index];
      std::swap(level.stride.to, level.stride.from);
      // Overlapping windows apply in order only if each is finished before the next begins.
      (axis.is_within_window() && axis.may_collide ? overlapping : levels).push_back(level);
      if (axis.may_collide || axis.size == 0 || count_ >= kEnoughPieces) continue;
      int64_t length = piece_length(level, byte_count(scatter.parts.dtype, scatter.parts.shape));
      if (divide_up(axis.size, length) <= count_) continue;
      count_ = divide_up(axis.size, length);
      cut = levels.size() - 1;
      per_piece = length;
      step_ = level.stride * length;
    }
    levels.insert(levels.end(), overlapping.begin(), overlapping.end());
    for (size_t index = 0; index < levels.size(); ++index) {
      auto [size, strides] = levels[index];
      whole_.add({index == cut ? per_piece : size, strides});
      last_.add({index == cut ? size - (count_ - 1) * per_piece : size, strides});
    }
  }

  int64_t count() const { return count_; }
  const Nest& nest(int64_t piece) const { return piece == count_ - 1 ? last_ : whole_; }
  Offsets offsets(int64_t piece) const { return step_ * piece; }
  size_t heap_bytes() const { return whole_.heap_bytes() + last_.heap_bytes(); }

 private:
  // Outer axes leave longer runs, so the search for an axis to cut stops at this many pieces.
  static constexpr int64_t kEnoughPieces = 8;
  // Pieces that lie side by side in a row keep runs this long, and so share few cache lines.
  static constexpr int64_t kShortestRun = 256;

  static int64_t piece_length(const Nest::Level& level, int64_t total_bytes) {
    int64_t least = level.stride.to > 0 ? kShortestRun / level.stride.to : 1;
    return std::max(least, divide_up(kPieceWork, std::max<int64_t>(total_bytes / level.size, 1)));
  }

  int64_t count_ = 1;
  Offsets step_;
  Nest whole_;
  Nest last_;
};

}  // namespace

std::unique_ptr<CpuKernel> build_transfers(const Group& group, Simd /*simd*/,
                                           TransfersOf* transfers_of) {
  std::vector<Transfer> transfers = transfers_of(group);
  auto is_single = [](const Transfer& each) { return element_count(each.to.shape) == 1; };
  if (std::ranges::all_of(transfers, is_single)) {
    int64_t bytes = size_of(group.results[0].dtype);
    if (bytes == 4) return build_element_copies<4>(transfers);
    if (bytes == 8) return build_element_copies<8>(transfers);
  }
  std::vector<Copy> copies;
  copies.reserve(transfers.size());
  for (const Transfer& each : transfers) copies.emplace_back(each.to, each.from);
  Needs needs{.heap = heap_bytes_of(copies)};
  return kernel_from(needs, [copies = std::move(copies)](const Launch& launch) {
    for (const Copy& copy : copies) copy.run(launch);
  });
}

std::unique_ptr<CpuKernel> build_gather(const Group& group, Simd /*simd*/,
                                        IndexingOf* indexing_of) {
  Indexing gather = indexing_of(group);
  Pointer result = gather.parts;
  Pointer x = gather.whole;
  int64_t element_bytes = size_of(gather.whole.dtype);
  Locator locator(gather);
  Nest nest;
  for (const Nest::Level& level : gathering_levels(gather, window_axes(gather))) nest.add(level);
  Needs needs{.workspace = locator.table_bytes(), .heap = heap_bytes_of(locator, nest)};
  bool takes_rows = row_gathering(group).has_value();
  bool reads_panels = takes_rows || indexes_any_order(group);
  return kernel_from(needs, [=](const Launch& launch) {
    const Move move{result.in(launch), x.in(launch), locator.run(launch)};
    const Panels* panels = reads_panels ? panels_of(launch, x) : nullptr;
    if (panels == nullptr) return gather_along(launch, nest, element_bytes, move);
    if (takes_rows) return gather_rows(launch, *panels, locator.count(), move);
    move_in_panels(gatherer(element_bytes), nest, *panels, move, &Offsets::from, &Offsets::to);
  });
}

// It runs in place if the result has input 0's address, and then keeps that input's order.
std::unique_ptr<CpuKernel> build_scatter(const Group& group, Simd /*simd*/,
                                         IndexingOf* indexing_of) {
  Indexing scatter = indexing_of(group);
  Pointer result = scatter.whole;
  Pointer updates = scatter.parts;
  Pointer x = group.inputs[0];
  int64_t element_bytes = size_of(scatter.whole.dtype);
  Mover mover = scatterer(scatter.combiner, scatter.whole.dtype);
  Locator locator(scatter);
  Copy copy(scatter.whole, group.inputs[0]);
  ScatterPieces pieces(scatter);
  Needs needs{.workspace = locator.table_bytes(), .heap = heap_bytes_of(locator, copy, pieces)};
  bool reads_panels = indexes_any_order(group);
  int64_t bytes = byte_count(scatter.whole.dtype, scatter.whole.shape);
  return kernel_from(needs, [=](const Launch& launch) {
    const int64_t* starts = locator.run(launch);
    const Panels* panels = reads_panels ? panels_of(launch, x) : nullptr;
    bool is_in_panels = panels != nullptr && result.in(launch) == x.in(launch);
    if (panels == nullptr) {
      copy.run(launch);
    } else if (!is_in_panels) {
      copy_from_panels(launch, *panels, x.in(launch), result.in(launch), bytes);
    }
    launch.parallel(pieces.count(), [&](int64_t piece, int /*thread*/) {
      Offsets at = pieces.offsets(piece);
      const Nest& nest = pieces.nest(piece);
      if (is_in_panels) {
        return move_in_panels(mover, nest, *panels, {result.in(launch), updates.in(launch), starts},
                              &Offsets::to, &Offsets::from, at);
      }
      mover(nest, 0, nest.count(),
            {result.in(launch) + at.to * element_bytes,
             updates.in(launch) + at.from * element_bytes, starts + at.start});
    });
  });
}

}  // namespace tenon::cpu

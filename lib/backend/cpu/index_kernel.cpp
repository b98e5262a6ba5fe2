#include "backend/cpu/index_kernel.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <vector>

#include "backend/cpu/copy_kernel.h"
#include "backend/cpu/ranges.h"
#include "base/heap.h"
#include "kernels/cpu/move.h"
#include "plan/refusals.h"

namespace tenon::cpu {
namespace {

bool contains(const Axes& axes, int64_t axis) {
  return std::ranges::find(axes, axis) != axes.end();
}

// A dynamic slice is a gather of one window, whose index vector has an entry for every axis.
attr::Gather one_window(const Shape& sizes) {
  Axes axes(sizes.size());
  std::iota(axes.begin(), axes.end(), 0);
  return {axes, {}, {}, {}, axes, sizes};
}

// Turns the index vectors into a table of where each window starts in `x`.
class Locator {
 public:
  Locator(const Operand& x, const Operand& indices, const attr::Gather& windows)
      : indices_(indices), axes_(windows.index_map) {
    size_t rank = indices.shape.size() - 1;
    Strides batch_strides(rank, 0);
    for (size_t pair = 0; pair < windows.index_batch_axes.size(); ++pair) {
      batch_strides[windows.index_batch_axes[pair]] = x.strides[windows.operand_batch_axes[pair]];
    }
    for (size_t axis = 0; axis < rank; ++axis) {
      nest_.add({indices.shape[axis], {batch_strides[axis], indices.strides[axis]}});
    }
    for (int64_t axis : axes_) {
      int64_t offset = std::ssize(components_) * indices.strides[rank];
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
    for_each_range(launch, count(), 2 * sizeof(int64_t), [&](int64_t begin, int64_t end) {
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
    refuse_index({bad.index, window, axes_[bad.component], size});
  }

  Place indices_;
  Nest nest_;
  SmallVector<Component, 2> components_;
  Axes axes_;
  Shape sizes_;
};

// An axis of a gather's result, or of a scatter's updates.
struct WindowAxis {
  int64_t size;
  int64_t x_stride;
  int64_t start_stride;
  bool within_window;
  bool may_collide;  // Whether elements that differ along it can be the same element of x.
};

std::vector<WindowAxis> window_axes(const Operand& x, const Operand& indices,
                                    const attr::Gather& windows) {
  IntSpan positions = IntSpan(indices.shape).first(indices.shape.size() - 1);
  Strides start_strides = contiguous_strides(positions);
  std::vector<WindowAxis> axes;
  for (int64_t axis = 0; axis < std::ssize(positions); ++axis) {
    bool is_batch = contains(windows.index_batch_axes, axis);
    axes.push_back({positions[axis], 0, start_strides[axis], false, !is_batch});
  }
  bool has_rivals = std::ranges::any_of(
      axes, [](const WindowAxis& axis) { return axis.may_collide && axis.size > 1; });
  const int64_t* place = windows.offset_axes.begin();
  for (int64_t axis = 0; axis < std::ssize(x.shape); ++axis) {
    if (contains(windows.collapsed_axes, axis) || contains(windows.operand_batch_axes, axis))
      continue;
    bool overlaps = has_rivals && contains(windows.index_map, axis);
    axes.insert(axes.begin() + *place++,
                {windows.slice_sizes[axis], x.strides[axis], 0, true, overlaps});
  }
  return axes;
}

class GatherKernel final : public CpuKernel {
 public:
  GatherKernel(const Operand& result, const Operand& x, const Operand& indices,
               const attr::Gather& windows)
      : result_(result), x_(x), element_bytes_(size_of(x.dtype)), locator_(x, indices, windows) {
    const int64_t* stride = result.strides.begin();
    for (const WindowAxis& axis : window_axes(x, indices, windows)) {
      nest_.add({axis.size, {*stride++, axis.x_stride, axis.start_stride}});
    }
    workspace_bytes = locator_.table_bytes();
  }

  void launch(const Launch& launch) const override {
    Move move{result_.in(launch), x_.in(launch), locator_.run(launch)};
    Mover mover = gatherer(element_bytes_);
    for_each_range(launch, nest_.count(), element_bytes_,
                   [&](int64_t begin, int64_t end) { mover(nest_, begin, end, move); });
  }

  size_t retained_bytes() const override {
    return heap_block(sizeof(*this)) + locator_.heap_bytes() + nest_.heap_bytes();
  }

 private:
  Place result_;
  Place x_;
  int64_t element_bytes_;
  Locator locator_;
  Nest nest_;
};

// A scatter's loops, cut along one axis into pieces that never write the same element.
class ScatterPieces {
 public:
  ScatterPieces(const std::vector<WindowAxis>& axes, const Operand& updates) {
    std::vector<Nest::Level> levels;
    std::vector<Nest::Level> overlapping;
    size_t cut = axes.size();
    int64_t per_piece = 0;
    for (size_t index = 0; index < axes.size(); ++index) {
      const WindowAxis& axis = axes[index];
      Nest::Level level{axis.size, {axis.x_stride, updates.strides[index], axis.start_stride}};
      // Overlapping windows apply in order only if each is finished before the next begins.
      (axis.within_window && axis.may_collide ? overlapping : levels).push_back(level);
      if (axis.may_collide || axis.size == 0 || count_ >= kEnoughPieces) continue;
      int64_t length = piece_length(axis, byte_count(updates.dtype, updates.shape));
      if (divide_up(axis.size, length) <= count_) continue;
      count_ = divide_up(axis.size, length);
      cut = levels.size() - 1;
      per_piece = length;
      step_ = level.strides * length;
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

  static int64_t piece_length(const WindowAxis& axis, int64_t total_bytes) {
    int64_t least = axis.x_stride > 0 ? kShortestRun / axis.x_stride : 1;
    return std::max(least, divide_up(kPieceWork, std::max<int64_t>(total_bytes / axis.size, 1)));
  }

  int64_t count_ = 1;
  Offsets step_;
  Nest whole_;
  Nest last_;
};

class ScatterKernel final : public CpuKernel {
 public:
  ScatterKernel(const Operand& result, const Operand& x, const Operand& indices,
                const Operand& updates, const attr::Scatter& scatter)
      : result_(result),
        updates_(updates),
        element_bytes_(size_of(x.dtype)),
        mover_(scatterer(scatter.combiner, x.dtype)),
        locator_(result, indices, scatter.windows),
        copy_(result, x),
        pieces_(window_axes(result, indices, scatter.windows), updates) {
    workspace_bytes = locator_.table_bytes();
  }

  void launch(const Launch& launch) const override {
    const int64_t* starts = locator_.run(launch);
    copy_.run(launch);
    launch.parallel(pieces_.count(), [&](int64_t piece, int /*thread*/) {
      Offsets at = pieces_.offsets(piece);
      const Nest& nest = pieces_.nest(piece);
      mover_(nest, 0, nest.count(),
             {result_.in(launch) + at.to * element_bytes_,
              updates_.in(launch) + at.from * element_bytes_, starts + at.start});
    });
  }

  size_t retained_bytes() const override {
    return heap_block(sizeof(*this)) + locator_.heap_bytes() + copy_.heap_bytes() +
           pieces_.heap_bytes();
  }

 private:
  Place result_;
  Place updates_;
  int64_t element_bytes_;
  Mover mover_;
  Locator locator_;
  Copy copy_;
  ScatterPieces pieces_;
};

}  // namespace

std::unique_ptr<CpuKernel> build_gather(const Group& group, Simd /*simd*/) {
  const Operand& result = group.results[0];
  attr::Gather windows = group.primitive == Primitive::kGather
                             ? unpack<attr::Gather>(group.attributes)
                             : one_window(result.shape);
  return std::make_unique<GatherKernel>(result, group.inputs[0], group.inputs[1], windows);
}

std::unique_ptr<CpuKernel> build_scatter(const Group& group, Simd /*simd*/) {
  const std::vector<Operand>& inputs = group.inputs;
  if (group.primitive == Primitive::kScatter) {
    return std::make_unique<ScatterKernel>(group.results[0], inputs[0], inputs[1], inputs[2],
                                           unpack<attr::Scatter>(group.attributes));
  }
  attr::Scatter replace{Combiner::kReplace, one_window(inputs[1].shape)};
  return std::make_unique<ScatterKernel>(group.results[0], inputs[0], inputs[2], inputs[1],
                                         replace);
}

}  // namespace tenon::cpu

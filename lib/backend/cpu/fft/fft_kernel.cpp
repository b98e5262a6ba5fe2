// The two kernels of a Fourier transform, and the choice between them. Short lines, and those that
// lie side by side, take a lane each. Others are taken one at a time.
#include <cmath>
#include <cstring>

#include "backend/cpu/fft/line_fft.h"
#include "backend/cpu/kernels.h"
#include "base/float_mode.h"
#include "kernels/cpu/nest.h"

namespace tenon::cpu {
namespace {

// A kFft as complex transforms. Its offsets and strides count reals.
struct FftProblem {
  FftProblem(const Group& group, Simd simd);

  bool is_odd_real() const { return is_real && !untangling; }
  // The first line of each side. They have no data.
  Lines first_line(const Operand& x, int64_t axis) const;
  Lines from_at(const Launch& launch, Lines lines, Offsets at) const {
    lines.data = input.in(launch) + at.from * machine.real_bytes;
    return lines;
  }
  Lines to_at(const Launch& launch, Lines lines, Offsets at) const {
    lines.data = result.in(launch) + at.to * machine.real_bytes;
    return lines;
  }

  FftMachine machine;
  Pointer input;
  Pointer result;
  bool is_inverse = false;
  bool is_real = false;
  std::optional<UntanglingTable> untangling;  // If the samples are real, and go in pairs.
  int64_t length = 0;                         // Of the complex transform.
  double scale = 1;
  Lines from = {};
  Lines to = {};
  CollapsedAxes<Offsets> batch;
};

int64_t stride_in_reals(const Operand& x, int64_t axis) {
  return x.strides[axis] * (is_complex(x.dtype) ? 2 : 1);
}

FftProblem::FftProblem(const Group& group, Simd simd)
    : machine(simd, real_type(group.inputs[0].dtype)),
      input(group.inputs[0]),
      result(group.results[0]) {
  auto fft = unpack<attr::Fft>(group.attributes);
  is_inverse = fft.is_inverse;
  is_real = fft.is_real;
  length = fft.length;
  if (fft.divisor == attr::Fft::Divisor::kLength) scale = 1 / static_cast<double>(length);
  if (fft.divisor == attr::Fft::Divisor::kRootOfLength) scale = 1 / std::sqrt(length);
  if (is_real && length % 2 == 0) {
    length /= 2;
    untangling.emplace(machine, length, is_inverse);
    if (!is_inverse) scale /= 2;
  }
  const Operand& x = group.inputs[0];
  const Operand& y = group.results[0];
  from = first_line(x, fft.axis);
  to = first_line(y, fft.axis);
  for (int64_t axis = 0; axis < std::ssize(x.shape); ++axis) {
    if (axis == fft.axis) continue;
    batch.add(x.shape[axis], {stride_in_reals(y, axis), stride_in_reals(x, axis)});
  }
}

Lines FftProblem::first_line(const Operand& x, int64_t axis) const {
  int64_t stride = stride_in_reals(x, axis);
  if (is_complex(x.dtype)) return {nullptr, x.shape[axis], stride};
  if (untangling) return {nullptr, length, 2 * stride, stride};
  return {nullptr, length, stride, 0, /*is_real=*/true};
}

// In the units of kPieceWork.
int64_t work_of_each(double instructions, int64_t items) {
  return static_cast<int64_t>(8 * instructions / static_cast<double>(items));
}

// Lines go in tiles, along one axis of the batch.
class FftAcrossLines final : public CpuKernel {
 public:
  FftAcrossLines(FftProblem problem, size_t axis, double work)
      : problem_(std::move(problem)),
        fft_(problem_.machine, problem_.length, problem_.is_inverse),
        across_(problem_.batch.axes[axis]) {
    int64_t lanes = problem_.machine.kernels.lanes;
    for (size_t other = 0; other < problem_.batch.axes.size(); ++other) {
      if (other != axis) tiles_.add(problem_.batch.axes[other]);
    }
    // The third offset is the number of a tile's first line.
    tiles_.add({divide_up(across_.size, lanes),
                {across_.stride.to * lanes, across_.stride.from * lanes, lanes}});
    pieces_ = Pieces::by_work(work_of_each(work, tiles_.count()), tiles_.count());
    thread_workspace_bytes = fft_.tile_bytes() + fft_.spare_bytes();
  }

  size_t heap_bytes() const { return heap_bytes_of(problem_.untangling, fft_, tiles_); }

  void launch(const Launch& launch) const override {
    launch.parallel(pieces_.count, [&](int64_t piece, int thread) {
      int64_t first = pieces_.first(piece);
      tiles_.walk(first, first + pieces_.size_of(piece), [&](Offsets at, int64_t count) {
        for (; count > 0; --count, at = at + tiles_.strides()) {
          transform(launch, at, launch.thread_workspace(thread));
        }
      });
    });
  }

 private:
  void transform(const Launch& launch, Offsets at, std::byte* tile) const {
    const FftProblem& p = problem_;
    const FftKernels& kernels = p.machine.kernels;
    Lines from = p.from_at(launch, p.from, at);
    Lines to = p.to_at(launch, p.to, at);
    from.count = to.count = std::min(kernels.lanes, across_.size - at.start);
    from.line_stride = across_.stride.from;
    to.line_stride = across_.stride.to;
    TileWork work = {tile, tile + fft_.tile_bytes(), &from, &to, p.scale};
    // The processor does better by itself on columns.
    if (to.are_rows()) work.ahead[0] = p.machine.upcoming(to, 0);
    if (from.are_rows()) {
      work.ahead[1] = p.machine.upcoming(from, tiles_.strides().from * p.machine.real_bytes);
    }
    if (p.is_real && p.is_inverse) {
      kernels.load(*std::exchange(work.from, nullptr), fft_.places(), tile);
      p.untangling ? kernels.untangle_tile(p.untangling->step(), fft_.places(), tile)
                   : kernels.mirror_tile(p.length, fft_.places(), tile);
    }
    if (!p.untangling || p.is_inverse) return fft_.run(work);
    work.to = nullptr;
    fft_.run(work);
    kernels.untangle_tile(p.untangling->step(), fft_.places(), tile);
    kernels.store(tile, p.scale, to);
  }

  FftProblem problem_;
  TileFft fft_;
  Nest::Level across_;
  Nest tiles_;
  Pieces pieces_ = {};
};

// Each line goes to a thread, or if they are few or long, all the threads share each in turn. A
// line that is not contiguous and complex passes through a buffer.
class FftAlongLines final : public CpuKernel {
 public:
  FftAlongLines(FftProblem problem, const FftSplit& split)
      : problem_(std::move(problem)),
        fft_(problem_.machine, problem_.length, split, problem_.is_inverse, problem_.scale) {
    constexpr int64_t kFewLines = 4;
    constexpr int64_t kLeastSharedBytes = 128 << 10;
    constexpr int64_t kMostUnsharedBytes = 4 << 20;
    for (const Nest::Level& level : problem_.batch.axes) lines_.add(level);
    bool is_buffered = !problem_.from.is_packed() || !problem_.to.is_packed() || problem_.is_real;
    buffer_bytes_ = is_buffered ? whole_lines(pair_bytes() * (problem_.length + 1)) : 0;
    int64_t line_bytes = whole_lines(buffer_bytes_ + fft_.workspace_bytes());
    is_shared_ = line_bytes > (lines_.count() < kFewLines ? kLeastSharedBytes : kMostUnsharedBytes);
    scratch_bytes_ = whole_lines(fft_.scratch_bytes());
    workspace_bytes = is_shared_ ? line_bytes : 0;
    thread_workspace_bytes = scratch_bytes_ + (is_shared_ ? 0 : line_bytes);
    pieces_ = Pieces::by_work(work_of_each(split.work, 1), lines_.count());
  }

  size_t heap_bytes() const { return heap_bytes_of(problem_.untangling, fft_, lines_); }

  void launch(const Launch& launch) const override {
    auto transform_all = [&](int64_t first, int64_t count, std::byte* memory, const FftTeam& team) {
      lines_.walk(first, first + count, [&](Offsets at, int64_t run) {
        for (; run > 0; --run, at = at + lines_.strides()) transform(launch, at, memory, team);
      });
    };
    if (is_shared_) return transform_all(0, lines_.count(), launch.workspace, FftTeam(launch));
    launch.parallel(pieces_.count, [&](int64_t piece, int thread) {
      std::byte* scratch = launch.thread_workspace(thread);
      transform_all(pieces_.first(piece), pieces_.size_of(piece), scratch + scratch_bytes_,
                    FftTeam(scratch));
    });
  }

 private:
  int64_t pair_bytes() const { return 2 * problem_.machine.real_bytes; }

  void untangle(const std::byte* from, std::byte* to, const FftTeam& team) const {
    team.share(problem_.length / 2 + 1, 2 * pair_bytes(),
               [&](int64_t begin, int64_t end, std::byte* /*scratch*/) {
                 problem_.machine.kernels.untangle(problem_.untangling->step(), from, to, begin,
                                                   end);
               });
  }

  void transform(const Launch& launch, Offsets at, std::byte* buffer, const FftTeam& team) const {
    const FftProblem& p = problem_;
    const FftKernels& kernels = p.machine.kernels;
    Lines from = p.from_at(launch, p.from, at);
    Lines to = p.to_at(launch, p.to, at);
    auto make_real = [&](std::byte* term) {
      std::memset(term + p.machine.real_bytes, 0, p.machine.real_bytes);
    };

    std::byte* source = from.is_packed() && !p.is_odd_real() ? from.data : buffer;
    if (source == buffer) kernels.copy(from, {buffer, from.length}, /*conjugates=*/false);
    if (p.untangling && p.is_inverse) untangle(std::exchange(source, buffer), buffer, team);
    if (p.is_odd_real() && p.is_inverse) {
      int64_t mirrored = p.length / 2;
      kernels.copy({buffer + mirrored * pair_bytes(), mirrored, -2},
                   {buffer + (mirrored + 1) * pair_bytes(), mirrored}, /*conjugates=*/true);
      make_real(buffer);
    }

    // Half a spectrum's lines are out of step with the cache's, so they are written only once.
    bool untangles_last = p.untangling && !p.is_inverse;
    std::byte* target = to.is_packed() && !p.is_odd_real() ? to.data : buffer;
    LineFft::Ends ends = {source, untangles_last ? buffer : target};
    if (Offsets next = lines_.strides() * p.machine.real_bytes; !is_shared_) {
      ends.next_from = p.machine.upcoming(from, next.from);
      ends.next_to = p.machine.upcoming(to, next.to);
    }
    fft_.run(ends, buffer + buffer_bytes_, team);
    if (untangles_last) untangle(buffer, target, team);
    if (p.is_odd_real() && !p.is_inverse) make_real(buffer);
    if (target == buffer) kernels.copy({buffer, to.length}, to, /*conjugates=*/false);
  }

  FftProblem problem_;
  LineFft fft_;
  Nest lines_;
  Pieces pieces_ = {};
  int64_t buffer_bytes_ = 0;
  int64_t scratch_bytes_ = 0;
  bool is_shared_ = false;
};

// Of all the lines, in tiles along an axis of the batch.
double work_across(const FftProblem& problem, const Nest::Level& axis) {
  constexpr int64_t kLargestTile = 1 << 20;
  if (problem.length * problem.machine.element_bytes > kLargestTile ||
      !fits_a_tile(problem.length)) {
    return HUGE_VAL;
  }
  int64_t lanes = problem.machine.kernels.lanes;
  auto moving = [&](Lines lines, int64_t line_stride) {
    lines.count = axis.size;
    lines.line_stride = line_stride;
    return moving_work(lines, lanes);
  };
  double each = passes_work(problem.length) + moving(problem.from, axis.stride.from) +
                moving(problem.to, axis.stride.to);
  int64_t tiles = problem.batch.count / axis.size * divide_up(axis.size, lanes);
  return static_cast<double>(tiles) * (kTileWork + static_cast<double>(problem.length) * each);
}

double work_along(const FftProblem& problem, const FftSplit& split) {
  constexpr double kCopyingWork = 4;
  int copies = int{!problem.from.is_packed()} + int{!problem.to.is_packed()};
  double each = split.work + kCopyingWork * static_cast<double>(copies * problem.length);
  return static_cast<double>(problem.batch.count) * each;
}

}  // namespace

std::unique_ptr<CpuKernel> build_fft(const Group& group, Simd simd) {
  StandardFloatMode mode;  // For the tables.
  FftProblem problem(group, simd);
  FftSplit split = best_split(problem.length, problem.machine.kernels.lanes);
  double least = work_along(problem, split);
  std::optional<size_t> across;
  for (size_t axis = 0; axis < problem.batch.axes.size(); ++axis) {
    if (double work = work_across(problem, problem.batch.axes[axis]); work <= least) {
      least = work;
      across = axis;
    }
  }
  if (across) return make_kernel<FftAcrossLines>(std::move(problem), *across, least);
  return make_kernel<FftAlongLines>(std::move(problem), split);
}

}  // namespace tenon::cpu

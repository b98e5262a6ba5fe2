// The methods that factor or solve one matrix, and the threads and memory that they are given.
#pragma once

#include <limits>

#include "backend/cpu/kernel.h"
#include "kernels/cpu/linalg.h"

namespace tenon::cpu::linalg {

template <class T>
inline constexpr Real<T> kEpsilon = std::numeric_limits<Real<T>>::epsilon();
// How many elements fill a cache line, and so a vector at any level.
template <class T>
inline constexpr int64_t kLine = 64 / sizeof(T);

// NaN in each part.
template <class T>
T not_a_number() {
  constexpr Real<T> kNan = std::numeric_limits<Real<T>>::quiet_NaN();
  if constexpr (kIsComplex<T>) return {kNan, kNan};
  return kNan;
}

constexpr int64_t round_down(int64_t count, int64_t size) { return count / size * size; }

// The threads that work on a matrix: all of a launch's, or one alone. Results never depend on
// which.
class Team {
 public:
  Team(const Launch& launch, Simd level) : Team(&launch, level, launch.thread_workspace(0)) {}

  template <class T>
  const RowKernels<T>& kernels() const {
    return row_kernels<T>(level_);
  }
  Simd level() const { return level_; }
  bool is_alone() const { return launch_ == nullptr; }
  // The calling thread's, which starts with the room that `multiply` packs into.
  std::byte* thread_workspace() const { return thread_workspace_; }

  // Calls task(piece, the Team of the one thread that has it) for each piece.
  template <class Task>
  void share(int64_t pieces, const Task& task) const {
    share(pieces, &task, [](const void* context, int64_t piece, const Team& alone) {
      (*static_cast<const Task*>(context))(piece, alone);
    });
  }
  // Calls task(first, count, a Team) for ranges that cover [0, items), and start at multiples of
  // `granule`. An item's work is in the units of kPieceWork.
  template <class Task>
  void share_range(int64_t items, int64_t item_work, int64_t granule, const Task& task) const {
    bool is_one = is_alone() || items * item_work < 2 * kPieceWork;
    Pieces pieces =
        is_one ? Pieces{items, items, 1} : Pieces::of_about(kPieceWork / item_work, items, granule);
    share(pieces.count, [&](int64_t piece, const Team& alone) {
      task(pieces.first(piece), pieces.size_of(piece), alone);
    });
  }

 private:
  using Call = void (*)(const void* context, int64_t piece, const Team& alone);

  Team(const Launch* launch, Simd level, std::byte* thread_workspace)
      : launch_(launch), level_(level), thread_workspace_(thread_workspace) {}

  // Out of line, so that no task's code is repeated.
  [[gnu::noinline]] void share(int64_t pieces, const void* context, Call call) const {
    if (is_alone()) {
      for (int64_t piece = 0; piece < pieces; ++piece) call(context, piece, *this);
      return;
    }
    launch_->parallel(pieces, [&](int64_t piece, int thread) {
      call(context, piece, Team(nullptr, level_, launch_->thread_workspace(thread)));
    });
  }

  const Launch* launch_;
  Simd level_;
  std::byte* thread_workspace_;
};

// Hands out uninitialised memory, with each row on a cache line. Without memory, it only counts.
class Scratch {
 public:
  explicit Scratch(std::byte* memory = nullptr) : memory_(memory) {}

  template <class T>
  T* vector(int64_t count) {
    int64_t offset = layout_.reserve(count * int64_t{sizeof(T)});
    return is_counting() ? nullptr : reinterpret_cast<T*>(memory_ + offset);
  }
  template <class T>
  Block<T> matrix(int64_t rows, int64_t columns) {
    int64_t stride = odd_lines(columns * int64_t{sizeof(T)}) / int64_t{sizeof(T)};
    return {vector<T>(rows * stride), rows, columns, stride};
  }

  bool is_counting() const { return memory_ == nullptr; }
  int64_t bytes() const { return layout_.bytes(); }

 private:
  std::byte* memory_;
  WorkspaceLayout layout_{0};
};

// Each takes all its scratch first, and then stops if that is only counting, when it has no team.
// graph/primitives.def lists the operands.
using Method = void(const Problem& problem, Scratch& scratch, const Team* team);

template <class T>
void cholesky(const Problem& problem, Scratch& scratch, const Team* team);
template <class T>
void lu(const Problem& problem, Scratch& scratch, const Team* team);
template <class T>
void triangular_solve(const Problem& problem, Scratch& scratch, const Team* team);
template <class T>
void qr(const Problem& problem, Scratch& scratch, const Team* team);
template <class T>
void eigh(const Problem& problem, Scratch& scratch, const Team* team);
template <class T>
void svd(const Problem& problem, Scratch& scratch, const Team* team);
template <class T>
void eig(const Problem& problem, Scratch& scratch, const Team* team);

}  // namespace tenon::cpu::linalg

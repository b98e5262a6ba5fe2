// The complex transform of one contiguous line, of any length, with all the lanes working on it.
#pragma once

#include <optional>

#include "backend/cpu/fft/fft_method.h"
#include "backend/cpu/fft/fft_tables.h"
#include "backend/cpu/kernel.h"

namespace tenon::cpu {

// Who works on a line: one thread with its scratch, or all those of a launch with their workspaces.
class FftTeam {
 public:
  explicit FftTeam(std::byte* scratch) : scratch_(scratch) {}
  explicit FftTeam(const Launch& launch) : launch_(&launch) {}

  // Calls task(begin, end, scratch) for ranges that cover [0, items).
  template <class Task>
  void share(int64_t items, int64_t item_bytes, const Task& task) const {
    if (launch_ == nullptr) return task(0, items, scratch_);
    Pieces pieces = Pieces::by_work(2 * item_bytes, items);
    launch_->parallel(pieces.count, [&](int64_t piece, int thread) {
      task(pieces.first(piece), pieces.first(piece) + pieces.size_of(piece),
           launch_->thread_workspace(thread));
    });
  }

 private:
  std::byte* scratch_ = nullptr;
  const Launch* launch_ = nullptr;
};

class LineFft {
 public:
  LineFft(const FftMachine& machine, int64_t length, const FftSplit& split, bool is_inverse,
          double scale);

  int64_t workspace_bytes() const;  // For the line.
  int64_t scratch_bytes() const;    // For each thread.
  size_t heap_bytes() const {
    return heap_bytes_of(first_, second_, by_lane_, by_tile_, chirp_, filter_);
  }

  struct Ends {
    std::byte* from;
    std::byte* to;  // It may be `from`.
    // The same of the line that this thread will have next.
    Upcoming next_from = {};
    Upcoming next_to = {};
  };
  void run(const Ends& ends, std::byte* workspace, const FftTeam& team) const;

 private:
  int64_t split_length() const { return first_.length() * second_.length(); }
  int64_t middle_bytes() const;
  void make_convolution(bool is_inverse);
  void run_split(const Ends& ends, double scale, std::byte* middle, const FftTeam& team) const;

  FftMachine machine_;
  int64_t length_;
  double scale_;
  TileFft first_;
  TileFft second_;
  int64_t first_tiles_;
  int64_t second_tiles_;
  // The factor between the two is a product of these, which are far fewer than the elements.
  FftTable by_lane_;
  FftTable by_tile_;
  // Of Bluestein's convolution, and otherwise empty.
  FftTable chirp_;
  FftTable filter_;
};

}  // namespace tenon::cpu

// CUDA graphs that stand for segments of a plan that runs again.
//
// A graph holds addresses. So the tasks that touch a slot whose address keeps changing, such as a
// fresh batch, are launched as usual, and each segment between them is a graph. Scalars lie in
// device memory, and change no graph.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "backend/cuda/runtime/session.h"

namespace tenon::cuda {

class Segment {
 public:
  Segment(size_t begin, size_t end) : begin(begin), end(end) {}

  // Captures the tasks on the stream `spare` if need be, and launches their graph. If it returns
  // false, the caller must launch them itself.
  bool replay(Session& session, std::span<const Task> tasks, CUstream spare);

  size_t begin;  // Among the tasks.
  size_t end;

 private:
  struct KnownPacking {
    uint32_t slot;
    PackingKey key;
    const std::byte* data;
  };

  void capture(Session session, std::span<const Task> tasks, CUstream spare);
  bool hold_packings(Session& session) const;

  Owned<CUgraphExec_st> graph_;
  std::vector<KnownPacking> packings_;  // That the graph reads.
  bool refused_ = false;
};

class Replay {
 public:
  // Takes note of a run's addresses, and gives the segments that it should replay, in order.
  std::span<Segment> segments_for(const Session& session, std::span<const Task> tasks);

 private:
  // Nearly every task touches the arena or the workspace, so each pair of them has its own graphs.
  struct Recording {
    struct Slot {
      const std::byte* address;
      uint32_t unsettled_runs = 0;  // How many more it must stay put for.
      uint32_t patience = 0;        // What that is set to when it moves.
    };

    bool follow(std::span<std::byte* const> addresses);
    void divide(std::span<const Task> tasks);

    Address arena;
    Address workspace;
    std::vector<Slot> slots;
    std::vector<Segment> segments;
  };

  std::vector<Recording> recordings_;  // The last used first.
};

}  // namespace tenon::cuda

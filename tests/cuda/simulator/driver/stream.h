// Streams: work waits in them until the host waits for it, and is then checked against the work of
// other streams. While a stream is being captured, its work goes into a graph instead.
#pragma once

#include <cuda.h>

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "interpreter/memory.h"

namespace simulator {

struct Context;
struct Stream;

// What a handle refers to.
struct Object {
  const char* kind = nullptr;
  Context* context = nullptr;
};

struct Work {
  std::string name;
  std::function<void()> run = {};
  bool is_launch = false;
  uint64_t claimed = 0;  // An allocation that counts as written, being made or freed.
  bool frees_claimed = false;
  Extent pinned_source = {};  // Addresses that the host must leave alone until the work has run.
};

using Sequence = std::vector<std::shared_ptr<const Work>>;

// The moment when a stream has done its first `count` tasks.
struct Mark {
  std::shared_ptr<Stream> stream;
  uint64_t count = 0;
};

// A task's access to an allocation.
struct Use {
  std::string name;
  uint64_t stream;
  uint64_t count;  // The task's place in its stream, from 1.
  uint64_t ran_at;
  Extent extent;
  bool is_write;
};

struct Stream : Object {
  static constexpr const char* kKind = "streams";

  // Either work, or a wait for a mark.
  struct Task {
    std::shared_ptr<const Work> work;
    Mark awaited;
    uint64_t queued_at = 0;
    std::vector<std::byte> pinned_bytes;
    int64_t pinned_writes = 0;
  };

  struct Capture {
    CUstreamCaptureMode mode;
    std::thread::id thread;
    Sequence works;
    bool is_invalidated = false;
  };

  uint64_t id = 0;
  bool is_blocking = true;  // Whether it and the legacy stream wait for each other.
  std::deque<Task> tasks;
  uint64_t done = 0;
  uint64_t polled = 0;  // The highest count that a query has found not ready.
  // For each other stream, how many of its tasks this one has waited for.
  std::map<uint64_t, uint64_t> awaited;
  std::optional<Capture> capture;
};

std::shared_ptr<Stream> open_stream(Context& context, bool is_blocking);
// Takes the special handles too. The stream must belong to the current context.
std::shared_ptr<Stream> find_stream(CUstream handle);

void enqueue(const std::shared_ptr<Stream>& stream, std::shared_ptr<const Work> work);
void enqueue(CUstream handle, Work work);
void enqueue_wait(Stream& stream, Mark mark);
Mark end_of(const std::shared_ptr<Stream>& stream);

// Runs the work before the mark, and what that waits for, and no more.
void run_until(const Mark& mark);
void run_all(Context& context);

// Each throws, and invalidates the capture, if one forbids the call: a capture of this stream, or
// any whose mode is not relaxed.
void forbid_capture(Stream& stream, CUresult code = CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
void forbid_strict_captures();

}  // namespace simulator

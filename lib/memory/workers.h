// A device's worker threads. They start on first need, block all signals, and sleep when idle.
#pragma once

#include <cstdint>
#include <memory>

namespace tenon {

class Workers {
 public:
  static constexpr int kMaxThreads = 1024;

  // Starts with as many threads as TENON_THREADS says, or else as the process has CPUs to use. They
  // may run on all of those, whichever thread comes to start them. Throws for a bad TENON_THREADS.
  Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  // The most threads that share one job, the caller among them.
  int threads() const;
  void set_threads(int64_t count);
  // How many can compute at once.
  int cpus() const;

  // Calls `task(piece, thread)` for each piece in [0, pieces), and returns when all are done.
  // Calls that overlap in time differ in `thread`, which is below `threads`. Workers compute in
  // the caller's floating-point mode. `task` must not throw, and what it computes must not depend
  // on `thread`. While the workers are busy for another caller, this one does its pieces alone.
  template <class Task>
  void run(int64_t pieces, int threads, const Task& task) {
    if (pieces == 1) return task(0, 0);
    share(pieces, threads, &task, [](const void* context, int64_t piece, int thread) {
      (*static_cast<const Task*>(context))(piece, thread);
    });
  }

 private:
  using Call = void (*)(const void* context, int64_t piece, int thread);
  struct State;

  void share(int64_t pieces, int threads, const void* context, Call call);

  std::unique_ptr<State> state_;
};

}  // namespace tenon

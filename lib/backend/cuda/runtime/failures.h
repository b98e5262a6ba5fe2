// What the host knows of failures on a device that runs ahead of it.
//
// A run is *watched* if it checks indices, or updates variables while an earlier one is unchecked.
// Watched runs are numbered. Once one fails, so do all after it until the host has checked: their
// variables keep the old values, and whatever else they or their dependents wrote is poisoned.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>

#include "backend/cuda/kernel.h"
#include "backend/cuda/runtime/context.h"
#include "plan/refusals.h"

namespace tenon::cuda {

class Staging;

// Held while a run's work goes on the stream. It also guards Failures, and the plans' state.
using QueueLock = std::unique_lock<std::mutex>;

// Every method needs the queue's lock. Those that are given it release it while they wait, and the
// others need the context current.
class Failures {
 public:
  Failures(const Context& context, Staging& staging);

  Failure* record() const { return reinterpret_cast<Failure*>(record_.get()); }
  bool has_unchecked_runs() const { return settled_ < issued_; }

  // The last unchecked run that any input depends on, or 0. Throws if one is poisoned.
  uint64_t dependency_of(std::span<const Ref<Buffer>> inputs) const;
  // Launches `end_run` from kernels/cuda/end_run.cu, and returns the run's number.
  uint64_t end_run(const Launch& launch, Function function);
  // After this, `note` does not allocate for these outputs.
  void make_room(std::span<const Ref<Buffer>> outputs);
  // A buffer has new contents, which depend on `run` unless that is 0. If `falls_back`, a failure
  // leaves a variable's old value there.
  void note(const Buffer& buffer, uint64_t run, bool falls_back = false);

  // Waits for every run, and throws if that reveals a failure.
  void wait_and_check();
  // Throws if a buffer's contents are poisoned.
  void confirm(QueueLock& lock, const Buffer& buffer);
  // Throws the failure that has not been reported yet, if there is one.
  void report(QueueLock& lock);

 private:
  struct Origin {
    uint64_t run = 0;
    bool falls_back = false;
    std::optional<IndexError> poisoned_by;
  };

  const Origin* origin_of(const Buffer& buffer) const;
  uint64_t last_good_run() const;
  void clear_record();
  void catch_up(QueueLock& lock);
  std::optional<IndexError> settle();
  void settle_up_to(uint64_t run);

  const Context& context_;
  Staging& staging_;
  Block record_;
  Owned<void> last_good_run_;

  uint64_t issued_ = 0;
  uint64_t settled_ = 0;  // The runs whose outcome is known.
  std::optional<IndexError> unreported_;
  // By address. An entry may outlast its buffer, but any new contents replace it.
  std::unordered_map<const std::byte*, Origin> origins_;
  size_t origins_limit_;
};

}  // namespace tenon::cuda

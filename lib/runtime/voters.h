// A device's joint families: those whose ordered ops other processes take part in. Each has a
// settle callback, which hears how calls end, so that the processes can fail together.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>

#include "graph/tensor.h"

namespace tenon {

// What computing a joint op gives once its step has failed. The other processes know already.
struct AbandonedOp : Error {
  AbandonedOp()
      : Error(Code::kCallbackFailed,
              "the value depends on a collective op whose step has failed; record it again") {}
};

class Voters {
 public:
  bool any() const { return any_.load(std::memory_order_acquire); }
  // For each joint op, before it joins the queue.
  void enrol(const Tensor& op);

  // Keeps the error of a call, which may not be one that can run callbacks, for `tell_errors`.
  // `place` is that of the next ordered op to be recorded.
  void note_error(const std::shared_ptr<Error>& error, int64_t place) noexcept;
  // Tells of the errors that came before the op in this place was recorded.
  void tell_errors(int64_t place = INT64_MAX);

  // Runs every settle callback. Throws if one fails, and those after it are told so.
  void settle(Occasion occasion, std::string_view failure = {});
  // The same in a catch block, with what was caught as the failure. That error is the one to give.
  void settle_caught(Occasion occasion) noexcept;

  // Whether a joint op has run since the last vote.
  std::atomic<bool> is_vote_owed{false};
  // How often the joint ops that waited have been abandoned.
  std::atomic<int64_t> abandonments{0};

 private:
  std::atomic<bool> any_{false};
  std::mutex mutex_;
  Tensors tokens_;
  std::map<int64_t, std::shared_ptr<Error>> errors_;  // By place.
};

}  // namespace tenon

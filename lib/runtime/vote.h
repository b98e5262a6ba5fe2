// The end of a call that other processes take part in: it succeeds on all of them, or on none.
#pragma once

#include <algorithm>
#include <optional>

#include "runtime/device.h"

namespace tenon {

// kRun and kUpdate are always put to the device's voters, and kRead if a joint op has just run.
class Vote {
 public:
  Vote(Device& device, Occasion occasion);

  // Whether `pass` may throw. The first answer stands.
  bool is_due();
  // Says that the call can succeed, and throws unless the voters agree. Only the first one counts.
  void pass();
  // In a catch block: says that the call has failed, unless they know.
  void fail() noexcept;

 private:
  Device& device_;
  const Occasion occasion_;
  const int64_t abandonments_;
  std::optional<bool> is_due_;
  bool is_cast_ = false;
};

// The occasion of a call that stores to variables what it computes from `sources`.
inline Occasion storing(TensorSpan sources) {
  bool joint = std::ranges::any_of(sources, [](auto& x) { return x.node().lineage.joint; });
  return joint ? Occasion::kUpdate : Occasion::kRead;
}

// Runs `body(work)`, and then the vote. A body that stores to variables passes `work.vote` first.
// Inside another body it leaves the vote to that one.
template <class Body>
void with_vote(const Work& work, Occasion occasion, const Body& body) {
  if (!work.device.voters.any() || work.vote != nullptr) return body(work);
  Vote vote(work.device, occasion);
  Work voting = work;
  voting.vote = &vote;
  try {
    body(voting);
    vote.pass();
  } catch (...) {
    vote.fail();
    throw;
  }
}

// In a catch block, once the ordered op `failed` has thrown. The joint ops that wait are part of
// the same step, so they leave the queue for good, and the voters hear of it under `occasion`.
void abandon_joint_ops(Device& device, const Tensor& failed, Occasion occasion);

}  // namespace tenon

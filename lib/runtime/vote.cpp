#include "runtime/vote.h"

#include "graph/custom.h"

namespace tenon {
namespace {

bool caught_abandoned_op() noexcept {
  try {
    throw;
  } catch (const AbandonedOp&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace

Vote::Vote(Device& device, Occasion occasion)
    : device_(device), occasion_(occasion), abandonments_(device.voters.abandonments) {}

bool Vote::is_due() {
  if (!is_due_.has_value()) {
    is_due_ = device_.voters.is_vote_owed.exchange(false) || occasion_ != Occasion::kRead;
  }
  return *is_due_;
}

void Vote::pass() {
  if (is_cast_) return;
  if (!is_due()) {
    is_cast_ = true;
    return;
  }
  device_.voters.tell_errors();
  device_.backend().synchronize();  // A GPU reports a bad index late.
  is_cast_ = true;
  device_.voters.settle(occasion_);
}

void Vote::fail() noexcept {
  Voters& voters = device_.voters;
  bool is_old_news =
      occasion_ == Occasion::kUpdate && !voters.is_vote_owed && caught_abandoned_op();
  if (is_cast_ || is_old_news || voters.abandonments != abandonments_) return;
  if (is_due()) voters.settle_caught(occasion_);
}

void abandon_joint_ops(Device& device, const Tensor& failed, Occasion occasion) {
  bool is_joint = failed.node().is_joint();
  std::list<Tensor> ops = device.ordered.take_joint(/*anyway=*/is_joint);
  if (!is_joint && ops.empty()) return;
  if (is_joint) failed.node().abandoned = true;
  for (const Tensor& op : ops) op.node().abandoned = true;
  device.voters.is_vote_owed = false;
  ++device.voters.abandonments;

  ops.remove_if([](const Tensor& op) { return !op.node().is_joint(); });
  if (!is_joint) ops.pop_front();  // The failure takes its place.
  for (const Tensor& op : ops) CustomFamily::report_dropped(op);
  device.voters.settle_caught(occasion);
}

}  // namespace tenon

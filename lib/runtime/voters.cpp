#include "runtime/voters.h"

#include <algorithm>

#include "graph/custom.h"

namespace tenon {

void Voters::enrol(const Tensor& op) {
  const Tensor& token = op.node().inputs[0];
  std::lock_guard guard(mutex_);
  if (std::ranges::none_of(tokens_, [&](const Tensor& known) { return known.is(token); })) {
    tokens_.push_back(token);
  }
  any_.store(true, std::memory_order_release);
}

void Voters::note_error(const std::shared_ptr<Error>& error, int64_t place) noexcept {
  std::lock_guard guard(mutex_);
  try {
    errors_.try_emplace(place, error);
  } catch (const std::bad_alloc&) {
    return;  // The call reports its error all the same.
  }
}

void Voters::tell_errors(int64_t place) {
  std::unique_lock guard(mutex_);
  auto end = errors_.upper_bound(place);
  if (end == errors_.begin()) return;
  std::shared_ptr<Error> latest = std::prev(end)->second;
  errors_.erase(errors_.begin(), end);
  guard.unlock();
  settle(Occasion::kError, latest->what());
}

void Voters::settle(Occasion occasion, std::string_view failure) {
  std::unique_lock guard(mutex_);
  Tensors tokens = tokens_;
  guard.unlock();
  std::optional<Error> veto;
  for (const Tensor& token : tokens) {
    try {
      CustomFamily::of(token).settle(occasion, failure.empty() && veto ? veto->what() : failure);
    } catch (const Error& error) {
      if (!veto) veto = error;
    }
  }
  if (veto) throw Error(*veto);
}

void Voters::settle_caught(Occasion occasion) noexcept {
  try {
    try {
      throw;
    } catch (const std::bad_alloc&) {
      settle(occasion, "out of memory");
    } catch (const std::exception& failure) {
      settle(occasion, failure.what());
    }
  } catch (...) {
    return;
  }
}

}  // namespace tenon

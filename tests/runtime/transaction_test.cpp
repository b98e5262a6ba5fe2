// The order in which calls get variables. Each test waits until another thread is in line.
#include "runtime/transaction.h"

#include <atomic>
#include <thread>

#include "runtime/updates.h"
#include "support.h"

namespace tenon::testing {
namespace {

struct TwoVariables : OnDevice {
  void await_waiters(int count) const {
    VariableLock& lock = *device.variable_lock();
    for (int found = 0; found < count; std::this_thread::yield()) {
      std::lock_guard guard(lock.mutex);
      found = 0;
      for (const auto* waiter = lock.waiters; waiter != nullptr; waiter = waiter->later()) ++found;
    }
  }

  std::vector<Ref<Variable>> both = {variable(vector({1}), false), variable(vector({2}), false)};
  std::span<const Ref<Variable>> first = std::span(both).first(1);
  std::span<const Ref<Variable>> second = std::span(both).last(1);
};

TEST_CASE_FIXTURE(TwoVariables, "an updater that comes straight back goes behind one that waits") {
  std::optional<Transaction> trainer(std::in_place, device, first);
  std::jthread other([&] { assign(device, both[0], 7.0); });
  await_waiters(1);
  trainer.emplace(device, first);
  CHECK(values_of(both[0]->read()) == Doubles{7});
  trainer.reset();
}

TEST_CASE_FIXTURE(TwoVariables, "an update of two variables is not passed by updates of one") {
  std::optional<Transaction> holder(std::in_place, device, first);
  std::vector<int> order;
  std::jthread of_both([&] {
    Transaction transaction(device, both);
    order.push_back(2);
  });
  await_waiters(1);
  std::jthread of_one([&] {
    Transaction transaction(device, second);
    order.push_back(1);
  });
  await_waiters(2);
  { Transaction from_a_callback(device, second); }  // Those two are waiting for this thread.
  holder.reset();
  of_both.join();
  of_one.join();
  CHECK(order == std::vector{2, 1});
}

TEST_CASE_FIXTURE(TwoVariables, "an update that is cancelled while it waits stores nothing") {
  Transaction holder(device, first);
  std::atomic<bool> is_cancelled = false;
  Work work(device);
  work.cancellation.watch(is_cancelled);
  std::string failure;
  std::jthread other([&] { failure = failure_of([&] { assign(work, both[0], 7.0); }); });
  await_waiters(1);
  is_cancelled = true;
  device.variable_lock()->wake_cancelled();
  other.join();
  CHECK(mentions(failure, "cancelled"));
  CHECK(values_of(both[0]->read()) == Doubles{1});
}

}  // namespace
}  // namespace tenon::testing

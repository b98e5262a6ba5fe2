#include "mpi/agreement.h"

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>
#include <sstream>
#include <utility>

#include "mpi/disagreement.h"

namespace tenon::mpi {
namespace {

// Why a rank comes to an exchange. Every rank must come to a collective, but one alone may read its
// result or store it. So the ranks with the least reason settle among themselves, and the others
// come again.
enum class Reason : uint8_t { kRead, kUpdate, kCollective };

constexpr const char* kRun = "the end of a program's run\n";

struct Ledger {
  std::mutex mutex;  // Taken before an Exchange.
  bool in_program = false;
  bool is_run_lost = false;
  // Of a call since the last collective. It may have kept this rank from an update.
  std::string error;

  // From the exchange that fails a step until `recover`.
  bool is_recovering = false;
  std::vector<std::string> dropped;

  // What other ranks dropped with that step, and this one has yet to come to.
  std::deque<std::string> lost;
  std::string cause;
  bool is_catching_up = false;  // From a kernel that finds itself among them until `announce`.
};

Ledger& ledger() {
  static auto* const only = new Ledger;  // Never destroyed, like the world.
  return *only;
}

// FNV-1a, which gives the same on every machine.
int64_t fingerprint(const std::string& text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (char each : text) hash = (hash ^ static_cast<uint8_t>(each)) * 0x100000001b3;
  return static_cast<int64_t>(hash);
}

// Some ranks may have recorded more of the failed step than others. Each learns how much.
void recover(Exchange& exchange) {
  Ledger& own = ledger();
  if (!std::exchange(own.is_recovering, false)) return;
  std::vector<std::string> dropped = std::exchange(own.dropped, {});
  std::string list;
  for (const std::string& intent : dropped) list += intent + '\0';
  std::vector<std::string> lists = exchange.gather(list);
  auto entries = [](const std::string& text) { return std::ranges::count(text, '\0'); };
  std::istringstream longest(*std::ranges::max_element(lists, {}, entries));
  size_t position = 0;
  for (std::string intent; std::getline(longest, intent, '\0'); ++position) {
    if (position >= dropped.size()) own.lost.push_back(intent);
  }
}

struct Poll {
  Reason least;
  bool is_unanimous;
  bool is_troubled;
};

// Ranks that agree, as they nearly always do, send only these four words.
Poll poll(Exchange& exchange, Reason reason, const std::string& intent, bool is_troubled) {
  int64_t print = fingerprint(intent);
  std::array<int64_t, 4> words = {print, ~print, -static_cast<int64_t>(reason), is_troubled};
  exchange.keep_largest(words);
  return {static_cast<Reason>(-words[2]), words[0] == ~words[1], words[3] != 0};
}

[[noreturn]] void fail_step(tn_code code, const std::string& cause) {
  ledger().is_recovering = true;
  ledger().cause = cause;
  throw Failure(code, cause);
}

void meet(Exchange& exchange, const std::string& intent, const std::string& failure) {
  recover(exchange);
  ledger().lost.clear();
  const std::string error = std::exchange(ledger().error, {});
  for (;;) {
    Poll result = poll(exchange, Reason::kCollective, intent, !failure.empty() || !error.empty());
    if (result.least != Reason::kCollective) {
      // After an error, going past an update that others make would leave the variables apart.
      if (result.is_troubled) exchange.gather(result.least == Reason::kUpdate ? error : "");
      continue;
    }
    std::string failures = result.is_troubled ? by_ranks(exchange.gather(failure)) : "";
    if (!failures.empty()) fail_step(TN_CALLBACK_FAILED, failures);
    if (!result.is_unanimous) fail_step(TN_SHAPE_MISMATCH, disagreement(exchange.gather(intent)));
    return;
  }
}

// A failed read also stops an update, which the rank that read will not come to.
void vote(Reason reason, const std::string& failure) {
  Exchange exchange;
  recover(exchange);
  if (reason == Reason::kUpdate) ledger().error.clear();
  for (;;) {
    Poll result = poll(exchange, reason, {}, !failure.empty());
    bool is_decided = result.least == reason;
    std::string failures;
    if (result.is_troubled) failures = by_ranks(exchange.gather(is_decided ? failure : ""));
    if (!failures.empty()) throw Failure(TN_CALLBACK_FAILED, failures);
    if (is_decided) return;
  }
}

// A rank that comes to anything else has left the failed step, and is at the start of another.
bool take_lost(const std::string& intent) {
  std::deque<std::string>& lost = ledger().lost;
  if (!lost.empty() && lost.front() != intent) lost.clear();
  if (lost.empty()) return false;
  lost.pop_front();
  return true;
}

// After a collective that the others had lost: whether they lost all that was dropped with it too.
// If not, the failure takes the place of the first collective that they have yet to come to.
bool catch_up() {
  std::vector<std::string>& dropped = ledger().dropped;
  auto ahead = std::ranges::find_if_not(dropped, take_lost);
  bool is_level = ahead == dropped.end();
  dropped.erase(dropped.begin(), is_level || *ahead == kRun ? ahead : ahead + 1);
  return is_level;
}

// Tells the other ranks of a failure, unless they know of it.
void announce(Exchange& exchange, const std::string& failure) {
  if (std::exchange(ledger().is_catching_up, false) && catch_up()) return;
  try {
    if (!ledger().is_recovering) meet(exchange, {}, failure);
  } catch (const Failure&) {
    if (!ledger().is_recovering) throw;
  }
  recover(exchange);
}

void end_run(const std::string& failure) {
  Ledger& own = ledger();
  own.in_program = false;
  if (std::exchange(own.is_run_lost, false)) return;
  Exchange exchange;
  try {
    if (failure.empty()) return meet(exchange, kRun, {});
  } catch (const Failure&) {
    own.dropped = {kRun};
    recover(exchange);
    throw;
  }
  own.dropped.emplace_back(kRun);
  announce(exchange, failure);
}

void start_run() {
  Ledger& own = ledger();
  own.is_run_lost = take_lost(kRun);
  if (own.is_run_lost) throw Failure(TN_CALLBACK_FAILED, own.cause);
  own.in_program = true;
}

}  // namespace

Exchange agree(const std::string& intent) {
  std::lock_guard guard(ledger().mutex);
  Exchange exchange;
  try {
    meet(exchange, intent, {});
  } catch (const Failure&) {
    recover(exchange);
    throw;
  }
  return exchange;
}

// A program repeats its collectives, so one of those must not pair with one that runs once.
Exchange agree_in_kernel(const std::string& action, std::span<const std::string> operands) {
  Ledger& own = ledger();
  std::lock_guard guard(own.mutex);
  std::string intent = write_intent(action + (own.in_program ? " in a program" : ""), operands);
  own.is_catching_up = take_lost(intent);
  if (own.is_catching_up) throw Failure(TN_CALLBACK_FAILED, own.cause);
  Exchange exchange;
  meet(exchange, intent, {});
  return exchange;
}

void settle(tn_occasion occasion, const std::string& failure) {
  std::lock_guard guard(ledger().mutex);
  if (!has_joined()) {
    ledger().dropped.clear();
    return;
  }
  switch (occasion) {
    case TN_OCCASION_READ:
      return vote(Reason::kRead, failure);
    case TN_OCCASION_UPDATE:
      return vote(Reason::kUpdate, failure);
    case TN_OCCASION_START:
      return start_run();
    case TN_OCCASION_RUN:
      return end_run(failure);
    case TN_OCCASION_OP: {
      Exchange exchange;
      return announce(exchange, failure);
    }
    case TN_OCCASION_ERROR:
      ledger().error = failure;
      return;
    default:
      return;
  }
}

void note_dropped(std::string intent) {
  std::lock_guard guard(ledger().mutex);
  ledger().dropped.push_back(std::move(intent));
}

// An op that could not be recorded has no intent to compare, so it is taken to be the next lost.
void forfeit(const std::string& failure) {
  Ledger& own = ledger();
  std::lock_guard guard(own.mutex);
  if (!own.lost.empty() && own.lost.front() != kRun) return own.lost.pop_front();
  Exchange exchange;
  announce(exchange, failure);
}

}  // namespace tenon::mpi

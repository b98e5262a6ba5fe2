#include "clients.h"

#include <atomic>
#include <chrono>
#include <fstream>
#include <stdexcept>
#include <thread>

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr std::chrono::milliseconds kWatchInterval{2};

struct Served {
  size_t set = 0;
  double deadline = 0;
  double seconds = 0;
  tn_code outcome = TN_OK;
};

// A client's request. The deadline is written first and read last, so it is never an earlier one's.
struct Watched {
  std::atomic<Clock::time_point> deadline;
  std::atomic<tn_scope> scope{0};
};

void cancel_late(std::vector<Watched>& requests, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::this_thread::sleep_for(kWatchInterval);
    for (const Watched& request : requests) {
      const tn_scope scope = request.scope;
      if (scope != 0 && request.deadline.load() <= Clock::now()) tn_release(tn_scope_cancel(scope));
    }
  }
}

void ask(tn_device device, tn_program program, const std::vector<tn_tensor>& inputs, Served& served,
         Watched& watched) {
  const Clock::time_point began = Clock::now();
  const tn_scope scope = tn_scope_open(device);
  watched.deadline = began + std::chrono::duration_cast<Clock::duration>(Seconds(served.deadline));
  watched.scope = scope;
  tn_tensor output = 0;
  const tn_error error = tn_run(scope, program, inputs.data(), inputs.size(), &output, 1);
  watched.scope = 0;
  served.outcome = tn_error_code(error);
  tn_release(error);
  tn_release(scope);
  served.seconds = Seconds(Clock::now() - began).count();
}

}  // namespace

void serve_clients(tn_device device, tn_program program,
                   const std::vector<std::vector<tn_tensor>>& input_sets, size_t clients,
                   const std::string& path) {
  std::vector<Served> requests;
  std::ifstream given(path);
  for (Served next; given >> next.set >> next.deadline;) requests.push_back(next);
  {
    std::vector<Watched> watched(clients);
    std::atomic<size_t> taken = 0;
    const std::jthread watcher([&](const std::stop_token& stop) { cancel_late(watched, stop); });
    std::vector<std::jthread> threads;
    threads.reserve(clients);
    for (Watched& own : watched) {
      threads.emplace_back([&] {
        for (size_t i = taken++; i < requests.size(); i = taken++) {
          ask(device, program, input_sets.at(requests[i].set), requests[i], own);
        }
      });
    }
  }
  std::ofstream file(path);
  for (const Served& served : requests) {
    if (served.outcome != TN_OK && served.outcome != TN_CANCELLED) {
      throw std::runtime_error("a request failed with code " + std::to_string(served.outcome));
    }
    file << served.seconds << ' ' << (served.outcome == TN_OK) << '\n';
  }
}

}  // namespace bench

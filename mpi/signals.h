// Keeps the host's signal handlers through a call that loads or unloads MPI's plug-ins.
#pragma once

#include <array>
#include <csignal>

namespace tenon::mpi {

// UCX and PSM install crash handlers as they load, whatever was there. Go turns a nil dereference
// into a panic in its own handler, Rust reports a stack overflow in one, and GHC takes an
// interrupt. A signal that the host left to its default stays MPI's to handle.
class HostSignals {
 public:
  HostSignals() {
    for (int signal = 1; signal < NSIG; ++signal) sigaction(signal, nullptr, &actions_[signal]);
  }
  HostSignals(const HostSignals&) = delete;
  HostSignals& operator=(const HostSignals&) = delete;
  ~HostSignals() {
    for (int signal = 1; signal < NSIG; ++signal) {
      if (is_replaced(signal)) sigaction(signal, &actions_[signal], nullptr);
    }
  }

 private:
  bool is_replaced(int signal) const {
    const struct sigaction& before = actions_[signal];
    struct sigaction now {};
    if (before.sa_handler == SIG_DFL || sigaction(signal, nullptr, &now) != 0) return false;
    return now.sa_handler != before.sa_handler || now.sa_flags != before.sa_flags;
  }

  std::array<struct sigaction, NSIG> actions_{};
};

}  // namespace tenon::mpi

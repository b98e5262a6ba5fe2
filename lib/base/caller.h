// Who is calling the library. A call must not wait for another by the same caller, which could only
// be beneath it, with a callback in between.
#pragma once

#include <thread>

namespace tenon {

// The present thread, or the one that it acts for.
std::thread::id caller_id();

// While it lives, the thread that made it acts for `caller`. Any thread may destroy it.
class Delegation {
 public:
  explicit Delegation(std::thread::id caller);
  Delegation(const Delegation&) = delete;
  Delegation& operator=(const Delegation&) = delete;
  ~Delegation();

 private:
  friend std::thread::id caller_id();

  const std::thread::id thread_ = std::this_thread::get_id();
  const std::thread::id caller_;
  Delegation* older_ = nullptr;
};

}  // namespace tenon

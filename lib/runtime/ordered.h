// The ordered custom ops that a device has recorded and not yet run.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "graph/tensor.h"

namespace tenon {

class OrderedQueue {
 public:
  // The ops that a program takes over while it is compiled. They return to the queue when this
  // ends, unless the program has been made and `keep` says so.
  class Claim {
   public:
    explicit Claim(OrderedQueue& queue) : queue_(queue) {}
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

    void take(TensorSpan ops);
    void keep() noexcept;

   private:
    OrderedQueue& queue_;
    std::list<Tensor> waiting_;
    std::list<Tensor> unbound_;
  };

  // Gives the op its place in recording order.
  void add(const Tensor& op);
  // Those that only a program can run, and that none has taken over.
  Tensors unbound();

  int64_t next_place();
  // Takes out the waiting ops that are joint or depend on one, if any is joint or `anyway` is set.
  std::list<Tensor> take_joint(bool anyway);

  bool is_idle() const { return idle_.load(std::memory_order_acquire); }
  // Runs each in turn, or waits for the thread that is doing so. One that throws leaves the queue.
  // Inside one of their callbacks it does nothing.
  void drain(const std::function<void(const Tensor&)>& run);

 private:
  std::mutex mutex_;
  std::condition_variable drained_;
  std::list<Tensor> waiting_;
  std::list<Tensor> unbound_;
  std::thread::id drainer_;
  int64_t recorded_ = 0;
  std::atomic<bool> idle_{true};
};

}  // namespace tenon

// Working state that calls borrow and give back, so that its vectors keep their memory. It does
// what a thread-local would, for a library that has none.
#pragma once

#include <array>
#include <atomic>
#include <memory>

namespace tenon {

// T has `bool reset() noexcept`, which lets go of what it refers to and says whether it is still
// small enough to keep.
template <class T>
class Stock {
 public:
  struct GiveBack {
    void operator()(T* item) const noexcept {
      if (item->reset()) {
        for (std::atomic<T*>& shelf : stock->shelves_) {
          T* vacant = nullptr;
          if (shelf.compare_exchange_strong(vacant, item, std::memory_order_release)) return;
        }
      }
      delete item;
    }

    Stock* stock;
  };
  using Loan = std::unique_ptr<T, GiveBack>;

  Stock() = default;
  Stock(const Stock&) = delete;
  Stock& operator=(const Stock&) = delete;
  ~Stock() { clear(); }

  Loan borrow() {
    for (std::atomic<T*>& shelf : shelves_) {
      if (shelf.load(std::memory_order_relaxed) == nullptr) continue;
      if (T* item = shelf.exchange(nullptr, std::memory_order_acquire)) return Loan(item, {this});
    }
    return Loan(new T, {this});
  }

  void clear() noexcept {
    for (std::atomic<T*>& shelf : shelves_)
      delete shelf.exchange(nullptr, std::memory_order_acquire);
  }

 private:
  std::array<std::atomic<T*>, 16> shelves_{};
};

}  // namespace tenon

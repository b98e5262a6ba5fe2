// Intrusive reference counting: one word per reference, and no control block to allocate.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace tenon {

// The count of an object that starts with one reference.
class RefCount {
 public:
  void add() { count_.fetch_add(1, std::memory_order_relaxed); }

  // Fails on an object whose last reference has gone.
  bool try_add() {
    uint32_t count = count_.load(std::memory_order_relaxed);
    while (count != 0) {
      if (count_.compare_exchange_weak(count, count + 1, std::memory_order_relaxed)) return true;
    }
    return false;
  }

  // Returns whether that was the last reference.
  bool remove() { return count_.fetch_sub(1, std::memory_order_acq_rel) == 1; }

  uint32_t count() const { return count_.load(std::memory_order_acquire); }
  void revive() { count_.store(1, std::memory_order_relaxed); }

 private:
  std::atomic<uint32_t> count_{1};
};

// Shares a T that has a `RefCount references` and a `static void destroy(T*) noexcept`.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(const Ref& other) : object_(other.object_) {
    if (object_) object_->references.add();
  }
  Ref(Ref&& other) noexcept : object_(other.leak()) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  [[gnu::always_inline]] ~Ref() {
    if (object_ && object_->references.remove()) T::destroy(object_);
  }

  // Takes over a reference that is already counted.
  static Ref adopt(T* object) {
    Ref ref;
    ref.object_ = object;
    return ref;
  }
  static Ref share(T* object) {
    object->references.add();
    return adopt(object);
  }
  T* leak() { return std::exchange(object_, nullptr); }

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }
  bool operator==(const Ref&) const = default;

 private:
  T* object_ = nullptr;
};

}  // namespace tenon

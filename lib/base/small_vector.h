// A vector that holds its first N elements inline, so that shapes and operand lists cost no
// allocation. Moving a T must not throw.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace tenon {

template <class T, uint32_t N>
class SmallVector {
 public:
  using value_type = T;

  SmallVector() = default;
  explicit SmallVector(size_t count, const T& value = T()) { resize(count, value); }
  SmallVector(std::initializer_list<T> values) { append({values.begin(), values.size()}); }
  SmallVector(std::span<const T> values) { append(values); }
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  SmallVector& operator=(SmallVector other) noexcept {
    reset();
    take(other);
    return *this;
  }
  // A whole folder is one file, and so passes the size at which the compiler stops inlining. The
  // small functions that every op calls are marked.
  [[gnu::always_inline]] ~SmallVector() { reset(); }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  const T* begin() const { return data_; }
  T* end() { return data_ + size_; }
  const T* end() const { return data_ + size_; }
  T& operator[](size_t index) { return data_[index]; }
  const T& operator[](size_t index) const { return data_[index]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }
  size_t heap_bytes() const { return capacity_ > N ? capacity_ * kStride : 0; }

  [[gnu::always_inline]] void reserve(size_t capacity) {
    if (capacity > capacity_) grow(capacity);
  }
  void push_back(T value) {
    reserve(size_ + 1);
    new (data_ + size_++) T(std::move(value));
  }
  void pop_back() { data_[--size_].~T(); }
  [[gnu::always_inline]] void append(std::span<const T> values) {
    reserve(size_ + values.size());
    T* place = end();
    for (const T& value : values) new (place++) T(value);
    size_ += static_cast<uint32_t>(values.size());
  }
  void insert(size_t index, T value) {
    push_back(std::move(value));
    for (size_t i = size_ - 1; i > index; --i) std::swap(data_[i], data_[i - 1]);
  }
  void erase(size_t index) {
    for (size_t i = index + 1; i < size_; ++i) std::swap(data_[i - 1], data_[i]);
    pop_back();
  }
  void resize(size_t count, const T& value = T()) {
    reserve(count);
    while (size_ > count) pop_back();
    while (size_ < count) new (data_ + size_++) T(value);
  }
  [[gnu::always_inline]] void clear() {
    while (size_ > 0) pop_back();
  }

  bool operator==(const SmallVector& other) const {
    if (size_ != other.size_) return false;
    for (size_t i = 0; i < size_; ++i) {
      if (!(data_[i] == other.data_[i])) return false;
    }
    return true;
  }

 private:
  static constexpr size_t kStride = sizeof(T[1]);

  T* inline_data() { return reinterpret_cast<T*>(inline_); }

  static void relocate(T* from, size_t count, T* to) {
    for (size_t i = 0; i < count; ++i) {
      new (to + i) T(std::move(from[i]));
      from[i].~T();
    }
  }

  [[gnu::noinline]] void grow(size_t needed) {
    if (needed > UINT32_MAX / 2) throw std::bad_alloc();
    size_t capacity = needed > 2 * size_t{capacity_} ? needed : 2 * size_t{capacity_};
    void* fresh = ::operator new(capacity* kStride);
    relocate(data_, size_, static_cast<T*>(fresh));
    if (capacity_ > N) ::operator delete(data_);
    data_ = static_cast<T*>(fresh);
    capacity_ = static_cast<uint32_t>(capacity);
  }

  [[gnu::always_inline]] void reset() {
    clear();
    if (capacity_ > N) ::operator delete(data_);
    data_ = inline_data();
    capacity_ = N;
  }

  void take(SmallVector& other) {
    if (other.capacity_ > N) {
      data_ = std::exchange(other.data_, other.inline_data());
      capacity_ = std::exchange(other.capacity_, N);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      std::memcpy(inline_, other.inline_, sizeof(inline_));  // A fixed size needs no loop.
    } else {
      relocate(other.data_, other.size_, data_);
    }
    size_ = std::exchange(other.size_, 0);
  }

  T* data_ = inline_data();
  uint32_t size_ = 0;
  uint32_t capacity_ = N;
  alignas(T) unsigned char inline_[N * kStride];
};

}  // namespace tenon

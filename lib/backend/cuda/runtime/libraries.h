// What a device keeps of NVIDIA's libraries, such as their functions and handles.
#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace tenon::cuda {

class Libraries {
 public:
  // The device's one T, which the first call makes; if that throws, the next tries again. It is
  // made and destroyed with the context current. A kernel may keep the reference for its launches,
  // but not for its destructor, since a plan can outlive its device.
  template <class T>
  T& get() {
    std::lock_guard guard(mutex_);
    for (const auto& [type, object] : objects_) {
      if (type == &kType<T>) return *static_cast<T*>(object.get());
    }
    auto object = std::make_shared<T>();
    objects_.emplace_back(&kType<T>, object);
    return *object;
  }

  void clear() { objects_.clear(); }

 private:
  template <class T>
  static constexpr char kType = 0;  // Its address names T.

  std::mutex mutex_;
  std::vector<std::pair<const char*, std::shared_ptr<void>>> objects_;
};

}  // namespace tenon::cuda

// A custom op whose callback is held open on another thread, so that its call can be used here.
#pragma once

#include <future>
#include <thread>

#include "foreign_library.h"

namespace tenon::testing {

// A family whose callbacks give one f32[2,2] and succeed. `pause` may be null.
class PausedCallback;
Word make_family(const ForeignLibrary& library, Word scope, PausedCallback* pause);

class PausedCallback {
 public:
  // Applies an op to `watched`, an f32[2,2], and goes on until the callback in `role` runs.
  PausedCallback(const ForeignLibrary& library, Word scope, Word watched, const std::string& role);
  PausedCallback(const PausedCallback&) = delete;
  PausedCallback& operator=(const PausedCallback&) = delete;
  ~PausedCallback();

  Word call() const { return call_; }
  void wait_if_in_role(Word call);

 private:
  const ForeignLibrary& library_;
  Word role_;
  Word call_ = 0;
  std::promise<Word> entered_;
  std::promise<void> resumed_;
  std::thread thread_;
};

}  // namespace tenon::testing

// What the stress tests that are written against tenon.h share.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <functional>
#include <thread>
#include <utility>

#include "../capi/support.h"
#include "length.h"

namespace tenon::testing {

// Takes no allocation to pass, unlike Sizes.
using Dims = std::initializer_list<int64_t>;

inline void must(tn_error error) { REQUIRE_EQ(message_of(error), ""); }

inline tn_tensor filled(tn_scope scope, Dims shape, double value, tn_dtype dtype = TN_F32) {
  return tn_full(scope, tn_scalar(scope, value), shape.begin(), shape.size(), dtype);
}

// Computed, and different from element to element and from seed to seed.
inline tn_tensor varied(tn_scope scope, const Sizes& shape, int seed) {
  size_t count = 1;
  for (int64_t size : shape) count *= size;
  Floats values(count);
  for (size_t i = 0; i < count; ++i)
    values[i] = static_cast<float>((i * 79 + seed * 31) % 201) / 400 - 0.25F;
  return floats(scope, shape, values);
}

// These two assert nothing, so any thread or child may use them. Each gives nothing on failure.
inline std::string bits_of(tn_tensor x) {
  std::string bits(std::max<int64_t>(tn_device_bytes(x), 0), '\0');
  return code_of(tn_to_host(x, tn_dtype_of(x), bits.data(), bits.size())) == TN_OK ? bits : "";
}
inline double value_of(tn_tensor x) {
  double value = 0;
  return code_of(tn_to_host(x, TN_F64, &value, sizeof(value))) == TN_OK ? value : __builtin_nan("");
}

inline std::string text_of(tn_text text) {
  REQUIRE_EQ(tn_error_message(text), std::string());
  std::string copy(tn_text_copy(text, nullptr, 0), '\0');
  tn_text_copy(text, copy.data(), copy.size() + 1);
  return copy;
}

// The names and the bits of all that a store holds.
inline std::string contents_of(tn_store store) {
  tn_scope scope = tn_scope_open(tn_device_of(store));
  std::string contents;
  for (int64_t i = 0; i < tn_store_count(store); ++i) {
    std::string name = text_of(tn_store_name(scope, store, i));
    contents += name + bits_of(tn_store_get(scope, store, name.c_str()));
  }
  tn_release(scope);
  return contents;
}

// A scope that is released with it.
struct Within {
  explicit Within(tn_scope parent) : scope(tn_scope_open(parent)) {}
  Within(const Within&) = delete;
  Within& operator=(const Within&) = delete;
  ~Within() { tn_release(scope); }
  operator tn_scope() const { return scope; }

  tn_scope scope;
};

// A custom op that gives its input, an f32 of rank 1 or less.
class Identity {
 public:
  // Says why the kernel fails, or gives null.
  using Hook = std::function<const char*()>;

  explicit Identity(tn_scope scope, Hook in_kernel = {}, const char* name = "identity")
      : family(tn_custom_new(scope, name, std::bit_cast<uint64_t>(new Hook(std::move(in_kernel))),
                             [](uint64_t user) { delete std::bit_cast<Hook*>(user); })) {
    tn_release(tn_custom_set(family, TN_ROLE_INFER, serve));
    tn_release(tn_custom_set(family, TN_ROLE_KERNEL, serve));
  }

  tn_tensor operator()(tn_scope scope, tn_tensor x) const {
    tn_tensor y = 0;
    tn_release(tn_custom_apply(scope, family, &x, 1, nullptr, 0, &y, 1));
    return y;
  }

  tn_custom family;

 private:
  static void serve(uint64_t user, tn_call call) {
    tn_tensor x = tn_call_input(0, call, 0);
    int64_t size = 1;
    int32_t rank = tn_rank(x);
    bool known = code_of(tn_dims(x, &size, 1)) == TN_OK;
    tn_release(x);
    if (!known) return tn_call_finish(call, "the input has gone");
    if (tn_call_role(call) == TN_ROLE_INFER) {
      tn_release(tn_call_set_output_type(call, 0, TN_F32, &size, rank));
      return tn_call_finish(call, nullptr);
    }
    const void* from = tn_call_input_data(call, 0);
    void* to = tn_call_output_data(call, 0);
    if (from != nullptr && to != nullptr) std::memcpy(to, from, size * sizeof(float));
    const Hook& hook = *std::bit_cast<Hook*>(user);
    tn_call_finish(call, hook ? hook() : nullptr);
  }
};

inline void on_threads(int count, const std::function<void(int)>& body) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) threads.emplace_back(body, i);
}

// Starts a child that exits with 0 if `body` returns true. One that hangs dies of SIGALRM.
inline pid_t start_child(const std::function<bool()>& body) {
  constexpr unsigned kPatienceSeconds = 600;
  std::fflush(nullptr);
  pid_t child = fork();
  if (child != 0) return child;
  // The test runner's handlers would report a signal as if it were the parent's.
  for (int signal : {SIGABRT, SIGFPE, SIGILL, SIGSEGV, SIGTERM}) std::signal(signal, SIG_DFL);
  alarm(kPatienceSeconds);
  _exit(body() ? 0 : 1);
}

// As `waitpid` gives it.
inline int status_of(pid_t child) {
  int status = -1;
  return waitpid(child, &status, 0) == child ? status : -1;
}

}  // namespace tenon::testing

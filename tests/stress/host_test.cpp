// What the process around the library may do: open and close, fork, unload, exit, change its
// floating-point mode, and call from a small stack.
#include <dlfcn.h>

#include <array>
#include <atomic>
#include <latch>

#include "caller.h"
#include "heap.h"
#include "scratch.h"
#include "support.h"

namespace tenon::testing {
namespace {

// The functions that `keep_busy` needs, from either copy of the library.
struct Entries {
  template <class Function>
  Function* find(Function* linked, const char* name) const {
    return library != nullptr ? reinterpret_cast<Function*>(dlsym(library, name)) : linked;
  }

  void* library = nullptr;
  decltype(&tn_device_open) device_open = find(tn_device_open, "tn_device_open");
  decltype(&tn_set_option) set_option = find(tn_set_option, "tn_set_option");
  decltype(&tn_symbol) symbol = find(tn_symbol, "tn_symbol");
  decltype(&tn_ones) ones = find(tn_ones, "tn_ones");
  decltype(&tn_matmul) matmul = find(tn_matmul, "tn_matmul");
  decltype(&tn_amax_all) amax_all = find(tn_amax_all, "tn_amax_all");
  decltype(&tn_to_host) to_host = find(tn_to_host, "tn_to_host");
  decltype(&tn_release) release = find(tn_release, "tn_release");
};

// Opens a device, and meets its workers, the table of symbols and an error. Returns whether the
// product came out right.
bool keep_busy(const Entries& tn) {
  constexpr std::array<int64_t, 2> kSquare = {128, 128};
  tn_device cpu = tn.device_open("cpu");
  tn.set_option(cpu, TN_OPTION_THREADS, 2);
  int64_t dim = 0;
  tn.symbol("batch", &dim);
  tn.release(tn.matmul(0, 0, 0));
  tn_tensor ones = tn.ones(cpu, kSquare.data(), 2, TN_F32);
  float largest = 0;
  tn.release(tn.to_host(tn.amax_all(cpu, tn.matmul(cpu, ones, ones)), TN_F32, &largest, 4));
  tn.release(cpu);
  return largest == kSquare[0];
}

TEST_CASE("opening and closing devices leaves memory, threads and descriptors where they began") {
  auto threads = [] { return Scratch::names_in("/proc/self/task").size(); };
  auto descriptors = [] { return Scratch::names_in("/proc/self/fd").size(); };
  // A thread that has been joined may stay listed for a moment.
  auto threads_fall_to = [&](size_t count) {
    for (int tries = 0; tries < 10'000 && threads() > count; ++tries) usleep(1000);
    return threads() <= count;
  };
  heap::warm_up();
  std::thread([] {}).join();  // A sanitizer starts a thread of its own beside the first.
  size_t threads_before = threads();
  REQUIRE(keep_busy({}));
  size_t descriptors_before = descriptors();
  int64_t bytes_before = heap::live_bytes();
  bool right = true;
  for (int64_t i = 0; i < length(10, 100'000); ++i) right = keep_busy({}) && right;
  int64_t bytes_after = heap::live_bytes();
  CHECK(right);
  CHECK(bytes_after == bytes_before);
  CHECK(threads_fall_to(threads_before));
  CHECK(descriptors() == descriptors_before);
}

// A sanitizer's own locks do not survive a fork among threads, nor its checks an exit.
TEST_CASE_FIXTURE(OnCpu, "a child that is forked under load works" * doctest::skip(kSanitized)) {
  tn_tensor inherited = pair(cpu);
  std::atomic<bool> is_over = false;
  std::atomic<int> wrong = 0;
  on_threads(4, [&](int number) {
    while (number > 0 && !is_over) wrong += keep_busy({}) ? 0 : 1;
    for (int64_t i = 0; number == 0 && i < length(10, 1000); ++i) {
      auto child = [&] { return tn_error_code(inherited) == TN_STALE_HANDLE && keep_busy({}); };
      CHECK(status_of(start_child(child)) == 0);
    }
    is_over = true;
  });
  CHECK(wrong == 0);
}

// Runs `finish(library)` in a child, once three threads are at work in the shared library.
void in_busy_children(const std::function<bool(const Entries&)>& finish) {
  const char* path = std::getenv("TENON_LIBRARY");
  REQUIRE_MESSAGE(path != nullptr, "run this with `meson test`, which sets its paths");
  Dice dice;
  for (int64_t i = 0; i < length(5, 1000); ++i) {
    size_t delay = dice.below(500);
    auto child = [&] {
      const Entries tn{dlopen(path, RTLD_NOW | RTLD_LOCAL)};
      if (tn.library == nullptr) return false;
      auto* started = new std::latch(3);  // It must outlast the threads, which never end.
      for (int thread = 0; thread < 3; ++thread) {
        std::thread([tn, started] {
          started->count_down();
          while (keep_busy(tn)) continue;
          _exit(1);
        }).detach();
      }
      started->wait();
      usleep(delay);
      return finish(tn);
    };
    CHECK(status_of(start_child(child)) == 0);
  }
}

TEST_CASE("dlclose is safe with threads inside the library" * doctest::skip(kSanitized)) {
  in_busy_children([](const Entries& tn) { return dlclose(tn.library) == 0 && keep_busy(tn); });
}

TEST_CASE("exit is safe with threads inside the library" * doctest::skip(kSanitized)) {
  in_busy_children([](const Entries&) -> bool { std::exit(0); });
}

// Arithmetic that rounds, underflows or overflows, when it is recorded and on the workers.
std::string delicate_bits() {
  OnCpu fresh;
  tn_scope cpu = fresh.cpu;
  tn_set_option(cpu, TN_OPTION_THREADS, 2);
  const int64_t side = 96;
  tn_tensor key = tn_random_key(cpu, 1);
  tn_tensor line = tn_linspace(cpu, 1e-20, 0.7, side * side, TN_F64);
  tn_tensor square = tn_reshape(cpu, tn_cast(cpu, line, TN_F32), std::array{side, side}.data(), 2);
  tn_tensor weight = tn_variable(cpu, square, 1);
  tn_tensor loss =
      tn_mean_all(cpu, tn_dropout(cpu, tn_matmul(cpu, weight, weight), key, 0.3, nullptr, 0));
  tn_minimize(tn_adamw(cpu, &weight, 1, tn_scalar(cpu, 0.1), 0.1, 0.3, 1e-8, 0.1), loss, 0);
  std::string bits;
  for (tn_tensor x :
       {line, weight, tn_mul(cpu, square, tn_scalar(cpu, 1e-39)),
        tn_div(cpu, square, tn_scalar(cpu, 0)), tn_arange_float(cpu, 0, 0.3, 0.1, TN_F64),
        tn_arange_float(cpu, 0, 1e-310, 1e-311, TN_F64),
        tn_truncated_normal(cpu, key, &side, 1, -0.3, 0.7, TN_F64)}) {
    std::string part = bits_of(x);
    if (part.empty()) return part;
    bits += part;
  }
  return bits + tn_error_message(tn_arange_float(cpu, -1e308, 1e308, 1e-308, TN_F64));
}

TEST_CASE("the bits are the same in every floating-point mode of the caller, which is restored") {
  const std::string expected = delicate_bits();
  REQUIRE(!expected.empty());
  for (const FloatMode& mode : float_modes()) {
    INFO("rounding ", mode.rounding, ", flushing ", mode.flushes, ", trapping ", mode.traps);
    std::string bits;
    CHECK(mode.run([&] { bits = delicate_bits(); }));
    CHECK((bits == expected));
  }
}

TEST_CASE_FIXTURE(OnCpu, "a mode that a callback leaves behind reaches no kernel") {
  Identity careless(cpu, []() -> const char* {
    set_float_register(float_register() | kFlushToZero);
    return nullptr;
  });
  tn_tensor tiny = tn_mul(cpu, careless(cpu, pair(cpu)), tn_scalar(cpu, 0x1p-140));
  Floats values;
  CHECK(FloatMode().run([&] { values = values_of(tiny); }));
  CHECK(values == Floats{0x1p-140F, 0x1p-139F});
}

TEST_CASE("a deep graph, deep scopes and a deep size work on a stack of 128 KB") {
  int64_t depth = 2 * length(kSanitized ? 1000 : 10'000, 100'000);
  std::array<double, 3> found{};
  on_stack_of(kSanitized ? 1 << 20 : 128 << 10, [&] {
    OnCpu fresh;
    tn_scope scope = fresh.cpu;
    tn_set_option(scope, TN_OPTION_PENDING_NODES, 2 * depth);
    tn_tensor weight = tn_variable(scope, filled(scope, {}, 3), 1);
    tn_tensor x = weight;
    int64_t symbol = 0;
    tn_symbol("depth", &symbol);
    int64_t size = symbol;
    for (int64_t i = 0; i < depth; ++i) {
      x = tn_neg(scope = tn_scope_open(scope), x);
      tn_dim_add(size, 1, &size);
    }
    tn_release(tn_backward(x));
    tn_tensor input = tn_placeholder(scope, TN_F32, &symbol, 1);
    tn_tensor output = tn_dim_value(scope, size);
    tn_program program = tn_compile(scope, &input, 1, &output, 1, 0);
    input = pair(scope);
    tn_release(tn_run(scope, program, &input, 1, &output, 1));
    found = {value_of(x), value_of(tn_grad(scope, weight)), value_of(output) - depth};
    tn_scope_cancel(fresh.cpu);
  });
  CHECK(found == std::array<double, 3>{3, 1, 2});
}

}  // namespace
}  // namespace tenon::testing

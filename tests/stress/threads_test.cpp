// Many threads at once: at random, and on variables that they share.
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>

#include "support.h"

namespace tenon::testing {
namespace {

constexpr int64_t kWidth = 24;

// Handles that any thread may use, replace or release. Every tensor is an f32[kWidth] whose
// elements are all alike, so a torn or misplaced value shows.
struct Commons {
  template <size_t Count>
  using Shelf = std::array<std::atomic<tn_handle>, Count>;

  std::atomic<tn_device> device{0};
  Shelf<4> scopes{};
  Shelf<16> tensors{};
  Shelf<3> variables{};
  Shelf<2> programs{};
};

struct Tally {
  std::atomic<int64_t> lent{0};
  std::atomic<int64_t> handed_back{0};
  std::atomic<int64_t> right_reads{0};
  std::atomic<int64_t> wrong_reads{0};
  std::atomic<int64_t> unexpected_errors{0};
};

class Meddler {
 public:
  Meddler(std::array<Commons, 2>& all, Tally& tally, int number)
      : all_(all), tally_(tally), dice_(number) {}

  void act() {
    static constexpr std::array kActions = {
        &Meddler::record,  &Meddler::record,         &Meddler::record,  &Meddler::read,
        &Meddler::read,    &Meddler::share_work,     &Meddler::wrap,    &Meddler::update,
        &Meddler::run,     &Meddler::differentiate,  &Meddler::release, &Meddler::call_back,
        &Meddler::copy_in, &Meddler::change_settings};
    commons_ = &dice_.among(all_);
    if (dice_.one_in(1000) || !is_live(commons_->device)) reopen();
    (this->*dice_.among(kActions))();
  }

 private:
  static bool is_live(tn_handle handle) { return tn_kind_of(handle) > TN_KIND_NONE; }

  // Whether the handle is not an error. One that is gets released.
  bool succeeded(tn_handle handle) {
    tn_code code = tn_error_code(handle);
    if (code == TN_OK) return true;
    bool expected = code == TN_STALE_HANDLE || code == TN_WRONG_DEVICE || code == TN_CANCELLED ||
                    code == TN_OUT_OF_MEMORY || code == TN_CALLBACK_FAILED;
    std::array<char, 300> message{};
    tn_text_copy(handle, message.data(), message.size());
    if (!expected && tally_.unexpected_errors++ < 10) std::puts(message.data());
    tn_release(handle);
    return false;
  }

  void let_go(tn_handle handle) { (dice_.one_in(2) ? tn_release : tn_release_later)(handle); }

  tn_handle shelve(std::atomic<tn_handle>& place, tn_handle handle) {
    if (succeeded(handle)) let_go(place.exchange(handle));
    return handle;
  }

  // What is on a shelf, which `make` restocks if need be. It may be stale by the time it is used.
  template <class Shelf, class Make>
  tn_handle from(Shelf& shelf, const Make& make) {
    std::atomic<tn_handle>& place = dice_.among(shelf);
    tn_handle handle = place;
    return is_live(handle) ? handle : shelve(place, make());
  }

  tn_scope scope() {
    return from(commons_->scopes, [&] {
      tn_scope parent = dice_.among(commons_->scopes);
      return tn_scope_open(is_live(parent) && dice_.one_in(4) ? parent : commons_->device.load());
    });
  }
  tn_tensor tensor() {
    return from(commons_->tensors, [&] { return filled(scope(), {kWidth}, 0.5); });
  }
  tn_tensor variable() {
    return from(commons_->variables, [&] { return tn_variable(scope(), tensor(), 1); });
  }
  void offer(tn_tensor x) { shelve(dice_.among(commons_->tensors), x); }

  void reopen() {
    tn_device device = tn_device_open("cpu");
    succeeded(tn_set_option(device, TN_OPTION_THREADS, 3));
    succeeded(tn_set_option(device, TN_OPTION_PENDING_NODES, 12));
    shelve(commons_->device, device);
  }

  void record() {
    tn_scope owner = scope();
    offer(tn_tanh(owner, tn_add(owner, tensor(), dice_.one_in(3) ? variable() : tensor())));
  }

  void read() {
    std::array<float, kWidth> values{};
    tn_tensor x = dice_.one_in(3) ? variable() : tensor();
    if (!succeeded(tn_to_host(x, TN_F32, values.data(), sizeof(values)))) return;
    bool alike = true;
    for (float value : values) alike = alike && std::abs(value - values[0]) < 1e-3;
    ++(alike ? tally_.right_reads : tally_.wrong_reads);
  }

  // Enough for the workers, and for the weight to be packed.
  void share_work() {
    Within step(scope());
    const std::array<int64_t, 2> tall = {dice_.one_in(8) ? 2048 : 8, kWidth};
    const std::array<int64_t, 2> square = {kWidth, kWidth};
    const int64_t rows = 0;
    tn_tensor weight = tn_broadcast_to(step, tensor(), square.data(), 2);
    if (!succeeded(tn_eval(&weight, 1))) return;
    for (int i = 0; i < 2; ++i) {
      tn_tensor x = tn_matmul(step, tn_broadcast_to(step, tensor(), tall.data(), 2), weight);
      x = tn_detach(step, tn_mean(step, tn_tanh(step, x), &rows, 1, 0));
      if (succeeded(tn_eval(&x, 1))) offer(tn_keep(scope(), x));
    }
  }

  // A second callback for the same memory, or a use after it, is AddressSanitizer's to report.
  void wrap() {
    struct Loan {
      Tally& tally;
      std::array<float, kWidth> values{};
    };
    auto* loan = new Loan{tally_};
    auto hand_back = [](uint64_t user) {
      auto* returned = std::bit_cast<Loan*>(user);
      ++returned->tally.handed_back;
      delete returned;
    };
    ++tally_.lent;
    offer(tn_wrap(scope(), TN_F32, &kWidth, 1, loan->values.data(), sizeof(loan->values),
                  std::bit_cast<uint64_t>(loan), hand_back));
  }

  void update() { succeeded(tn_assign(variable(), tensor())); }

  void run() {
    tn_program program = from(commons_->programs, [&] {
      Within frozen(commons_->device);
      tn_tensor input = tn_placeholder(frozen, TN_F32, &kWidth, 1);
      tn_tensor state = variable();
      tn_tensor next = tn_tanh(frozen, tn_add(frozen, state, input));
      tn_updates updates = tn_updates_new(frozen);
      succeeded(tn_updates_add(updates, state, next));
      return tn_compile(scope(), &input, 1, &next, 1, updates);
    });
    tn_tensor x = tensor();
    tn_tensor y = 0;
    if (succeeded(tn_run(scope(), program, &x, 1, &y, 1))) offer(y);
  }

  void differentiate() {
    Within step(scope());
    tn_tensor weight = variable();
    tn_tensor data = tn_stop_gradient(step, tensor());
    if (!succeeded(tn_backward(tn_mean_all(step, tn_mul(step, weight, data))))) return;
    offer(tn_grad(scope(), weight));
    succeeded(tn_zero_grad(&weight, 1));
  }

  void release() {
    let_go(dice_.among(commons_->tensors));
    if (!dice_.one_in(8)) return;
    tn_scope victim = dice_.among(commons_->scopes);
    if (victim != 0 && dice_.one_in(2)) {
      succeeded(tn_scope_cancel(victim));
      read();
    }
    let_go(victim);
  }

  void call_back() {
    tn_scope owner = scope();
    Identity identity(owner, [victim = tensor()]() -> const char* {
      tn_release(victim);
      return nullptr;
    });
    offer(tn_detach(owner, identity(owner, tensor())));
    let_go(identity.family);
  }

  void copy_in() {
    tn_tensor foreign = dice_.among(dice_.among(all_).tensors);
    if (foreign != 0) offer(tn_copy_to(scope(), foreign));
  }

  void change_settings() {
    if (!dice_.one_in(16)) return;
    tn_device device = commons_->device;
    succeeded(tn_clear_cache(device, dice_.one_in(2) ? TN_CACHE_PLANS : TN_CACHE_PACKED));
    succeeded(tn_trim(device));
    succeeded(tn_set_option(device, TN_OPTION_THREADS, 1 + static_cast<int64_t>(dice_.below(4))));
    succeeded(tn_set_option(device, TN_OPTION_CACHE_ENTRIES, dice_.one_in(4) ? 2 : 256));
    succeeded(tn_set_option(device, TN_OPTION_MEMORY_LIMIT, dice_.one_in(4) ? 100'000 : 0));
    succeeded(tn_set_option(device, TN_OPTION_PROFILE, dice_.one_in(4)));
  }

  std::array<Commons, 2>& all_;
  Commons* commons_ = nullptr;
  Tally& tally_;
  Dice dice_;
};

TEST_CASE("16 threads record, run, cancel, release and close devices under each other") {
  using Clock = std::chrono::steady_clock;
  constexpr int kLeastActions = kSanitized ? 300 : 2000;
  Clock::time_point end = Clock::now() + std::chrono::seconds(length(0, 600));
  std::array<Commons, 2> all;
  Tally tally;
  on_threads(16, [&](int number) {
    Meddler meddler(all, tally, number);
    for (int64_t done = 0; done < kLeastActions || Clock::now() < end; ++done) meddler.act();
  });
  for (Commons& commons : all) tn_release(commons.device);
  CHECK(tally.wrong_reads == 0);
  CHECK(tally.unexpected_errors == 0);
  CHECK(tally.handed_back == tally.lent);
  CHECK(tally.right_reads > kLeastActions / 10);
}

// Variables that one program raises by 1 together, and another reads.
struct Counters : OnCpu {
  Counters() {
    tn_updates updates = tn_updates_new(cpu);
    for (tn_tensor counter : counters) {
      must(tn_updates_add(updates, counter, tn_add(cpu, counter, tn_scalar_int(cpu, 1))));
    }
    increment = tn_compile(cpu, nullptr, 0, nullptr, 0, updates);
  }

  void raise(int64_t times) {
    for (int64_t i = 0; i < times; ++i)
      failures += code_of(tn_run(0, increment, nullptr, 0, nullptr, 0));
  }

  std::array<tn_tensor, 2> counters = {tn_variable(cpu, filled(cpu, {}, 0, TN_I64), 0),
                                       tn_variable(cpu, filled(cpu, {1000}, 0, TN_I32), 0)};
  tn_program increment = 0;
  std::atomic<int64_t> failures{0};
};

TEST_CASE_FIXTURE(Counters, "8 threads that run one incrementing program lose no increment") {
  int64_t times = length(500, 100'000);
  on_threads(8, [&](int) { raise(times); });
  CHECK(failures == 0);
  CHECK(value_of(counters[0]) == 8.0 * times);
  CHECK(values_of(counters[1]) == Floats(1000, 8.0F * times));
}

TEST_CASE_FIXTURE(Counters, "readers never see half of an update") {
  tn_tensor apart = tn_any_all(cpu, tn_ne(cpu, counters[0], counters[1]));
  tn_program compare = tn_compile(cpu, nullptr, 0, &apart, 1, 0);
  int64_t times = length(300, 100'000);
  std::atomic<int64_t> torn = 0;
  on_threads(6, [&](int number) {
    if (number < 2) return raise(times);
    for (int64_t i = 0; i < times; ++i) {
      Within step(cpu);
      tn_tensor differs = 0;
      if (number % 2 == 0) {
        tn_release(tn_run(step, compare, nullptr, 0, &differs, 1));
      } else {
        tn_tensor all = tn_read(step, counters[1]);
        differs = tn_ne(step, tn_amin_all(step, all), tn_amax_all(step, all));
      }
      if (value_of(differs) != 0) ++torn;
    }
  });
  CHECK(failures == 0);
  CHECK(torn == 0);
}

TEST_CASE_FIXTURE(Counters, "an op's later read never sees an earlier update") {
  int64_t times = length(300, 100'000);
  std::atomic<int64_t> backwards = 0;
  on_threads(6, [&](int number) {
    if (number < 2) return raise(times);
    for (int64_t i = 0; i < times; ++i) {
      Within step(cpu);
      tn_tensor first = tn_read(step, counters[number % 2]);
      if (value_of(tn_any_all(step, tn_lt(step, counters[1 - number % 2], first))) != 0)
        ++backwards;
    }
  });
  CHECK(failures == 0);
  CHECK(backwards == 0);
}

// A graph with two reads of one variable would not compile.
TEST_CASE_FIXTURE(OnCpu, "threads that take and drop reads of one version share one") {
  tn_tensor x = tn_variable(cpu, filled(cpu, {}, 1, TN_I64), 0);
  int64_t times = length(300, 100'000);
  std::atomic<int64_t> refused = 0;
  on_threads(4, [&](int number) {
    for (int64_t i = 0; i < times; ++i) {
      Within step(cpu);
      tn_tensor twice = tn_add(step, x, x);
      if (number == 0 && code_of(tn_compile(step, nullptr, 0, &twice, 1, 0)) != TN_OK) ++refused;
    }
  });
  CHECK(refused == 0);
}

TEST_CASE_FIXTURE(OnCpu, "a size from data is taken at the same instant as the rest of its run") {
  tn_tensor size = tn_variable(cpu, filled(cpu, {}, 1), 0);
  tn_tensor input = tn_placeholder(cpu, TN_F32, &kWidth, 1);
  // The first run is overtaken by an assignment, while it computes its size.
  Identity overtaken(cpu, [&]() -> const char* {
    tn_release(tn_assign(size, tn_scalar(cpu, 5)));
    return nullptr;
  });
  tn_tensor prefix = tn_dynamic_truncate(cpu, input, overtaken(cpu, size), 0);
  tn_tensor output = tn_mul(cpu, prefix, size);
  tn_program program = tn_compile(cpu, &input, 1, &output, 1, 0);
  tn_tensor ones = filled(cpu, {kWidth}, 1);
  for (size_t expected : {1, 5}) {
    must(tn_run(cpu, program, &ones, 1, &output, 1));
    CHECK(values_of(output) == Floats(expected, expected));
  }
}

TEST_CASE_FIXTURE(OnCpu, "runs that update what their size comes from take turns") {
  tn_tensor size = tn_variable(cpu, filled(cpu, {}, 0), 0);
  tn_tensor input = tn_placeholder(cpu, TN_F32, &kWidth, 1);
  tn_tensor counted = tn_sum_all(cpu, tn_dynamic_truncate(cpu, input, size, 0));
  tn_updates updates = tn_updates_new(cpu);
  tn_tensor next = tn_add(cpu, counted, tn_scalar(cpu, 1));
  must(tn_updates_add(updates, size, tn_remainder(cpu, next, tn_scalar(cpu, 7))));
  tn_program program = tn_compile(cpu, &input, 1, nullptr, 0, updates);
  tn_tensor ones = filled(cpu, {kWidth}, 1);
  int64_t times = length(100, 20'000);
  on_threads(4, [&](int) {
    for (int64_t i = 0; i < times; ++i) tn_release(tn_run(0, program, &ones, 1, nullptr, 0));
  });
  CHECK(value_of(size) == 4 * times % 7);
}

}  // namespace
}  // namespace tenon::testing

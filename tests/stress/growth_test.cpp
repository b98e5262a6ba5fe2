// What long loops and large inputs cost, in bytes, nodes visited and launches.
#include <algorithm>
#include <array>
#include <sstream>

#include "heap.h"
#include "scratch.h"
#include "support.h"

namespace tenon::testing {
namespace {

struct Looping : OnCpu {
  Looping() {
    heap::warm_up();
    must(tn_set_option(cpu, TN_OPTION_PENDING_NODES, length(32, 4096)));
  }

  // The heap's peak since the last call, and the device's so far.
  int64_t footprint() const {
    return heap::take_peak() - floor + stat(TN_STAT_PEAK_BYTES) + stat(TN_STAT_PACKED_BYTES);
  }

  // `step` gives the next state from the last, which nothing reads until the end.
  tn_tensor loop(tn_tensor state, const std::function<tn_tensor(tn_scope, tn_tensor)>& step) {
    auto advance = [&](int64_t count) {
      for (int64_t i = 0; i < count; ++i) {
        Within scope(cpu);
        tn_release(std::exchange(state, tn_keep(cpu, step(scope, state))));
      }
    };
    floor = heap::live_bytes();
    heap::take_peak();
    advance(length(200, 10'000));
    int64_t early = footprint();
    advance(length(400, 990'000));
    CHECK(footprint() - early < early / 100);
    return state;
  }

  int64_t floor = 0;
};

TEST_CASE_FIXTURE(Looping, "unread steps of SGD, with a running loss, do not grow") {
  tn_tensor weight = tn_variable(cpu, filled(cpu, {8}, 0), 1);
  tn_tensor target = filled(cpu, {8}, 3);
  tn_optimizer sgd = tn_sgd(cpu, &weight, 1, tn_scalar(cpu, 0.5), 0.5, 0, 0, 0);
  tn_tensor total = loop(filled(cpu, {}, 0), [&](tn_scope scope, tn_tensor sum) {
    tn_tensor loss = tn_mse_loss(scope, weight, target, TN_REDUCTION_MEAN);
    tn_release(tn_minimize(sgd, loss, 0));
    return tn_add(scope, sum, tn_stop_gradient(scope, loss));
  });
  CHECK(value_of(total) > 9);
  CHECK(value_of(tn_mean_all(cpu, weight)) == doctest::Approx(3));
}

TEST_CASE_FIXTURE(Looping, "unread steps of a moving average do not grow") {
  const Floats sample(8, 2);
  tn_tensor average = loop(filled(cpu, {8}, 0), [&](tn_scope scope, tn_tensor old) {
    tn_tensor change = tn_sub(scope, floats(scope, {8}, sample), old);
    return tn_add(scope, old, tn_mul(scope, change, tn_scalar(scope, 0.5)));
  });
  CHECK(values_of(average) == sample);
}

TEST_CASE_FIXTURE(Looping, "unread steps of an RNN with no history do not grow") {
  tn_tensor weight = tn_variable(cpu, filled(cpu, {8, 8}, 1), 1);
  must(tn_set_option(cpu, TN_OPTION_GRAD, 0));
  tn_tensor hidden = loop(filled(cpu, {1, 8}, 1), [&](tn_scope scope, tn_tensor old) {
    return tn_tanh(scope, tn_matmul(scope, old, weight));
  });
  CHECK(value_of(tn_mean_all(cpu, hidden)) == doctest::Approx(1));
}

TEST_CASE_FIXTURE(OnCpu,
                  "an unread metric keeps old weights only up to the limit on pending bytes") {
  constexpr int64_t kWeightBytes = 64 * 64 * 4;
  must(tn_set_option(cpu, TN_OPTION_PENDING_BYTES, 10 * kWeightBytes));
  tn_tensor x = varied(cpu, {1, 64}, 0);
  std::array weights = {tn_variable(cpu, varied(cpu, {64, 64}, 1), 1),
                        tn_variable(cpu, varied(cpu, {64, 64}, 2), 1)};
  tn_optimizer sgd = tn_sgd(cpu, weights.data(), 2, tn_scalar(cpu, 1e-3), 0, 0, 0, 0);
  // A metric may come from a loss that has been computed and has history, or from a pending one.
  for (bool from_history : {true, false}) {
    tn_tensor metric = filled(cpu, {}, 0);
    for (int step = 0; step < 60; ++step) {
      Within scope(cpu);
      auto loss = [&] {
        return tn_mean_all(scope,
                           tn_linear(scope, tn_linear(scope, x, weights[0], 0), weights[1], 0));
      };
      tn_tensor trained = loss();
      must(tn_minimize(sgd, trained, 0));
      must(tn_set_option(scope, TN_OPTION_GRAD, 0));
      tn_tensor next = tn_add(scope, metric, from_history ? trained : loss());
      tn_release(std::exchange(metric, tn_keep(cpu, next)));
    }
    tn_release(metric);
    CHECK(stat(TN_STAT_PEAK_BYTES) < 20 * kWeightBytes);
  }
}

TEST_CASE_FIXTURE(OnCpu, "current weights never count as pending bytes") {
  must(tn_set_option(cpu, TN_OPTION_PENDING_BYTES, 1000));
  tn_tensor x = varied(cpu, {1, 64}, 0);
  std::array<tn_tensor, 4> weights{};
  for (int layer = 0; layer < 4; ++layer) {
    weights[layer] = tn_variable(cpu, varied(cpu, {64, 64}, layer), 1);
    for (int i = 0; i < layer; ++i) must(tn_assign(weights[layer], varied(cpu, {64, 64}, i)));
  }
  for (int layer = 0; layer < 40; ++layer) x = tn_linear(cpu, x, weights[layer % 4], 0);
  CHECK(stat(TN_STAT_KERNEL_LAUNCHES) == 0);
}

TEST_CASE_FIXTURE(OnCpu, "a loop that starts from a custom op does not keep every batch") {
  constexpr int64_t kElements = 4096;
  must(tn_set_option(cpu, TN_OPTION_PENDING_BYTES, 20 * kElements * 4));
  Identity identity(cpu);
  const Floats batch(kElements, 1);
  // Sums need not wait for the op. Whole batches must, until something has run it.
  for (bool adds_sums : {true, false}) {
    tn_tensor start = identity(cpu, floats(cpu, {}, {1}));
    tn_tensor total = tn_neg(cpu, start);
    if (!adds_sums) must(tn_eval(&start, 1));
    for (int i = 0; i < 300; ++i) {
      Within scope(cpu);
      tn_tensor x = floats(scope, {kElements}, batch);
      tn_release(std::exchange(total, tn_add(cpu, total, adds_sums ? tn_sum_all(scope, x) : x)));
    }
    CHECK(stat(TN_STAT_PEAK_BYTES) < 30 * kElements * 4);
    CHECK(value_of(tn_amax_all(cpu, total)) == (adds_sums ? 300 * kElements : 300) - 1);
    tn_release(total);
  }
}

// Meets a new shape in every cache.
struct Serving : OnCpu {
  Serving() {
    must(tn_custom_set(identity.family, TN_ROLE_PREPARE, [](uint64_t, tn_call call) {
      tn_release(tn_call_set_state(call, 0, 10'000, nullptr));
      tn_call_finish(call, nullptr);
    }));
  }

  void serve(int64_t shape) {
    Within scope(cpu);
    tn_tensor weight = tn_variable(cpu, filled(scope, {32, 33 + shape % 100}, 1), 0);
    tn_release(std::exchange(weights[shape % weights.size()], weight));
    for (int pass = 0; pass < 2; ++pass) {  // The second packs the weight.
      tn_tensor y = tn_matmul(scope, filled(scope, {8 + shape / 100, 32}, 1), weight);
      y = identity(scope, tn_flatten(scope, y, 0, 1));
      REQUIRE(value_of(tn_amax_all(scope, y)) == 32);
    }
  }

  Identity identity{cpu};
  std::array<tn_tensor, 16> weights{};
};

TEST_CASE_FIXTURE(Serving, "ever new shapes keep every cache within its limits") {
  struct Bound {
    tn_option option;
    tn_stat stat;
    int64_t limit;
  };
  const std::vector<Bound> on_entries = {
      {TN_OPTION_CACHE_ENTRIES, TN_STAT_CACHE_ENTRIES, length(8, 256)},
      {TN_OPTION_PACKED_ENTRIES, TN_STAT_PACKED_ENTRIES, 4},
      {TN_OPTION_CUSTOM_ENTRIES, TN_STAT_CUSTOM_ENTRIES, 4}};
  const std::vector<Bound> on_bytes = {{TN_OPTION_CACHE_BYTES, TN_STAT_CACHE_BYTES, 20'000},
                                       {TN_OPTION_PACKED_BYTES, TN_STAT_PACKED_BYTES, 20'000},
                                       {TN_OPTION_CUSTOM_BYTES, TN_STAT_CUSTOM_BYTES, 25'000},
                                       {TN_OPTION_POOL_LIMIT, TN_STAT_POOL_BYTES, 20'000}};
  for (const std::vector<Bound>& bounds : {on_entries, on_bytes}) {
    for (const Bound& bound : bounds) must(tn_set_option(cpu, bound.option, bound.limit));
    for (int64_t shape = 0; shape < length(20, 10'000); ++shape) {
      serve(shape);
      for (const Bound& bound : bounds) REQUIRE(stat(bound.stat) <= bound.limit);
    }
  }
  for (tn_stat evictions :
       {TN_STAT_CACHE_EVICTIONS, TN_STAT_PACKED_EVICTIONS, TN_STAT_CUSTOM_EVICTIONS}) {
    CHECK(stat(evictions) > 0);
  }
}

TEST_CASE_FIXTURE(Serving, "the memory limit covers the pool and every cache") {
  auto held = [&] {
    return stat(TN_STAT_LIVE_BYTES) + stat(TN_STAT_POOL_BYTES) + stat(TN_STAT_CACHE_BYTES) +
           stat(TN_STAT_PACKED_BYTES) + stat(TN_STAT_CUSTOM_BYTES);
  };
  constexpr int64_t kLimit = 500'000;
  must(tn_set_option(cpu, TN_OPTION_THREADS, 1));
  int64_t shape = 0;
  while (held() <= kLimit) serve(shape++);
  REQUIRE(stat(TN_STAT_PACKED_BYTES) > 0);
  must(tn_set_option(cpu, TN_OPTION_MEMORY_LIMIT, kLimit));
  for (int64_t i = 0; i < length(40, 10'000); ++i) {
    REQUIRE(held() <= kLimit);
    serve(shape++ % 200);
  }
  CHECK(code_of(tn_variable(cpu, filled(cpu, {kLimit / 4}, 0), 0)) == TN_OUT_OF_MEMORY);
  serve(0);
}

TEST_CASE_FIXTURE(OnCpu, "a profile tells 4,096 kernels apart, and counts the others together") {
  constexpr int64_t kMostKernels = 4096;
  must(tn_set_option(cpu, TN_OPTION_PROFILE, 1));
  tn_tensor all = varied(cpu, {kMostKernels + 10}, 0);
  for (int64_t size = 1; size <= kMostKernels + 10; ++size) {
    Within scope(cpu);
    tn_tensor y = tn_neg(scope, tn_narrow(scope, all, 0, 0, size));
    must(tn_eval(&y, 1));
  }
  std::string table = text_of(tn_profile(cpu, cpu, TN_PROFILE_FORMAT_TABLE));
  CHECK(std::ranges::count(table, '\n') == 1 + kMostKernels + 1);
  size_t end = table.find("  others\n");
  REQUIRE(end != std::string::npos);
  std::istringstream row(table.substr(table.rfind('\n', end)));
  double microseconds = 0;
  int64_t launches = 0;
  row >> microseconds >> launches;
  CHECK(launches == 10);
}

TEST_CASE_FIXTURE(OnCpu, "a trace keeps the first 2^20 launches, and the table counts them all" *
                             doctest::skip(kSanitized)) {
  constexpr int64_t kMostEvents = 1 << 20;
  tn_tensor x = tn_placeholder(cpu, TN_F32, nullptr, 0);
  tn_tensor y = tn_neg(cpu, x);
  tn_program negate = tn_compile(cpu, &x, 1, &y, 1, 0);
  tn_tensor one = floats(cpu, {}, {1});
  must(tn_set_option(cpu, TN_OPTION_PROFILE, 1));
  for (int64_t run = 0; run < kMostEvents + 10; ++run) {
    must(tn_run(cpu, negate, &one, 1, &y, 1));
    tn_release(y);
  }
  std::string trace = text_of(tn_profile(cpu, cpu, TN_PROFILE_FORMAT_CHROME_TRACE));
  CHECK(std::ranges::count(trace, '\n') == 1 + kMostEvents + 1);
  std::string table = text_of(tn_profile(cpu, cpu, TN_PROFILE_FORMAT_TABLE));
  CHECK(table.find(" " + std::to_string(kMostEvents + 10) + " ") != std::string::npos);
}

TEST_CASE_FIXTURE(OnCpu, "reading a chain backwards or at random costs at most 10 passes") {
  int64_t count = length(500, 20'000);
  must(tn_set_option(cpu, TN_OPTION_PENDING_NODES, count));
  Dice dice;
  for (bool shuffled : {false, true}) {
    Within scope(cpu);
    std::vector<std::pair<tn_tensor, double>> links = {{floats(scope, {}, {1}), 1}};
    while (std::ssize(links) < count)
      links.emplace_back(tn_neg(scope, links.back().first), -links.back().second);
    std::ranges::reverse(links);
    for (size_t i = 1; shuffled && i < links.size(); ++i)
      std::swap(links[i], links[dice.below(i + 1)]);
    int64_t before = stat(TN_STAT_NODES_VISITED);
    for (auto [link, expected] : links) {
      REQUIRE(values_of(link)[0] == expected);
    }
    CHECK(stat(TN_STAT_NODES_VISITED) - before <= 10 * count);
  }
}

// Runs `task` at a size and at ten times that, each on a fresh device.
void check_linear(int64_t size, const std::function<void(tn_device, int64_t)>& task) {
  auto costs = [&](int64_t count) {
    OnCpu fresh;
    int64_t floor = heap::live_bytes();
    int64_t allocations = heap::allocations();
    heap::take_peak();
    task(fresh.cpu, count);
    return std::array{heap::take_peak() - floor + fresh.stat(TN_STAT_PEAK_BYTES),
                      heap::allocations() - allocations, fresh.stat(TN_STAT_NODES_VISITED),
                      fresh.stat(TN_STAT_KERNEL_LAUNCHES)};
  };
  costs(10 * size);  // So that the table of handles has grown for both.
  auto small = costs(size);
  auto large = costs(10 * size);
  // Containers grow by doubling, so their bytes may be twice their share.
  CHECK(large[0] <= 20 * small[0]);
  for (size_t counter = 1; counter < small.size(); ++counter)
    CHECK(large[counter] <= 11 * small[counter]);
}

TEST_CASE("ten times the nodes cost about ten times as much to record, differentiate and run") {
  check_linear(length(20, 20'000), [](tn_device cpu, int64_t steps) {
    // Both sizes pass this limit, beyond which a node is visited twice.
    must(tn_set_option(cpu, TN_OPTION_PENDING_NODES, length(8, 4096)));
    // Spare nodes would hide the first few thousand.
    for (int i = 0; i < 4096 && !kSanitized; ++i) tn_scalar(cpu, 0);
    tn_tensor weight = tn_variable(cpu, varied(cpu, {4, 4}, 0), 1);
    tn_tensor x = varied(cpu, {1, 4}, 1);
    for (int64_t i = 0; i < steps; ++i) x = tn_tanh(cpu, tn_matmul(cpu, x, weight));
    must(tn_backward(tn_sum_all(cpu, x)));
  });
}

TEST_CASE("ten times the elements cost about ten times as much") {
  check_linear(length(20, 20'000), [](tn_device cpu, int64_t rows) {
    tn_tensor x = tn_variable(cpu, filled(cpu, {rows, 64}, 1), 1);
    tn_tensor y = tn_softmax(cpu, tn_matmul(cpu, x, varied(cpu, {64, 64}, 0)), -1);
    must(tn_backward(tn_sum_all(cpu, tn_square(cpu, y))));
  });
}

TEST_CASE("ten times the tensors in a file cost about ten times as much to save, load and list") {
  Scratch scratch;
  check_linear(length(30, 20'000), [&](tn_device cpu, int64_t count) {
    tn_store store = tn_store_new(cpu);
    for (int64_t i = 0; i < count; ++i) {
      std::string name = "layer." + std::to_string(1'000'000 + i);
      must(tn_store_put(store, name.c_str(), pair(cpu)));
      must(tn_store_set_metadata(store, name.c_str(), "a note about that layer"));
    }
    must(tn_store_save(store, scratch.path("many").c_str()));
    tn_store loaded = tn_store_load(cpu, scratch.path("many").c_str());
    CHECK((contents_of(loaded) == contents_of(store)));
    for (int64_t i = 0; i < tn_store_metadata_count(loaded); ++i) {
      text_of(
          tn_store_metadata(cpu, loaded, text_of(tn_store_metadata_key(cpu, loaded, i)).c_str()));
    }
  });
}

}  // namespace
}  // namespace tenon::testing

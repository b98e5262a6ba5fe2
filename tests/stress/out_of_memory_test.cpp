// Refuses each allocation in turn: that one alone, and then all from it on.
#include <array>
#include <optional>

#include "heap.h"
#include "scratch.h"
#include "support.h"

namespace tenon::testing {
namespace {

// A small network with all its state. Its tasks allocate only through the library.
struct Trainee : OnCpu {
  explicit Trainee(const Scratch& scratch) : scratch(scratch), path(scratch.path("checkpoint")) {
    must(tn_set_option(cpu, TN_OPTION_THREADS, 2));
    must(tn_store_put(state, "filters", weights[0]));
    must(tn_store_put(state, "dense", weights[1]));
    must(tn_store_put(state, "losses", losses));
    must(tn_store_merge(state, tn_optimizer_state(cpu, optimizer), "optimizer."));
    must(tn_store_set_metadata(state, "format", "pt"));
    write_file(path, "old");
  }

  tn_tensor loss(tn_scope scope, tn_tensor x) const {
    const int64_t one = 1;
    x = tn_conv(scope, x, weights[0], 0, &one, 1, &one, 1, &one, 1, 1);
    x = tn_linear(scope, tn_flatten(scope, tn_relu(scope, x), 1, -1), weights[1], 0);
    return tn_cross_entropy(scope, x, labels, 0, -100, TN_REDUCTION_MEAN, 0);
  }

  tn_code minimize() { return code_of(tn_minimize(optimizer, loss(Within(cpu), images), 0)); }
  tn_code backward() { return code_of(tn_backward(loss(Within(cpu), images))); }

  // A step that also writes its loss into a slice of a variable.
  tn_code compile() {
    Within scope(cpu);
    tn_tensor input = tn_placeholder(scope, TN_F32, kImages.data(), kImages.size());
    tn_tensor result = loss(scope, input);
    tn_updates updates = tn_updates_new(scope);
    tn_tensor noted = tn_dynamic_update_slice(scope, losses, tn_unsqueeze(scope, result, 0),
                                              filled(scope, {1}, 1, TN_I64));
    tn_release(tn_updates_add(updates, losses, noted));
    tn_release(tn_minimize(optimizer, result, updates));
    step = tn_compile(cpu, &input, 1, &result, 1, updates);
    return tn_error_code(step);
  }

  tn_code run() {
    tn_tensor result = 0;
    return code_of(tn_run(Within(cpu), step, &images, 1, &result, 1));
  }

  tn_code save() { return code_of(tn_store_save(state, path.c_str())); }
  tn_code load() {
    return code_of(tn_store_restore(state, tn_store_load(Within(cpu), path.c_str())));
  }

  std::string everything() const {
    Within scope(cpu);
    std::string all = contents_of(state) + read_file(path);
    for (tn_tensor weight : weights) all += bits_of(tn_grad(scope, weight));
    return all + std::to_string(scratch.names().size());
  }

  static constexpr std::array<int64_t, 4> kImages = {2, 1, 4, 4};

  const Scratch& scratch;
  std::string path;
  tn_tensor images = varied(cpu, {kImages.begin(), kImages.end()}, 0);
  tn_tensor labels = tn_arange(cpu, 0, 2, 1, TN_I64);
  std::array<tn_tensor, 2> weights = {tn_variable(cpu, varied(cpu, {2, 1, 3, 3}, 1), 1),
                                      tn_variable(cpu, varied(cpu, {3, 32}, 2), 1)};
  tn_tensor losses = tn_variable(cpu, filled(cpu, {3}, 0), 0);
  tn_optimizer optimizer =
      tn_adamw(cpu, weights.data(), 2, tn_scalar(cpu, 0.1), 0.9, 0.99, 1e-8, 0.1);
  tn_store state = tn_store_new(cpu);
  tn_program step = 0;
};

using Task = tn_code (Trainee::*)();

struct Story {
  std::vector<Task> before;
  Task starved;
  std::vector<Task> after = {};  // They bring out what `starved` made.
};

struct Ending {
  std::string everything;
  int64_t allocations = 0;
  bool failed = false;
};

Ending play(const Story& story, const Scratch& scratch, int64_t granted, int64_t refused) {
  Trainee trainee(scratch);
  for (Task task : story.before) REQUIRE((trainee.*task)() == TN_OK);
  std::string before = trainee.everything();
  Ending ending{.everything = {}, .allocations = -heap::allocations()};
  std::optional<heap::Shortage> shortage(std::in_place, granted, refused);
  tn_code code = (trainee.*story.starved)();
  shortage.reset();
  ending.allocations += heap::allocations();
  if (code != TN_OK) {
    ending.failed = true;
    REQUIRE(code == TN_OUT_OF_MEMORY);
    REQUIRE((trainee.everything() == before));
    REQUIRE((trainee.*story.starved)() == TN_OK);
  }
  for (Task task : story.after) REQUIRE((trainee.*task)() == TN_OK);
  ending.everything = trainee.everything();
  REQUIRE((ending.everything != before));
  return ending;
}

void starve(const Story& story) {
  heap::warm_up();
  Scratch scratch;
  Dice dice;
  const Ending expected = play(story, scratch, 0, 0);
  int64_t stride =
      std::max<int64_t>(expected.allocations / length(kSanitized ? 8 : 40, 1'000'000), 1);
  int failures = 0;
  for (int64_t refused : {int64_t{1}, INT64_MAX}) {
    for (auto granted = static_cast<int64_t>(dice.below(stride)); granted < expected.allocations;
         granted += stride) {
      INFO("refusing ", refused, " after ", granted);
      int64_t live = heap::live_bytes();
      {
        Ending ending = play(story, scratch, granted, refused);
        REQUIRE((ending.everything == expected.everything));
        failures += ending.failed ? 1 : 0;
      }
      REQUIRE(heap::live_bytes() - live == 0);
    }
  }
  CHECK(failures > 0);
}

TEST_CASE("a starved training step changes nothing, and a retry gives the same bits") {
  starve({{}, &Trainee::minimize});
  starve({{&Trainee::minimize, &Trainee::minimize}, &Trainee::minimize});
}

TEST_CASE("starved accumulation of gradients changes nothing, and a retry gives the same bits") {
  starve({{&Trainee::backward}, &Trainee::backward});
}

TEST_CASE("a starved compilation or run changes nothing, and a retry gives the same bits") {
  starve({{}, &Trainee::compile, {&Trainee::run}});
  starve({{&Trainee::compile}, &Trainee::run});
}

TEST_CASE("a starved save or load changes nothing, and a retry gives the same bits") {
  starve({{}, &Trainee::save});
  starve({{&Trainee::save, &Trainee::minimize}, &Trainee::load});
}

TEST_CASE_FIXTURE(OnCpu, "a loop that never reads is bounded again once a shortage has passed") {
  must(tn_set_option(cpu, TN_OPTION_PENDING_NODES, 10));
  tn_tensor x = pair(cpu);
  must(tn_set_option(cpu, TN_OPTION_MEMORY_LIMIT, 1));
  for (int i = 0; i < 12; ++i) x = tn_neg(cpu, x);
  CHECK(stat(TN_STAT_NODES_VISITED) == 12);
  CHECK(stat(TN_STAT_KERNEL_LAUNCHES) == 0);
  must(tn_set_option(cpu, TN_OPTION_MEMORY_LIMIT, 0));
  for (int i = 0; i < 12; ++i) x = tn_neg(cpu, x);
  CHECK(stat(TN_STAT_KERNEL_LAUNCHES) == 1);
  CHECK(values_of(x) == Floats{1, 2});
}

TEST_CASE_FIXTURE(OnCpu, "when the heap runs out, the pool and the caches give theirs back") {
  tn_tensor x = varied(cpu, {1000}, 0);
  bits_of(tn_exp(Within(cpu), x));
  REQUIRE(stat(TN_STAT_POOL_BYTES) > 0);
  REQUIRE(stat(TN_STAT_CACHE_ENTRIES) > 0);
  tn_handle refused = 0;
  {
    heap::Shortage shortage(0, 1);
    refused = tn_store_new(cpu);
  }
  CHECK(tn_error_code(refused) == TN_OUT_OF_MEMORY);
  CHECK(stat(TN_STAT_POOL_BYTES) == 0);
  CHECK(stat(TN_STAT_CACHE_ENTRIES) == 0);
}

}  // namespace
}  // namespace tenon::testing

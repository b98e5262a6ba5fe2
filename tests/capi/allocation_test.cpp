// What the library asks of the heap, and what it does when it is refused.
#include <array>
#include <cstdlib>
#include <new>

#include "support.h"

namespace {

thread_local int64_t allocations = 0;
thread_local int64_t first_refused = INT64_MAX;

}  // namespace

// A sanitizer has its own of this form, whose memory could not go to `free`.
void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return allocations++ < first_refused ? std::malloc(bytes) : nullptr;
}
void* operator new(size_t bytes) {
  void* memory = operator new(bytes, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }

namespace tenon::testing {
namespace {

#if defined(__SANITIZE_ADDRESS__)
constexpr bool kRecyclesNodes = false;
#else
constexpr bool kRecyclesNodes = true;
#endif

TEST_CASE_FIXTURE(OnCpu, "a warm run with many outputs calls no allocator" *
                             doctest::skip(!kRecyclesNodes)) {
  int64_t size = 2;
  std::array<tn_tensor, 100> inputs{};
  std::array<tn_tensor, 100> outputs{};
  for (size_t i = 0; i < inputs.size(); ++i) {
    inputs[i] = tn_placeholder(cpu, TN_F32, &size, 1);
    outputs[i] = tn_neg(cpu, inputs[i]);
  }
  tn_program program = tn_compile(cpu, inputs.data(), 100, outputs.data(), 100, 0);
  inputs.fill(pair(cpu));
  auto step = [&] {
    tn_scope scope = tn_scope_open(cpu);
    tn_error error = tn_run(scope, program, inputs.data(), 100, outputs.data(), 100);
    tn_release(scope);
    return error;
  };
  REQUIRE(step() == 0);
  int64_t before = allocations + stat(TN_STAT_ALLOCATIONS);
  tn_error error = step();
  int64_t after = allocations + stat(TN_STAT_ALLOCATIONS);
  CHECK(error == 0);
  CHECK(after == before);
}

TEST_CASE_FIXTURE(OnCpu, "releasing allocates nothing") {
  tn_scope scope = tn_scope_open(cpu);
  tn_tensor x = tn_variable(scope, pair(scope), 1);
  for (int i = 0; i < 20'000; ++i) x = tn_neg(tn_scope_open(scope), x);
  int64_t before = allocations;
  tn_release_later(x);
  tn_release(scope);
  tn_release(cpu);
  int64_t after = allocations;
  CHECK(after == before);
}

// Calls nothing outside the library that allocates.
tn_code differentiate(tn_scope parent, std::array<float, 2>& gradient) {
  const int64_t size = 2;
  const std::array<float, 2> initial = {1, 2};
  tn_scope scope = tn_scope_open(parent);
  tn_tensor w = tn_variable(scope, tn_from_host(scope, TN_F32, &size, 1, initial.data(), 8), 1);
  tn_code code = code_of(tn_backward(tn_sum_all(scope, tn_mul(scope, w, w))));
  if (code == TN_OK) code = code_of(tn_to_host(tn_grad(scope, w), TN_F32, gradient.data(), 8));
  tn_release(scope);
  return code;
}

TEST_CASE("wherever the heap runs out, that is the error, and the device works afterwards") {
  tn_code code = TN_OUT_OF_MEMORY;
  int64_t granted = 0;
  for (; code == TN_OUT_OF_MEMORY; ++granted) {
    OnCpu fixture;
    std::array<float, 2> gradient{};
    first_refused = allocations + granted;
    code = differentiate(fixture.cpu, gradient);
    first_refused = INT64_MAX;
    CAPTURE(granted);
    REQUIRE(fixture.stat(TN_STAT_LIVE_BYTES) == 0);
    REQUIRE(differentiate(fixture.cpu, gradient) == TN_OK);
    REQUIRE(gradient == std::array<float, 2>{2, 4});
  }
  CHECK(code == TN_OK);
  CHECK(granted > 10);
}

}  // namespace
}  // namespace tenon::testing

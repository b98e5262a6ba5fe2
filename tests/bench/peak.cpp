// Prints the most f32 GFLOP/s that this processor gives: multiply-adds on registers, at the widest
// vectors that it has.
//
//   bench-peak THREADS

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

namespace {

// Twelve independent sums cover two units with a latency of six, and fit in sixteen registers.
constexpr int kSums = 12;
constexpr int kRounds = 10'000'000;

// Returns the number of operations done.
template <class Vector>
[[gnu::always_inline]] inline double multiply_add() {
  volatile float opaque = 0.5F;
  const Vector factor = Vector{} + opaque;
  Vector sums[kSums];
  for (Vector& sum : sums) sum = Vector{} + opaque;
  for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll kSums
    for (Vector& sum : sums) sum = sum * factor + factor;
  }
  Vector total = {};
  for (const Vector& sum : sums) total += sum;
  opaque = total[0] + total[1];
  return 2.0 * kRounds * kSums * sizeof(Vector) / sizeof(float);
}

using Floats4 [[gnu::vector_size(16)]] = float;

#ifdef __x86_64__
using Floats8 [[gnu::vector_size(32)]] = float;
using Floats16 [[gnu::vector_size(64)]] = float;
[[gnu::target("avx2,fma")]] double with_avx2() { return multiply_add<Floats8>(); }
[[gnu::target("avx512f")]] double with_avx512() { return multiply_add<Floats16>(); }
#endif

double with_widest_vectors() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return with_avx512();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return with_avx2();
#endif
  return multiply_add<Floats4>();
}

}  // namespace

int main(int argc, char** argv) {
  const int threads = argc > 1 ? std::atoi(argv[1]) : 1;
  double best = 0;
  for (int attempt = 0; attempt < 10; ++attempt) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::jthread> others(threads - 1);
    for (std::jthread& other : others) other = std::jthread(with_widest_vectors);
    const double operations = threads * with_widest_vectors();
    others.clear();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::max(best, operations / taken.count());
  }
  std::printf("%f\n", best / 1e9);
}

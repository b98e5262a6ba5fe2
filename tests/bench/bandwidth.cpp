// Prints the most bytes a second that threads read from a buffer of a given size.
//
//   bench-bandwidth THREADS BYTES

#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>

namespace {

using Line [[gnu::vector_size(64)]] = uint64_t;

constexpr int kPasses = 2;

// One core keeps more reads in flight when they follow several streams.
#ifdef __x86_64__
[[gnu::target_clones("avx512f", "avx2", "default")]]
#endif
void read_lines(const Line* lines, size_t count, size_t streams) {
  const size_t each = count / streams;
  Line sum = {};
  for (int pass = 0; pass < kPasses; ++pass) {
    for (size_t i = 0; i < each; ++i) {
      for (size_t stream = 0; stream < streams; ++stream) sum += lines[stream * each + i];
    }
  }
  uint64_t total = 0;
  for (size_t lane = 0; lane < sizeof(Line) / sizeof(total); ++lane) total += sum[lane];
  [[maybe_unused]] const volatile uint64_t opaque = total;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return std::fputs("usage: bench-bandwidth THREADS BYTES\n", stderr), 2;
  const size_t threads = std::strtoull(argv[1], nullptr, 10);
  const size_t share = std::strtoull(argv[2], nullptr, 10) / sizeof(Line) / threads;
  const size_t bytes = threads * share * sizeof(Line);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return std::perror("bench-bandwidth"), 1;
  madvise(memory, bytes, MADV_HUGEPAGE);
  const auto* lines = static_cast<const Line*>(std::memset(memory, 1, bytes));
  double best = 0;
  for (size_t streams : {1, 4, 8, 1, 4, 8}) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::jthread> others;
    others.reserve(threads);
    for (size_t other = 1; other < threads; ++other) {
      others.emplace_back(read_lines, lines + other * share, share, streams);
    }
    read_lines(lines, share, streams);
    others.clear();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::max(best, kPasses * static_cast<double>(bytes) / taken.count());
  }
  std::printf("%.0f\n", best);
}

#include "mpi/world.h"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <memory>
#include <numeric>

#include "mpi/abi.h"
#include "mpi/disagreement.h"
#include "mpi/signals.h"

namespace tenon::mpi {
namespace {

struct World {
  std::mutex mutex;  // Guards all but the atomics.
  std::atomic<int> rank{-1};
  std::atomic<int> size{-1};
  bool started_mpi = false;
  bool main_thread_only = false;
  MPI_Comm ranks = MPI_COMM_NULL;  // Our own, so that no message can be taken for the host's.
  MPI_Op largest = MPI_OP_NULL;
  MPI_Op smallest = MPI_OP_NULL;
  std::unique_ptr<std::byte[]> buckets;
  std::vector<int> counts;  // By rank.
  std::vector<int> offsets;
};

// MPI itself is one to a process. This is never destroyed, so that exit is safe at any time.
World& world() {
  static auto* const only = new World;
  return *only;
}

void call(int outcome) {
  if (outcome == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(outcome, text.data(), &length);
  throw Failure(TN_DEVICE_LOST, "MPI failed: " + std::string(text.data(), length));
}

bool holds(int (*query)(int*)) {
  int answer = 0;
  call(query(&answer));
  return answer != 0;
}

int joined(int value) {
  if (value < 0) throw Failure(TN_INVALID_ARGUMENT, "this needs a call to mpi_init first");
  return value;
}

void require_running() {
  if (holds(MPI_Finalized)) {
    throw Failure(TN_UNSUPPORTED, "MPI has been finalized, and cannot start again");
  }
  if (world().main_thread_only && !holds(MPI_Is_thread_main)) {
    throw Failure(
        TN_UNSUPPORTED,
        "the host started MPI below MPI_THREAD_SERIALIZED, so only its thread may do this");
  }
}

// MPI_MAX and MPI_MIN may drop a NaN.
template <class T, bool kLargest>
void keep_extremes(const T* from, T* into, int count) {
  for (int i = 0; i < count; ++i) {
    if (std::isnan(from[i]) || (kLargest ? from[i] > into[i] : from[i] < into[i]))
      into[i] = from[i];
  }
}

template <bool kLargest>
void float_extremes(void* from, void* into, int* count, MPI_Datatype* type) {
  if (*type == MPI_FLOAT) {
    keep_extremes<float, kLargest>(static_cast<float*>(from), static_cast<float*>(into), *count);
  } else {
    keep_extremes<double, kLargest>(static_cast<double*>(from), static_cast<double*>(into), *count);
  }
}

struct Arithmetic {
  MPI_Datatype type;
  int64_t bytes;  // Of one of those.
  MPI_Op operation;
};

// Complex numbers are summed as their parts, and integers as unsigned ones, which wrap.
Arithmetic arithmetic_for(tn_dtype dtype, tn_mpi_combiner combiner) {
  bool sums = combiner == TN_MPI_SUM || combiner == TN_MPI_MEAN;
  int64_t bytes = size_of(dtype) / (is_complex(dtype) ? 2 : 1);
  if (is_float(dtype) || is_complex(dtype)) {
    MPI_Op extreme = combiner == TN_MPI_MAX ? world().largest : world().smallest;
    return {bytes == 4 ? MPI_FLOAT : MPI_DOUBLE, bytes, sums ? MPI_SUM : extreme};
  }
  MPI_Op operation = sums ? MPI_SUM : combiner == TN_MPI_MAX ? MPI_MAX : MPI_MIN;
  if (sums || dtype >= TN_U8) return {bytes == 4 ? MPI_UINT32_T : MPI_UINT64_T, bytes, operation};
  return {bytes == 4 ? MPI_INT32_T : MPI_INT64_T, bytes, operation};
}

}  // namespace

void join() {
  World& all = world();
  std::lock_guard guard(all.mutex);
  if (all.rank >= 0) return;
  HostSignals kept;
  all.buckets = std::make_unique_for_overwrite<std::byte[]>(2 * kBucketBytes);
  int level = MPI_THREAD_SINGLE;
  if (!holds(MPI_Initialized)) {
    // Goroutines and green threads change threads between calls.
    call(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level));
    all.started_mpi = true;
  }
  require_running();
  call(MPI_Query_thread(&level));
  all.main_thread_only = level < MPI_THREAD_SERIALIZED;
  require_running();

  int rank = 0;
  int size = 0;
  call(MPI_Comm_dup(MPI_COMM_WORLD, &all.ranks));
  call(MPI_Comm_set_errhandler(all.ranks, MPI_ERRORS_RETURN));
  call(MPI_Comm_rank(all.ranks, &rank));
  call(MPI_Comm_size(all.ranks, &size));
  call(MPI_Op_create(float_extremes<true>, /*commute=*/1, &all.largest));
  call(MPI_Op_create(float_extremes<false>, /*commute=*/1, &all.smallest));
  all.counts.resize(size);
  all.offsets.resize(size);
  all.size = size;
  all.rank = rank;
}

void Exchange::leave() {
  HostSignals kept;
  World& all = world();
  all.rank = -1;
  all.size = -1;
  all.buckets.reset();
  call(MPI_Op_free(&all.largest));
  call(MPI_Op_free(&all.smallest));
  call(MPI_Comm_free(&all.ranks));
  if (all.started_mpi) call(MPI_Finalize());
}

bool has_joined() { return world().rank >= 0; }
int own_rank() { return joined(world().rank); }
int rank_count() { return joined(world().size); }

Exchange::Exchange() : lock_(world().mutex) {
  joined(world().rank);
  require_running();
}

void Exchange::keep_largest(std::span<int64_t> words) {
  call(MPI_Allreduce(MPI_IN_PLACE, words.data(), static_cast<int>(words.size()), MPI_INT64_T,
                     MPI_MAX, world().ranks));
}

std::vector<std::string> Exchange::gather(const std::string& own) {
  std::vector<int>& counts = world().counts;
  std::vector<int>& offsets = world().offsets;
  auto length = static_cast<int>(std::min<int64_t>(std::ssize(own), INT32_MAX / world().size));
  call(MPI_Allgather(&length, 1, MPI_INT, counts.data(), 1, MPI_INT, world().ranks));
  std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  std::string all(offsets.back() + counts.back(), '\0');
  call(MPI_Allgatherv(own.data(), length, MPI_CHAR, all.data(), counts.data(), offsets.data(),
                      MPI_CHAR, world().ranks));
  std::vector<std::string> texts(counts.size());
  for (size_t rank = 0; rank < texts.size(); ++rank) {
    texts[rank] = all.substr(offsets[rank], counts[rank]);
  }
  return texts;
}

void Exchange::confirm(tn_code code, const std::string& failure) {
  int64_t worst = code;
  keep_largest({&worst, 1});
  if (worst != TN_OK) throw Failure(static_cast<tn_code>(worst), by_ranks(gather(failure)));
}

void Exchange::broadcast(std::span<std::byte> data, int root) {
  for (int64_t done = 0; done < std::ssize(data); done += kBucketBytes) {
    auto count = static_cast<int>(std::min(kBucketBytes, std::ssize(data) - done));
    call(MPI_Bcast(&data[done], count, MPI_BYTE, root, world().ranks));
  }
}

void Exchange::broadcast(std::string& text, int root) {
  uint64_t length = text.size();
  call(MPI_Bcast(&length, 1, MPI_UINT64_T, root, world().ranks));
  text.resize(length);
  broadcast(std::as_writable_bytes(std::span(text)), root);
}

std::byte* Exchange::outgoing() const { return world().buckets.get(); }
std::byte* Exchange::incoming() const { return world().buckets.get() + kBucketBytes; }

// MPI_Allreduce may round differently on each rank. Here one rank combines each element.
void Exchange::all_reduce(int64_t bytes, tn_dtype dtype, tn_mpi_combiner combiner) {
  World& all = world();
  auto [type, element_bytes, operation] = arithmetic_for(dtype, combiner);
  auto start_of = [&, count = bytes / element_bytes](int rank) { return count * rank / all.size; };
  for (int rank = 0; rank < all.size; ++rank) {
    all.offsets[rank] = static_cast<int>(start_of(rank));
    all.counts[rank] = static_cast<int>(start_of(rank + 1) - start_of(rank));
  }
  std::byte* own = incoming() + start_of(all.rank) * element_bytes;
  call(MPI_Reduce_scatter(outgoing(), own, all.counts.data(), type, operation, all.ranks));
  call(MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, incoming(), all.counts.data(),
                      all.offsets.data(), type, all.ranks));
}

void Exchange::reduce_scatter(int64_t part_bytes, tn_dtype dtype, tn_mpi_combiner combiner,
                              void* part) {
  auto [type, element_bytes, operation] = arithmetic_for(dtype, combiner);
  auto count = static_cast<int>(part_bytes / element_bytes);
  call(MPI_Reduce_scatter_block(outgoing(), part, count, type, operation, world().ranks));
}

void Exchange::all_gather(const void* part, int64_t part_bytes) {
  auto count = static_cast<int>(part_bytes);
  call(MPI_Allgather(part, count, MPI_BYTE, incoming(), count, MPI_BYTE, world().ranks));
}

}  // namespace tenon::mpi

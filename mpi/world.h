// The ranks of the job, and the only code that calls MPI.
#pragma once

#include <tenon_mpi.h>

#include <cstddef>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace tenon::mpi {

// Starts MPI, or joins a host that has. Joining again does nothing.
void join();
bool has_joined();

// Both throw unless this process has joined.
int own_rank();
int rank_count();

// The most that one call to MPI carries. It makes the cost of a call negligible, and keeps every
// count within an int.
inline constexpr int64_t kBucketBytes = int64_t{16} << 20;

// The right to talk to the other ranks, which one thread has at a time.
class Exchange {
 public:
  // It sends nothing. See agreement.h for one that all the ranks are known to be in.
  Exchange();

  // Ends MPI only if `join` started it.
  void leave();

  // Replaces each word with the largest that any rank gives.
  void keep_largest(std::span<int64_t> words);
  // Every rank's text.
  std::vector<std::string> gather(const std::string& own);
  // Throws on every rank if any gives a failure.
  void confirm(tn_code code, const std::string& failure);

  void broadcast(std::span<std::byte> data, int root);
  void broadcast(std::string& text, int root);

  // Two buckets, for the data of the calls below.
  std::byte* outgoing() const;
  std::byte* incoming() const;
  // Combines the outgoing buckets into the incoming ones, which get the same bits on every rank.
  // The type is at least 32 bits wide, and a mean is only summed.
  void all_reduce(int64_t bytes, tn_dtype dtype, tn_mpi_combiner combiner);
  // The same for a part for each rank, of which each receives only its own.
  void reduce_scatter(int64_t part_bytes, tn_dtype dtype, tn_mpi_combiner combiner, void* part);
  // Fills the incoming bucket with each rank's part.
  void all_gather(const void* part, int64_t part_bytes);

 private:
  std::unique_lock<std::mutex> lock_;
};

}  // namespace tenon::mpi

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
// Waits for every rank to leave too. It ends MPI only if `join` started it.
void leave();

// Both throw unless this process has joined.
int own_rank();
int rank_count();

// The most that one call to MPI carries. It makes the cost of a call negligible, and keeps every
// count within an int.
inline constexpr int64_t kBucketBytes = int64_t{16} << 20;

// One step that all the ranks take together. A process takes one at a time.
class Exchange {
 public:
  // Returns once every rank has said that it means to do `action` on `operands`. If any says
  // otherwise, it throws on all of them, with what each said.
  explicit Exchange(const std::string& action, std::span<const std::string> operands = {});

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
  std::unique_lock<std::mutex> turn_;
};

}  // namespace tenon::mpi

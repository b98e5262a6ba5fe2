// How a device that runs ahead of the host records its first failure. Both sides include this.
#pragma once

namespace tenon::cuda {

// A number in pieces of 24 bits, lowest first, each beneath the position of the index that it
// describes. The least of each word then belongs to the first position, with no lock.
using Pieces = unsigned long long[3];
constexpr int kPieceBits = 24;

struct Failure {
  // Once the run that failed has ended. It stays until the host has reported it.
  static constexpr unsigned kEarlierRun = ~0U;

  unsigned step;  // 0 if none has failed; steps count from 1.
  Pieces index;   // These start as all ones.
  Pieces size;
  Pieces window;
  Pieces axis;
  Pieces label;
};

// Tells a kernel whether to store: only while `failure->step` lies in [first, last]. That is
// [0, 0], except for a kernel that undoes a step.
struct Guard {
  Failure* failure;  // Null for a step that neither checks indices nor overwrites a variable.
  unsigned first;
  unsigned last;
  unsigned step;  // The kernel's own.
};

// Variables whose new values are in other buffers than their old ones.
struct Restores {
  struct Variable {
    unsigned long long to;  // Addresses.
    unsigned long long from;
    unsigned long long bytes;
  };

  unsigned long long count;
  Variable variables[64];
};

}  // namespace tenon::cuda

// Kernels that are a list of strided copies. They accept any strides.
#pragma once

#include "backend/cpu/kernel.h"
#include "backend/cpu/ranges.h"
#include "kernels/cpu/nest.h"

namespace tenon::cpu {

// A copy between two operands of one shape and type.
class Copy {
 public:
  Copy(const Operand& to, const Operand& from);

  // Does nothing if both begin at one address, as they do in a kernel that runs in place.
  void run(const Launch& launch) const;
  size_t heap_bytes() const { return nest_.heap_bytes(); }

 private:
  Place to_;
  Place from_;
  int64_t element_bytes_;
  Nest nest_;
};

// For kConcatenate and kPad.
KernelBuilder build_transfers;

}  // namespace tenon::cpu

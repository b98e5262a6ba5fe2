// A custom op on a GPU: its inputs come to the host, and its results go back.
#pragma once

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

class Staging;

class CustomStep final : public Kernel {
 public:
  explicit CustomStep(Group group) : group_(std::move(group)) {}

  // Calls back, so no lock may be held, and the caller's own context must be current.
  void run(Session& session, Staging& staging) const;

  size_t retained_bytes() const override;

 private:
  Group group_;
};

}  // namespace tenon::cuda

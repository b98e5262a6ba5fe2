// Builds a plan's steps from their groups. A model's layers repeat, and so can their kernels.
#pragma once

#include <unordered_map>

#include "plan/backend.h"

namespace tenon {

class StepBuilder {
 public:
  // If `shares`, groups that differ only in where their operands lie get one kernel.
  StepBuilder(Backend& backend, int64_t variant, Plan& plan, bool shares)
      : backend_(backend), variant_(variant), plan_(plan), shares_(shares) {}

  // Leaves the group as it was.
  void add(Group& group);

 private:
  struct Hash {
    size_t operator()(const Group& group) const;
  };

  const Kernel* build(const Group& group);
  Step shared_step(Group& group);

  Backend& backend_;
  int64_t variant_;
  Plan& plan_;
  bool shares_;
  std::unordered_map<Group, const Kernel*, Hash> built_;  // Over slots of their own.
};

}  // namespace tenon

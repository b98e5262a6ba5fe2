// The outlines of one function, by range of sizes. Each lives as long as the plan that it came
// with.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "compile/compile.h"

namespace tenon {

class Outlines {
 public:
  struct Compiled {
    Plan plan;
    std::shared_ptr<const Outline> outline;  // If one was made, for the caller to keep.
  };

  // A function that only ever has one set of sizes gets no outline.
  Compiled compile(KeyView key, Backend& backend);

 private:
  std::mutex mutex_;
  bool has_compiled_ = false;
  std::map<std::vector<int64_t>, std::weak_ptr<const Outline>> by_range_;
};

}  // namespace tenon

// A program: a graph frozen between placeholders and outputs, with optional updates.
#pragma once

#include <memory>
#include <span>

#include "runtime/device.h"
#include "runtime/updates.h"

namespace tenon {

class Program {
 public:
  Program(Device& device, TensorSpan inputs, TensorSpan outputs, std::span<const Update> updates);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  size_t input_count() const;
  size_t output_count() const;

  // Threads may run one program at the same time. Throws if either count is wrong.
  void run(Device& device, TensorSpan inputs, std::span<Tensor> outputs) const;

 private:
  struct Frozen;

  std::unique_ptr<Frozen> frozen_;
};

}  // namespace tenon

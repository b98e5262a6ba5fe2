// What the runtime's tests share.
#pragma once

#include <doctest/doctest.h>
#include <malloc.h>

#include <string>
#include <vector>

#include "backend/cpu/cpu_backend.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/shape.h"
#include "runtime/evaluate.h"
#include "runtime/gradients.h"
#include "runtime/host.h"
#include "runtime/program.h"

namespace tenon::testing {

using Doubles = std::vector<double>;

// The sanitizers bring their own allocators, which mallinfo cannot see.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kSeesHeap = false;
#else
inline constexpr bool kSeesHeap = true;
#endif

inline int64_t heap_in_use() {
  struct mallinfo2 heap = mallinfo2();
  return static_cast<int64_t>(heap.uordblks + heap.hblkhd);
}

// The message of the Error that `action` throws, or nothing.
template <class Action>
std::string failure_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

inline bool mentions(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

struct OnDevice {
  Tensor tensor(const Shape& shape, const Doubles& values, DType dtype = DType::kF64) {
    Tensor given =
        from_host(device, DType::kF64, shape, values.data(), values.size() * sizeof(double));
    return constant({dtype, shape}, buffer_of(device, ops::cast(given, dtype)));
  }
  Tensor vector(const Doubles& values, DType dtype = DType::kF64) {
    return tensor({std::ssize(values)}, values, dtype);
  }
  // Different from element to element and from seed to seed, in [-1, 1).
  Tensor varied(const Shape& shape, int seed, DType dtype = DType::kF64) {
    Doubles values(element_count(shape));
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = static_cast<double>((i * 7919 + seed * size_t{104729}) % 2001) / 1000.5 - 1;
    }
    return tensor(shape, values, dtype);
  }
  Ref<Variable> variable(const Tensor& initial, bool trainable = true) {
    return make_variable(device, initial, trainable);
  }

  Doubles values_of(const Tensor& x) {
    Doubles values(element_count(x.shape()));
    to_host(device, x, DType::kF64, values.data(), values.size() * sizeof(double));
    return values;
  }
  void compute(const Tensors& tensors) { evaluate(device, tensors); }
  Tensors run(const Program& program, const Tensors& inputs) {
    Tensors outputs(program.output_count());
    program.run(device, inputs, outputs);
    return outputs;
  }

  int64_t stat(Stat which) const { return device.stat(which); }
  // How much a counter rises while `action` runs.
  template <class Action>
  int64_t rise(Stat which, const Action& action) {
    int64_t before = stat(which);
    action();
    return stat(which) - before;
  }

  Device device{cpu::open_backend()};
};

// The benchmarks' chain: ops that cycle add w, multiply by w, tanh, times 0.25.
inline Tensor chain(Tensor x, const Tensor& w, int ops = 128) {
  for (int i = 0; i < ops; i += 4) x = ops::tanh((x + w) * w) * 0.25;
  return x;
}

}  // namespace tenon::testing

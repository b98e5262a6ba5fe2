// Runs one matmul or convolution group on the CPU back end, over operands in any layout.
#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

#include "backend/cpu/cpu_backend.h"
#include "base/scalar.h"
#include "kernels/cpu/levels.h"

namespace tenon::cpu::matmul_rig {

inline double read(DType dtype, const std::byte* data, int64_t index) {
  auto as = [&]<class T>(T value) {
    std::memcpy(&value, data + index * static_cast<int64_t>(sizeof(T)), sizeof(T));
    return value;
  };
  if (dtype == DType::kF32) return as(0.0F);
  if (dtype == DType::kF16) return float_from_f16(as(uint16_t{}));
  if (dtype == DType::kBf16) return float_from_bf16(as(uint16_t{}));
  return dtype == DType::kF64 ? as(0.0) : static_cast<double>(as(int64_t{}));
}

// Strides that store the axes in `order`, the slowest first, with `gap` elements after each row.
inline Strides strides_in_order(const Shape& shape, const Axes& order, int64_t gap = 0) {
  Strides strides(shape.size());
  int64_t stride = 1;
  for (size_t i = order.size(); i-- > 0;) {
    strides[order[i]] = stride;
    stride = stride * shape[order[i]] + (i + 1 == order.size() ? gap : 0);
  }
  return strides;
}

// An operand and its buffer, which holds NaN wherever the operand has no element.
struct Array {
  void set(int64_t position, double value) const {
    Scalar(value).store(operand.dtype, buffer->data() + position * size_of(operand.dtype));
  }

  Operand operand;
  Ref<Buffer> buffer;
  std::vector<double> values;  // In row-major order.
};

struct Rig {
  // Seeded values in [-1, 1), or small integers.
  Array random(DType dtype, const Shape& shape, const Strides& strides) {
    int64_t first = 0;
    int64_t span = 1;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      int64_t reach = std::max<int64_t>(shape[axis] - 1, 0) * strides[axis];
      first -= std::min<int64_t>(reach, 0);
      span += std::abs(reach);
    }
    Array array{
        {0, first * size_of(dtype), dtype, shape, strides}, dirty(span * size_of(dtype)), {}};
    std::vector<int64_t> positions{first};
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      std::vector<int64_t> finer;
      for (int64_t position : positions) {
        for (int64_t i = 0, size = shape[axis], stride = strides[axis]; i < size; ++i)
          finer.push_back(position + i * stride);
      }
      positions = std::move(finer);
    }
    double scale = dtype == DType::kI64 ? 100 : 1;
    for (int64_t position : positions)
      array.set(position, scale * (static_cast<double>(engine()) / (1 << 30) - 1));
    const std::byte* data = array.buffer->data();
    for (int64_t position : positions) array.values.push_back(read(dtype, data, position));
    return array;
  }
  Array random(DType dtype, const Shape& shape) {
    return random(dtype, shape, contiguous_strides(shape));
  }

  Ref<Buffer> dirty(int64_t bytes) const {
    Ref<Buffer> buffer = backend->pool().allocate(static_cast<size_t>(bytes));
    std::memset(buffer->data(), 0xFF, buffer->bytes());
    return buffer;
  }

  // `group` lacks its inputs and its result's slot. With `total`, the epilogue adds the anchor to
  // that in place, which would show an element that it met twice or never.
  std::vector<double> run(Group group, const std::vector<const Array*>& inputs,
                          const Array* total = nullptr, int32_t overwrites = -1) const {
    Plan plan;
    std::vector<Ref<Buffer>> buffers(Plan::kFirstInputSlot);
    for (const Array* input : inputs) {
      group.inputs.push_back(input->operand);
      group.inputs.back().slot = Plan::kFirstInputSlot + plan.input_count++;
      buffers.push_back(input->buffer);
    }
    Operand& result = group.results[0];
    result.slot = plan.first_output_slot();
    result.strides = contiguous_strides(result.shape);
    plan.outputs.push_back({byte_count(result.dtype, result.shape), overwrites});
    buffers.push_back(dirty(plan.outputs[0].bytes));
    if (total != nullptr) {
      std::memcpy(buffers.back()->data(), total->buffer->data(), buffers.back()->bytes());
      group.loop = {result.shape,
                    {result},
                    {{Opcode::kAnchor, result.dtype},
                     {Opcode::kLoad, result.dtype},
                     {Opcode::kAdd, result.dtype, {0, 1}}},
                    {{2, result.slot, 0}},
                    {},
                    {}};
    }
    plan.steps.push_back({plan.keep(backend->build(group, backend->variant(), plan))});
    backend->note_step(group, *plan.kernels[0], plan);
    std::vector<std::byte*> addresses;
    addresses.reserve(buffers.size());
    for (const Ref<Buffer>& buffer : buffers)
      addresses.push_back(buffer ? buffer->data() : nullptr);
    backend->pool().for_each_retained(
        [](std::byte* memory, size_t bytes) { std::memset(memory, 0xFF, bytes); });
    backend->run(plan, {addresses, buffers});
    backend->pool().set_retain_limit(8 << 20);
    std::vector<double> values(element_count(result.shape));
    for (int64_t i = 0; i < std::ssize(values); ++i)
      values[i] = read(result.dtype, addresses.back(), i);
    return values;
  }

  // Checks a group against `expected` at each level, with and without an epilogue, and that its
  // bits depend on neither the threads nor the cache.
  void check(const Group& group, const std::vector<const Array*>& inputs,
             const std::vector<double>& expected) {
    const Operand& result = group.results[0];
    Array total = random(result.dtype, result.shape);
    std::vector<double> expected_total = expected;
    for (size_t i = 0; i < expected.size(); ++i) expected_total[i] += total.values[i];
    double bound = result.dtype == DType::kF32 ? 1e-5 : 1e-13;
    for (Simd level : kLevels) {
      if (!is_supported(level)) continue;
      CAPTURE(name(level));
      backend->set_option(Option::kSimd, static_cast<int64_t>(level));
      for (const Array* input : inputs) input->buffer->forget_derived();
      backend->set_option(Option::kThreads, 1);
      std::vector<double> first = run(group, inputs);
      CHECK(scaled_error(first, expected) <= bound);
      for (int threads : {2, 7}) {
        backend->set_option(Option::kThreads, threads);
        CHECK((run(group, inputs) == first));
      }
      CHECK(scaled_error(run(group, inputs, &total), expected_total) <= bound);
    }
  }

  // The largest difference, over max(1, the largest expected magnitude). NaN counts as infinite.
  static double scaled_error(const std::vector<double>& got, const std::vector<double>& expected) {
    double error = 0;
    double scale = 1;
    for (size_t i = 0; i < expected.size(); ++i) {
      if (std::isnan(got[i])) return INFINITY;
      error = std::max(error, std::abs(got[i] - expected[i]));
      scale = std::max(scale, std::abs(expected[i]));
    }
    return error / scale;
  }

  std::unique_ptr<Backend> backend = open_backend();
  std::minstd_rand engine{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
};

inline Group dot_group(DType dtype, const Shape& result, int64_t batch_axes = 0,
                       int64_t inner_axes = 1) {
  return {Primitive::kDot,
          pack(attr::Dot{batch_axes, inner_axes}),
          {},
          {{0, 0, dtype, result, {}}},
          {}};
}

}  // namespace tenon::cpu::matmul_rig

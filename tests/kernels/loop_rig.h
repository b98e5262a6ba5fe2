// Builds loops, and runs groups on the CPU back end over memory that faults past its end.
#pragma once

#include <doctest/doctest.h>

#include <cstring>
#include <memory>
#include <random>
#include <vector>

#include "backend/cpu/cpu_backend.h"
#include "kernels/cpu/levels.h"

// A test case for each SIMD level, with a body that takes `level`. Those that the host lacks are
// reported as skipped.
#define TEST_EACH_LEVEL(title) TEST_EACH_LEVEL_AS(title, DOCTEST_ANONYMOUS(at_level_))
#define TEST_EACH_LEVEL_AS(title, body)                \
  static void body(tenon::Simd level);                 \
  TEST_ONE_LEVEL(title " (portable)", body, kPortable) \
  TEST_ONE_LEVEL(title " (NEON)", body, kNeon)         \
  TEST_ONE_LEVEL(title " (AVX2)", body, kAvx2)         \
  TEST_ONE_LEVEL(title " (AVX-512)", body, kAvx512)    \
  static void body(tenon::Simd level)
#define TEST_ONE_LEVEL(title, body, level)                                         \
  TEST_CASE(title* doctest::skip(!tenon::cpu::is_supported(tenon::Simd::level))) { \
    body(tenon::Simd::level);                                                      \
  }

namespace tenon::cpu::loop_rig {

// An element's bytes, in the lowest of these.
using Bits = uint64_t;
using Column = std::vector<Bits>;
using Random = std::mt19937_64;

Bits bits_of(DType dtype, double value);
long double value_of(DType dtype, Bits bits);

// Zeros, ones, ends of ranges, ties and their neighbours.
Column edge_values(DType dtype);
// Any bits that are an element.
Column random_bits(DType dtype, int64_t count, Random& random);
// Whole numbers if the type has no others.
Column random_values(DType dtype, int64_t count, double low, double high, Random& random);

// The index of the first difference, or -1. Any NaN equals any other.
int64_t first_difference(DType dtype, const Column& got, const Column& expected);

// Elements, directly before a page that cannot be read.
class Array {
 public:
  Array(DType dtype, const Column& elements);

  std::byte* data() const { return data_; }
  Column elements() const;

  DType dtype;

 private:
  size_t count_;
  std::shared_ptr<void> mapping_;
  std::byte* data_;
};

// A group and its memory.
class Bench {
 public:
  Bench() = default;
  explicit Bench(const Shape& shape) { group.loop.shape = shape; }

  // Makes a slot that holds `elements`. A window with negative strides ends at their start.
  Operand operand(DType dtype, const Column& elements, const Shape& shape, const Strides& strides);
  Operand operand(DType dtype, const Column& elements, const Shape& shape) {
    return operand(dtype, elements, shape, contiguous_strides(shape));
  }
  // Makes a slot whose every byte is 0xA5.
  Operand blank(DType dtype, const Shape& shape);

  // Each adds an instruction, and returns its value.
  int32_t load(const Operand& from, Opcode opcode = Opcode::kLoad);
  int32_t load(DType dtype, const Column& elements) {
    return load(operand(dtype, elements, group.loop.shape));
  }
  int32_t splat(DType dtype, Bits element);
  int32_t apply(Opcode opcode, int32_t a, int32_t b = 0, int32_t c = 0);
  int32_t cast(int32_t value, DType dtype);
  DType dtype_of(int32_t value) const { return group.loop.code[value].dtype; }

  // Each returns the slot that it writes.
  uint32_t store(int32_t value, int64_t step = 1);
  uint32_t reduce(int32_t value, Combiner combiner);

  // Each starts from the slots' first contents.
  void run(Simd level, int threads = 1);
  void run(Backend& backend);
  std::vector<std::byte*> reset();

  Column read(uint32_t slot) const { return arrays_[slot - Plan::kFirstInputSlot].elements(); }
  const Array& array(uint32_t slot) const { return arrays_[slot - Plan::kFirstInputSlot]; }
  const std::vector<Column>& first_contents() const { return first_contents_; }

  Group group;

 private:
  int32_t add(const Instruction& instruction);

  std::vector<Column> first_contents_;
  std::vector<Array> arrays_;
  bool has_run_ = false;
};

// How many elements a window with these strides spans.
int64_t span_of(const Shape& shape, const Strides& strides);

}  // namespace tenon::cpu::loop_rig

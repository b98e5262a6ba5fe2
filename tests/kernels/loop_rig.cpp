#include "loop_rig.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/scalar.h"

namespace tenon::cpu::loop_rig {
namespace {

Bits truncated(DType dtype, Bits bits) {
  return dtype == DType::kBool ? bits & 1 : bits & (~Bits{0} >> (64 - 8 * size_of(dtype)));
}

}  // namespace

Bits bits_of(DType dtype, double value) {
  Bits bits = 0;
  Scalar(value).store(dtype, &bits);
  return bits;
}

long double value_of(DType dtype, Bits bits) {
  if (dtype == DType::kF64) return std::bit_cast<double>(bits);
  if (dtype == DType::kF32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (dtype == DType::kF16) return float_from_f16(static_cast<uint16_t>(bits));
  if (dtype == DType::kBf16) return float_from_bf16(static_cast<uint16_t>(bits));
  if (!info(dtype).is_signed) return bits;
  int64_t spare = 64 - 8 * size_of(dtype);
  return static_cast<int64_t>(bits << spare) >> spare;
}

Column edge_values(DType dtype) {
  Column values;
  for (double size :
       {0.0,  0.5,   1.0,     1.5,    2.0,    3.0,    7.0,    31.0,   32.0,   63.0,
        64.0, 256.0, 65520.0, 0x1p23, 0x1p31, 0x1p32, 0x1p53, 0x1p63, 0x1p64, double{INFINITY}}) {
    for (double value : {size, -size}) {
      for (int step : {0, -1, 1}) values.push_back(truncated(dtype, bits_of(dtype, value) + step));
    }
  }
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

Column random_bits(DType dtype, int64_t count, Random& random) {
  Column values(count);
  for (Bits& value : values) value = truncated(dtype, random());
  return values;
}

Column random_values(DType dtype, int64_t count, double low, double high, Random& random) {
  if (dtype == DType::kBool) return random_bits(dtype, count, random);
  Column values(count);
  for (Bits& value : values) {
    value = bits_of(dtype, low + (high - low) * 0x1p-64 * static_cast<double>(random()));
  }
  return values;
}

int64_t first_difference(DType dtype, const Column& got, const Column& expected) {
  REQUIRE(got.size() == expected.size());
  if (got == expected) return -1;
  for (int64_t i = 0; i < std::ssize(got); ++i) {
    if (got[i] == expected[i]) continue;
    if (!std::isnan(value_of(dtype, got[i])) || !std::isnan(value_of(dtype, expected[i]))) return i;
  }
  return -1;
}

Array::Array(DType type, const Column& elements) : dtype(type), count_(elements.size()) {
  auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  size_t size = size_of(dtype);
  size_t readable = (count_ * size + page - 1) / page * page;
  void* start = mmap(nullptr, readable + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(start != MAP_FAILED);
  mapping_.reset(start, [=](void* memory) { munmap(memory, readable + page); });
  if (readable > 0) REQUIRE(mprotect(start, readable, PROT_READ | PROT_WRITE) == 0);
  data_ = static_cast<std::byte*>(start) + readable - count_ * size;
  for (size_t i = 0; i < count_; ++i) std::memcpy(data_ + i * size, &elements[i], size);
}

Column Array::elements() const {
  Column elements(count_);
  size_t size = size_of(dtype);
  for (size_t i = 0; i < count_; ++i) std::memcpy(&elements[i], data_ + i * size, size);
  return elements;
}

int64_t span_of(const Shape& shape, const Strides& strides) {
  int64_t span = 1;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    span += (shape[axis] - 1) * std::abs(strides[axis]);
  }
  return span;
}

Operand Bench::operand(DType dtype, const Column& elements, const Shape& shape,
                       const Strides& strides) {
  int64_t first = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (strides[axis] < 0) first -= (shape[axis] - 1) * strides[axis];
  }
  auto slot = static_cast<uint32_t>(Plan::kFirstInputSlot + arrays_.size());
  first_contents_.push_back(elements);
  arrays_.emplace_back(dtype, elements);
  return {slot, first * size_of(dtype), dtype, shape, strides};
}

Operand Bench::blank(DType dtype, const Shape& shape) {
  Bits filler = Bits{0xA5A5A5A5A5A5A5A5} >> (64 - 8 * size_of(dtype));
  return operand(dtype, Column(element_count(shape), filler), shape);
}

int32_t Bench::add(const Instruction& instruction) {
  group.loop.code.push_back(instruction);
  return static_cast<int32_t>(group.loop.code.size() - 1);
}

int32_t Bench::load(const Operand& from, Opcode opcode) {
  if (opcode == Opcode::kAnchor) return add({opcode, from.dtype});
  group.loop.loads.push_back(from);
  return add({opcode, from.dtype, {static_cast<int32_t>(group.loop.loads.size() - 1)}});
}

int32_t Bench::splat(DType dtype, Bits element) {
  return load(operand(dtype, {element}, group.loop.shape, Strides(group.loop.shape.size())));
}

int32_t Bench::apply(Opcode opcode, int32_t a, int32_t b, int32_t c) {
  DType dtype = is_comparison(opcode) ? DType::kBool : dtype_of(opcode == Opcode::kSelect ? b : a);
  return add({opcode, dtype, {a, b, c}});
}

int32_t Bench::cast(int32_t value, DType dtype) { return add({Opcode::kCast, dtype, {value}}); }

uint32_t Bench::store(int32_t value, int64_t step) {
  uint32_t slot = blank(dtype_of(value), {element_count(group.loop.shape) * step}).slot;
  group.loop.stores.push_back({value, slot, 0, step});
  return slot;
}

uint32_t Bench::reduce(int32_t value, Combiner combiner) {
  uint32_t slot = blank(dtype_of(value), {group.loop.extent.outer, group.loop.extent.inner}).slot;
  group.loop.reductions.push_back({combiner, value, slot, 0});
  return slot;
}

std::vector<std::byte*> Bench::reset() {
  std::vector<std::byte*> addresses(Plan::kFirstInputSlot);
  for (size_t i = 0; i < arrays_.size(); ++i) {
    if (has_run_) arrays_[i] = Array(arrays_[i].dtype, first_contents_[i]);
    addresses.push_back(arrays_[i].data());
  }
  has_run_ = true;
  return addresses;
}

void Bench::run(Simd level, int threads) {
  std::unique_ptr<Backend> backend = open_backend();
  backend->set_option(Option::kSimd, static_cast<int64_t>(level));
  backend->set_option(Option::kThreads, threads);
  run(*backend);
}

void Bench::run(Backend& backend) {
  Plan plan;
  plan.steps.push_back({plan.keep(backend.build(group, backend.variant(), plan))});
  std::vector<std::byte*> addresses = reset();
  backend.run(plan, {addresses, {}});
}

}  // namespace tenon::cpu::loop_rig

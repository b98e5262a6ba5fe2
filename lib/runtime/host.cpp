#include "runtime/host.h"

#include <algorithm>

#include "memory/reading.h"
#include "ops/elementwise.h"
#include "ops/quantized.h"
#include "runtime/evaluate.h"
#include "runtime/representable.h"
#include "runtime/turns.h"

namespace tenon {
namespace {

void check_host_memory(const Type& type, const void* data, size_t bytes) {
  if (is_symbolic(type.shape)) {
    fail(Code::kInvalidArgument, type, " has a symbolic size, so only a program can compute it");
  }
  int64_t needed = byte_count(type.dtype, type.shape);
  if (bytes != static_cast<size_t>(needed)) {
    auto size = static_cast<size_t>(size_of(type.dtype));
    if (bytes % size != 0) {
      fail(Code::kInvalidArgument, type, " takes ", needed, " bytes, but bytes is ", bytes);
    }
    // A wrapper's user counts in elements, and never sees `bytes`.
    fail(Code::kInvalidArgument, type, " has ", element_count(type.shape), " elements (", needed,
         " bytes), but the data has ", bytes / size, " (", bytes, " bytes)");
  }
  if (data == nullptr && bytes > 0) fail(Code::kInvalidArgument, "data is null");
}

}  // namespace

Tensor from_host(Device& device, DType dtype, IntSpan shape, const void* data, size_t bytes) {
  validate_shape(dtype, shape);
  Type type = {dtype, shape};
  check_host_memory(type, data, bytes);
  Ref<Buffer> buffer = allocate_beside_runs(device, static_cast<int64_t>(bytes));
  if (bytes > 0) device.backend().upload(*buffer, data);

  // Kernels count on a bool being 0 or 1.
  std::span elements(static_cast<const uint8_t*>(data), dtype == DType::kBool ? bytes : 0);
  if (std::ranges::any_of(elements, [](uint8_t element) { return element > 1; })) {
    return ops::cast(constant({DType::kU8, shape}, std::move(buffer)), DType::kBool);
  }
  return constant(std::move(type), std::move(buffer));
}

void to_host(const Work& work, const Tensor& tensor, DType dtype, void* data, size_t bytes) {
  validate_shape(dtype, tensor.shape());
  check_host_memory({dtype, tensor.shape()}, data, bytes);
  if (dtype != tensor.dtype()) evaluate(work, {&tensor, 1});
  if (bytes > 0 && !is_always_representable(tensor.dtype(), dtype)) {
    Ref<Buffer> original = on_host(work, buffer_of(work, tensor));
    auto original_bytes = static_cast<size_t>(byte_count(tensor.dtype(), tensor.shape()));
    require_representable({original->data(), original_bytes}, tensor.dtype(), dtype);
  }
  Ref<Buffer> buffer = buffer_of(work, dtype == tensor.dtype() ? tensor : ops::cast(tensor, dtype));
  if (bytes > 0) work.device.backend().download(data, *buffer, bytes);
}

// The only borrowed host memory that a GPU meets is a custom family's token, which stays there.
Ref<Buffer> resident(Device& device, Ref<Buffer> buffer) {
  if (!buffer->is_on_host() || buffer->is_borrowed() || device.backend().place().is_host()) {
    return buffer;
  }
  Ref<Buffer> copy = device.allocate(static_cast<int64_t>(buffer->bytes()));
  device.backend().upload(*copy, on_host(device, buffer)->data());
  return copy;
}

Ref<Buffer> sound_buffer(const Work& work, const Tensor& tensor) {
  Ref<Buffer> buffer = buffer_of(work, tensor);
  work.device.backend().confirm(*buffer);
  return buffer;
}

Ref<Buffer> finished_buffer(const Work& work, const Tensor& tensor) {
  Ref<Buffer> buffer = sound_buffer(work, tensor);
  work.device.backend().synchronize();
  return buffer;
}

Ref<Buffer> on_host(const Work& work, const Ref<Buffer>& buffer) {
  if (Ref<Buffer> view = buffer->is_on_host() ? view_if_plain(*buffer) : Ref<Buffer>()) return view;
  Backend& backend = work.device.backend();
  size_t bytes = buffer->bytes();
  Ref<Buffer> copy = backend.place().is_host()
                         ? allocate_beside_runs(work, static_cast<int64_t>(bytes))
                         : Pool::open_on_host()->allocate(bytes);
  copy->mark_spent();
  if (buffer->is_on_host()) {
    copy_plainly(copy->data(), *buffer, bytes);
  } else {
    backend.download(copy->data(), *buffer, bytes);
  }
  return copy;
}

Tensor copy_to(Device& target, const Work& source, const Tensor& tensor) {
  if (auto own = ops::as_quantized(tensor)) {
    return record_again(tensor.node(), {copy_to(target, source, own->tiles)})[0];
  }
  Backend& backend = target.backend();
  bool same_place = backend.place() == source.device.backend().place();
  Ref<Buffer> buffer = same_place ? finished_buffer(source, tensor) : buffer_of(source, tensor);
  Ref<Buffer> copy = allocate_beside_runs(target, byte_count(tensor.dtype(), tensor.shape()));
  Tensor result = constant(tensor.type(), copy);
  result.node().lineage.absent_gradient = tensor.node().lineage.absent_gradient;
  if (copy->bytes() == 0) return result;
  if (same_place) {
    backend.copy(*copy, *buffer);
  } else if (copy->is_on_host()) {
    source.device.backend().download(copy->data(), *buffer, copy->bytes());
  } else {
    backend.upload(*copy, on_host(source, buffer)->data());
  }
  return result;
}

}  // namespace tenon

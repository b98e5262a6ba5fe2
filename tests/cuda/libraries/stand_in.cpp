#include "stand_in.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "../simulator/simulator.h"

namespace tenon::stand_in {
namespace {

// Abandons enqueued work whose memory the simulator has refused, with a finding of its own.
struct Unreachable {};

double load(Type type, const void* from) {
  switch (type) {
    case Type::kF16:
      return __half2float(*static_cast<const __half*>(from));
    case Type::kBf16:
      return __bfloat162float(*static_cast<const __nv_bfloat16*>(from));
    case Type::kF32:
      return *static_cast<const float*>(from);
    default:
      return *static_cast<const double*>(from);
  }
}

// Sums are in f32 on their way to a half.
void store(Type type, double value, void* to) {
  switch (type) {
    case Type::kF16:
      *static_cast<__half*>(to) = __float2half(static_cast<float>(value));
      break;
    case Type::kBf16:
      *static_cast<__nv_bfloat16*>(to) = __float2bfloat16(static_cast<float>(value));
      break;
    case Type::kF32:
      *static_cast<float*>(to) = static_cast<float>(value);
      break;
    default:
      *static_cast<double*>(to) = value;
  }
}

// Calls visit(position, element). `reach` is asked for the whole of a view with no gaps, and for
// each element of any other.
template <class Reach, class Visit>
void for_each_element(const View& view, Reach reach, Visit visit) {
  int64_t size = size_of(view.type);
  auto bytes_at = [&](int64_t offset, int64_t bytes) {
    const void* host = reach(view.address + offset, bytes);
    if (host == nullptr) throw Unreachable();
    return static_cast<std::byte*>(const_cast<void*>(host));
  };
  int64_t distinct = 1;
  for (size_t axis = 0; axis < view.shape.size(); ++axis) {
    if (view.strides[axis] != 0) distinct *= view.shape[axis];
  }
  std::byte* whole = distinct * size == view.span_bytes() ? bytes_at(0, distinct * size) : nullptr;
  Ints index(view.shape.size());
  int64_t offset = 0;
  for (int64_t position = 0, count = view.count(); position < count; ++position) {
    visit(position, whole != nullptr ? whole + offset * size : bytes_at(offset * size, size));
    for (size_t axis = index.size(); axis-- > 0;) {
      offset += view.strides[axis];
      if (++index[axis] < view.shape[axis]) break;
      offset -= index[axis] * view.strides[axis];
      index[axis] = 0;
    }
  }
}

}  // namespace

void require(bool holds, const std::string& complaint) {
  if (!holds) throw Misuse(complaint);
}

bool checked(const char* function, const std::function<void()>& body) {
  try {
    body();
    return true;
  } catch (const Misuse& misuse) {
    simulator_report((std::string(function) + ": " + misuse.what()).c_str());
  } catch (CUresult) {
    // The driver has refused, as a test may have told it to. That is nobody's mistake.
  }
  return false;
}

Handle::Handle() {
  cuCtxGetCurrent(&context);
  require(context != nullptr, "no context is current");
}

void Handle::require_context() const {
  require(Handle().context == context, "the handle belongs to another context");
}

int64_t size_of(Type type) { return type == Type::kF64 ? 8 : type == Type::kF32 ? 4 : 2; }

double round_to(Type type, double value) {
  double bits = 0;
  store(type, value, &bits);
  return load(type, &bits);
}

void round_to_tf32(Doubles& values) {
  constexpr uint32_t kDropped = (1U << 13) - 1;
  for (double& value : values) {
    if (!std::isfinite(value)) continue;
    auto bits = std::bit_cast<uint32_t>(static_cast<float>(value));
    value = std::bit_cast<float>((bits + kDropped / 2 + 1) & ~kDropped);
  }
}

int64_t View::count() const {
  int64_t count = 1;
  for (int64_t size : shape) count *= size;
  return count;
}

int64_t View::span_bytes() const {
  int64_t last = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) last += (shape[axis] - 1) * strides[axis];
  return (last + 1) * size_of(type);
}

bool View::overlaps(const View& other) const {
  return address < other.address + other.span_bytes() && other.address < address + span_bytes();
}

void View::require_alignment(int64_t bytes, const std::string& name) const {
  require(address != 0, name + " is null");
  require(address % bytes == 0 && address % size_of(type) == 0,
          name + " was promised to be aligned to " + std::to_string(bytes) + " bytes");
}

Doubles View::read() const {
  Doubles values(count());
  for_each_element(*this, simulator_read,
                   [&](int64_t i, const void* element) { values[i] = load(type, element); });
  return values;
}

void View::write(const Doubles& values) const {
  for_each_element(*this, simulator_write,
                   [&](int64_t i, void* element) { store(type, values[i], element); });
}

void enqueue(CUstream stream, const std::string& name, CUdeviceptr scratch, size_t scratch_bytes,
             std::function<void()> work) {
  require(scratch_bytes == 0 || (scratch != 0 && scratch % 256 == 0),
          "the workspace is not aligned to 256 bytes");
  using Task = std::function<void()>;
  auto* task = new Task([scratch, scratch_bytes, work = std::move(work)] {
    void* host = scratch_bytes > 0 ? simulator_write(scratch, scratch_bytes) : nullptr;
    if (host != nullptr) std::memset(host, 0xff, scratch_bytes);
    try {
      work();
    } catch (Unreachable) {
      return;
    }
  });
  CUresult result = simulator_enqueue(
      stream, name.c_str(), [](void* closure) { (*static_cast<Task*>(closure))(); },
      [](void* closure) { delete static_cast<Task*>(closure); }, task);
  if (result != CUDA_SUCCESS) throw result;
}

}  // namespace tenon::stand_in

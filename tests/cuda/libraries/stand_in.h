// What the stand-ins for cuBLASLt and cuDNN share: their handles, the simulated device's memory as
// doubles, and refusing what the real libraries would.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace tenon::stand_in {

using Ints = std::vector<int64_t>;
using Doubles = std::vector<double>;

struct Misuse : std::runtime_error {
  using runtime_error::runtime_error;
};

void require(bool holds, const std::string& complaint);

// Runs an entry point. A mistake becomes a finding of the simulator, and false.
bool checked(const char* function, const std::function<void()>& body);

// A library's handle, which belongs to the context that it was made in.
struct Handle {
  Handle();
  void require_context() const;

  CUcontext context = nullptr;
  CUstream stream = nullptr;
};

enum class Type : uint8_t { kF16, kBf16, kF32, kF64 };

int64_t size_of(Type type);
double round_to(Type type, double value);
// As tensor cores take their operands.
void round_to_tf32(Doubles& values);

// Elements in device memory. They can be reached only from enqueued work.
struct View {
  int64_t count() const;
  int64_t span_bytes() const;
  bool overlaps(const View& other) const;
  void require_alignment(int64_t bytes, const std::string& name) const;

  // In row-major order of `shape`.
  Doubles read() const;
  void write(const Doubles& values) const;

  CUdeviceptr address = 0;
  Type type = Type::kF32;
  Ints shape;
  Ints strides;
};

// Queues `work`. First it fills the scratch with NaN, which spoils any operand that lies there.
void enqueue(CUstream stream, const std::string& name, CUdeviceptr scratch, size_t scratch_bytes,
             std::function<void()> work);

}  // namespace tenon::stand_in

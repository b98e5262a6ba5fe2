#include "capi/devices.h"

#include <charconv>
#include <optional>

#include "backend/cpu/cpu_backend.h"
#include "backend/cuda/cuda_backend.h"
#include "base/os.h"

namespace tenon::capi {
namespace {

constinit std::atomic<Device*> for_scalars{nullptr};

std::optional<int> cuda_ordinal(std::string_view name) {
  constexpr std::string_view kPrefix = "cuda:";
  if (name == "cuda") return 0;
  if (!name.starts_with(kPrefix)) return std::nullopt;
  name.remove_prefix(kPrefix.size());
  int ordinal = 0;
  auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), ordinal);
  bool is_number = error == std::errc() && end == name.data() + name.size() && name[0] != '-';
  return is_number ? std::optional(ordinal) : std::nullopt;
}

// The first GPU that opens, or else the CPU.
std::unique_ptr<Backend> open_best() {
  for (int ordinal = 0, count = cuda::device_count(); ordinal < count; ++ordinal) {
    try {
      return cuda::open_backend(ordinal);
    } catch (const Error&) {
      continue;  // Opening it by name gives the reason.
    }
  }
  return cpu::open_backend();
}

std::unique_ptr<Backend> open_backend(std::string_view name) {
  if (name == "cpu") return cpu::open_backend();
  if (name == "auto") return open_best();
  if (std::optional<int> ordinal = cuda_ordinal(name)) return cuda::open_backend(*ordinal);
  fail(Code::kInvalidArgument, "\"", name, R"(" is not "cpu", "cuda", "cuda:N" or "auto")");
}

}  // namespace

std::unique_ptr<Device> open_device(std::string_view name) {
  return std::make_unique<Device>(open_backend(name));
}

int cuda_device_count() { return cuda::device_count(); }

Device& scalar_device() {
  Device* device = for_scalars.load(std::memory_order_acquire);
  if (device != nullptr) return *device;

  // A child makes its own, since another thread may have held this one's locks.
  os::around_fork(nullptr, nullptr, [] { for_scalars.store(nullptr, std::memory_order_relaxed); });
  std::unique_ptr<Device> fresh = open_device("cpu");
  return for_scalars.compare_exchange_strong(device, fresh.get()) ? *fresh.release() : *device;
}

}  // namespace tenon::capi

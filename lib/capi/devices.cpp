#include "capi/devices.h"

#include "backend/cpu/cpu_backend.h"
#include "base/os.h"

namespace tenon::capi {
namespace {

constinit std::atomic<Device*> for_scalars{nullptr};

bool names_cuda(std::string_view name) {
  constexpr std::string_view kPrefix = "cuda:";
  return name == "cuda" || (name.starts_with(kPrefix) && name != kPrefix &&
                            name.find_first_not_of("0123456789", kPrefix.size()) == name.npos);
}

}  // namespace

std::unique_ptr<Device> open_device(std::string_view name) {
  if (name == "cpu" || name == "auto") return std::make_unique<Device>(cpu::open_backend());
  if (names_cuda(name)) {
    fail(Code::kDeviceUnavailable, "\"", name,
         "\" needs the CUDA back end, which this build lacks");
  }
  fail(Code::kInvalidArgument, "\"", name, R"(" is not "cpu", "cuda", "cuda:N" or "auto")");
}

Device& scalar_device() {
  Device* device = for_scalars.load(std::memory_order_acquire);
  if (device != nullptr) return *device;

  // A child makes its own, since another thread may have held this one's locks.
  os::around_fork(nullptr, nullptr, [] { for_scalars.store(nullptr, std::memory_order_relaxed); });
  std::unique_ptr<Device> fresh = open_device("cpu");
  return for_scalars.compare_exchange_strong(device, fresh.get()) ? *fresh.release() : *device;
}

}  // namespace tenon::capi

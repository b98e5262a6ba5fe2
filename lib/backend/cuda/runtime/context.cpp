#include "backend/cuda/runtime/context.h"

#include "base/error.h"

namespace tenon::cuda {
namespace {

// Stands for a loss that the back end declares itself, in `lose`.
constexpr CUresult kHalfWritten = CUDA_ERROR_ILLEGAL_STATE;

// Whether the context is beyond use after this. Any call may return one of these for earlier work.
bool is_fault(CUresult result) {
  switch (result) {
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_CONTAINED:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_DEINITIALIZED:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_EXTERNAL_DEVICE:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
    case CUDA_ERROR_TENSOR_MEMORY_LEAK:
      return true;
    default:
      return false;
  }
}

}  // namespace

Current::Current(const Context& context) noexcept
    : driver_(context.driver),
      pushed_(driver_.cuCtxPushCurrent(context.primary_.get()) == CUDA_SUCCESS) {}

Current::~Current() {
  CUcontext popped = nullptr;
  if (pushed_) driver_.cuCtxPopCurrent(&popped);
}

void Free::operator()(std::byte* memory) const noexcept { context->free(memory); }

void Context::Release::operator()(CUcontext /*primary*/) const noexcept {
  context->driver.cuDevicePrimaryCtxRelease(context->gpu.device);
}

// The primary context is the one that other libraries use, so they can share memory with this one.
Context::Context(int ordinal) : gpu(find_gpu(driver, ordinal)) {
  CUcontext primary = nullptr;
  CUresult result = driver.cuDevicePrimaryCtxRetain(&primary, gpu.device);
  if (result != CUDA_SUCCESS) {
    fail(Code::kDeviceUnavailable, gpu.properties.name,
         " cannot be opened: ", describe(driver, result));
  }
  primary_.reset(primary);
  Current current(*this);
  stream_ = new_stream();
}

Context::~Context() { drain(); }

Current Context::enter() const {
  refuse_if_lost();
  return Current(*this);
}

void Context::note_fault(CUresult result) const noexcept {
  CUresult none = CUDA_SUCCESS;
  fault_.compare_exchange_strong(none, result);
}

void Context::refuse_if_lost() const {
  CUresult fault = fault_.load(std::memory_order_relaxed);
  if (fault == CUDA_SUCCESS) return;
  fail(Code::kDeviceLost, "the device is lost: ",
       fault == kHalfWritten ? "a launch failed while variables were being overwritten"
                             : describe(driver, fault));
}

void Context::refuse(CUresult result, std::string_view action) const {
  if (is_fault(result)) note_fault(result);
  refuse_if_lost();
  fail(result == CUDA_ERROR_OUT_OF_MEMORY ? Code::kOutOfMemory : Code::kInternal, action,
       " failed: ", describe(driver, result));
}

void Context::lose() const {
  note_fault(kHalfWritten);
  refuse(kHalfWritten, "a run");
}

void* Context::allocate(size_t bytes) const noexcept {
  Current current(*this);
  CUdeviceptr address = 0;
  CUresult result = gpu.has_memory_pools ? driver.cuMemAllocAsync(&address, bytes, stream())
                                         : driver.cuMemAlloc(&address, bytes);
  if (is_fault(result)) note_fault(result);
  return result == CUDA_SUCCESS ? reinterpret_cast<void*>(address) : nullptr;
}

void Context::free(void* memory) const noexcept {
  Current current(*this);
  if (gpu.has_memory_pools) {
    driver.cuMemFreeAsync(address_of(memory), stream());
  } else {
    drain();
    driver.cuMemFree(address_of(memory));
  }
}

void Context::drain() const noexcept {
  Current current(*this);
  if (CUresult result = driver.cuStreamSynchronize(stream()); is_fault(result)) note_fault(result);
}

Block Context::new_block(size_t bytes) const {
  Block block(static_cast<std::byte*>(allocate(bytes)), {this});
  if (!block) refuse(CUDA_ERROR_OUT_OF_MEMORY, concat("allocating ", bytes, " bytes"));
  return block;
}

// It does not wait for the default stream, which the host program may keep busy.
Owned<CUstream_st> Context::new_stream() const {
  CUstream stream = nullptr;
  check(driver.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), "creating a stream");
  return {stream, {this, driver.cuStreamDestroy}};
}

Owned<CUevent_st> Context::new_event(CUevent_flags flags) const {
  CUevent event = nullptr;
  check(driver.cuEventCreate(&event, flags), "creating an event");
  return {event, {this, driver.cuEventDestroy}};
}

void Context::record(const Owned<CUevent_st>& event) const {
  check(driver.cuEventRecord(event.get(), stream()), "recording an event");
}

// Any failed wait loses the device, since the state of the queued work is then unknown.
void Context::check_wait(CUresult result) const {
  if (result != CUDA_SUCCESS) note_fault(result);
  refuse_if_lost();
}

void Context::wait(const Owned<CUevent_st>& event) const {
  check_wait(driver.cuEventSynchronize(event.get()));
}

void Context::synchronize() const { check_wait(driver.cuStreamSynchronize(stream())); }

}  // namespace tenon::cuda

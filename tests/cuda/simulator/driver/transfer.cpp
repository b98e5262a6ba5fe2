// The driver API's allocations, copies and fills.
#include "driver/driver.h"

namespace simulator {
namespace {

uint64_t address_of(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

// Null unless the address is in an allocation that the program still owns.
Region* region_at(uint64_t address) {
  const Allocation* allocation = driver().memory.find(address);
  const auto found = driver().regions.find(allocation != nullptr ? allocation->address : 0);
  return found == driver().regions.end() || found->second.is_freed ? nullptr : &found->second;
}

void check_range(uint64_t address, uint64_t bytes) {
  require(region_at(address) != nullptr && driver().memory.find(address)->holds(address, bytes),
          "out-of-bounds: the range is not inside one live allocation");
}

// Whether host memory is of the kind that the device cannot reach.
bool is_pageable(const void* pointer, uint64_t bytes) {
  require(pointer != nullptr && !Memory::is_device_address(address_of(pointer)),
          "that is no host address");
  if (region_at(address_of(pointer)) == nullptr) return true;
  check_range(address_of(pointer), bytes);
  return false;
}

CUresult allocate(CUdeviceptr* address, uint64_t bytes, bool is_pinned) {
  Context& context = current_context();
  require(bytes != 0, "the size is zero");
  const uint64_t capacity = context.device.memory_bytes;
  if (!is_pinned && (bytes > capacity || context.allocated_bytes > capacity - bytes)) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
  *address = driver().memory.allocate(bytes, is_pinned).address;
  driver().regions[*address] = {&context, bytes, is_pinned, false, 0, {}};
  if (!is_pinned) context.allocated_bytes += bytes;
  return CUDA_SUCCESS;
}

Region& give_up(uint64_t address, bool is_pinned) {
  Region* region = driver().regions.contains(address) ? region_at(address) : nullptr;
  if (region == nullptr || region->is_pinned != is_pinned) {
    fail(CUDA_ERROR_INVALID_VALUE, "that is no live allocation of this kind");
  }
  region->is_freed = true;
  if (!is_pinned) region->context->allocated_bytes -= region->bytes;
  return *region;
}

// As on a real device, this waits for all the work of the allocation's context.
void free_now(uint64_t address, bool is_pinned) {
  if (address == 0) return;
  forbid_strict_captures();
  run_all(*give_up(address, is_pinned).context);
  release_region(address);
}

void copy_on_device(CUdeviceptr to, CUdeviceptr from, uint64_t bytes, CUstream stream) {
  if (bytes == 0) return;
  check_range(to, bytes);
  check_range(from, bytes);
  require(!Extent{to, to + bytes}.overlaps({from, from + bytes}), "the ranges overlap");
  Work work{"a copy", [=] { driver().memory.copy(to, from, bytes); }};
  if (!Memory::is_device_address(from)) work.pinned_source = {from, from + bytes};
  enqueue(stream, std::move(work));
  ++driver().counters["copies"];
}

// Pageable memory is staged before the call returns. A graph would read it at some later time.
void copy_to_device(CUdeviceptr to, const void* from, uint64_t bytes, CUstream stream) {
  if (bytes == 0) return;
  if (!is_pageable(from, bytes)) return copy_on_device(to, address_of(from), bytes, stream);
  check_range(to, bytes);
  forbid_capture(*find_stream(stream));
  const auto* first = static_cast<const std::byte*>(from);
  enqueue(stream, {"a copy", [to, staged = std::vector(first, first + bytes)] {
                     std::memcpy(driver().memory.access(to, staged.size(), Access::kWrite),
                                 staged.data(), staged.size());
                   }});
  ++driver().counters["copies"];
}

CUresult finish(CUstream stream) {
  run_until(end_of(find_stream(stream)));
  return outcome_of_wait(current_context());
}

// A copy to pageable memory is over when the call returns.
CUresult copy_to_host(void* to, CUdeviceptr from, uint64_t bytes, CUstream stream) {
  if (bytes == 0) return CUDA_SUCCESS;
  if (!is_pageable(to, bytes)) {
    copy_on_device(address_of(to), from, bytes, stream);
    return CUDA_SUCCESS;
  }
  check_range(from, bytes);
  forbid_capture(*find_stream(stream));
  enqueue(stream, {"a copy", [=] {
                     std::memcpy(to, driver().memory.access(from, bytes, Access::kRead), bytes);
                   }});
  ++driver().counters["copies"];
  return finish(stream);
}

void fill(CUdeviceptr to, uint32_t value, uint64_t width, uint64_t count, CUstream stream) {
  if (count == 0) return;
  require(to % width == 0, "the address is misaligned");
  check_range(to, width * count);
  enqueue(stream, {"a fill", [=] {
                     std::byte* data = driver().memory.access(to, width * count, Access::kWrite);
                     for (uint64_t i = 0; i < width * count; ++i) {
                       data[i] = static_cast<std::byte>(value >> 8 * (i & (width - 1)));
                     }
                   }});
}

}  // namespace

extern "C" {

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  return call(__func__, [&] {
    forbid_strict_captures();
    return allocate(address, bytes, false);
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  return call(__func__, Needs::kContext, [&] { free_now(address, false); });
}

// A real graph may own allocations. That is not simulated.
CUresult cuMemAllocAsync(CUdeviceptr* address, size_t bytes, CUstream stream) {
  return call(__func__, [&] {
    forbid_capture(*find_stream(stream));
    const CUresult result = allocate(address, bytes, false);
    if (result == CUDA_SUCCESS) enqueue(stream, {.name = "its allocation", .claimed = *address});
    return result;
  });
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return call(__func__, Needs::kContext, [&] {
    forbid_capture(*find_stream(stream));
    give_up(address, false);
    enqueue(stream, {.name = "a free", .claimed = address, .frees_claimed = true});
  });
}

CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return call(__func__, [&] {
    forbid_strict_captures();
    CUdeviceptr address = 0;
    const CUresult result = allocate(&address, bytes, true);
    *pointer = reinterpret_cast<void*>(address);
    return result;
  });
}

CUresult cuMemAllocHost(void** pointer, size_t bytes) { return cuMemHostAlloc(pointer, bytes, 0); }

CUresult cuMemFreeHost(void* pointer) {
  return call(__func__, Needs::kContext, [&] { free_now(address_of(pointer), true); });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* pointer, unsigned /*flags*/) {
  return call(__func__, [&] {
    require(!is_pageable(pointer, 1), "the memory is not pinned");
    *address = address_of(pointer);
  });
}

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  return call(__func__, [&] {
    *total = current_context().device.memory_bytes;
    *free = *total - std::min(*total, current_context().allocated_bytes);
  });
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  return call(__func__, Needs::kInitialisation, [&] {
    const Region* region = region_at(address);
    if (region == nullptr) return CUDA_ERROR_INVALID_VALUE;
    const auto answer = [&](auto found) {
      std::memcpy(value, &found, sizeof found);
      return CUDA_SUCCESS;
    };
    switch (attribute) {
      case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return answer(region->context->ordinal);
      case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
        return answer(region->bytes);
      case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        return answer(driver().memory.find(address)->address);
      case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return answer(region->is_pinned ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
      default:
        fail(CUDA_ERROR_INVALID_VALUE, "attribute %d is not simulated", attribute);
    }
  });
}

// From pageable memory even this returns before the bytes have arrived.
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  return call(__func__, [&] {
    copy_to_device(to, from, bytes, nullptr);
    return bytes == 0 || is_pageable(from, bytes) ? CUDA_SUCCESS : finish(nullptr);
  });
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return call(__func__, [&] {
    const CUresult result = copy_to_host(to, from, bytes, nullptr);
    return bytes == 0 || is_pageable(to, bytes) ? result : finish(nullptr);
  });
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return call(__func__, [&] { copy_on_device(to, from, bytes, nullptr); });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return call(__func__, [&] { copy_to_device(to, from, bytes, stream); });
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return call(__func__, [&] { return copy_to_host(to, from, bytes, stream); });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return call(__func__, [&] { copy_on_device(to, from, bytes, stream); });
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
  return call(__func__, [&] { fill(to, value, 1, count, nullptr); });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  return call(__func__, [&] { fill(to, value, 1, count, stream); });
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  return call(__func__, [&] { fill(to, value, 4, count, stream); });
}

}  // extern "C"
}  // namespace simulator

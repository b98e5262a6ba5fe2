// The frame of a call, and the driver API's contexts.
#include "driver/driver.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace simulator {
namespace {

std::vector<Context*>& context_stack() {
  thread_local std::vector<Context*> stack;
  return stack;
}

// The errors that a kernel raises as it runs.
bool is_sticky(CUresult error) {
  return error == CUDA_ERROR_ILLEGAL_ADDRESS || error == CUDA_ERROR_LAUNCH_TIMEOUT ||
         error == CUDA_ERROR_ASSERT || error == CUDA_ERROR_ECC_UNCORRECTABLE ||
         (error >= CUDA_ERROR_HARDWARE_STACK_ERROR && error <= CUDA_ERROR_LAUNCH_FAILED);
}

Context* context_of(CUcontext handle) {
  for (Context& context : driver().contexts) {
    if (handle == reinterpret_cast<CUcontext>(&context)) return &context;
  }
  fail(CUDA_ERROR_INVALID_CONTEXT, "that is no context");
}

// A real context takes what is left with it. But others may keep a primary context alive, so a
// library that counts on that leaks.
void close(Context& context) {
  Driver& state = driver();
  run_all(context);
  std::map<std::string, int> leaks;
  std::erase_if(state.objects, [&](const auto& entry) {
    return entry.second->context == &context && ++leaks[entry.second->kind] > 0;
  });
  std::vector<uint64_t> addresses;
  for (const auto& [address, region] : state.regions) {
    if (region.context == &context) addresses.push_back(address);
  }
  for (uint64_t address : addresses) {
    ++leaks["allocations"];
    release_region(address);
  }
  for (const auto& [kind, count] : leaks) {
    report(text("leak: the context was released with live %s (%d)", kind.c_str(), count));
  }
  context.streams.clear();
  context.allocated_bytes = 0;
  context.fault = CUDA_SUCCESS;
}

Context& primary_context(CUdevice device) {
  require(device >= 0 && device < static_cast<int>(driver().contexts.size()) &&
              (device < driver().device_count || driver().contexts[device].retains > 0),
          "there is no such device", CUDA_ERROR_INVALID_DEVICE);
  return driver().contexts[device];
}

CUresult configure(Driver& state, const char* devices) {
  std::vector<Device> parsed;
  for (const char* rest = devices; *rest != '\0'; rest += *rest == ',' ? 1 : 0) {
    Device& device = parsed.emplace_back();
    char* end = nullptr;
    device.capability = static_cast<int>(std::strtol(rest, &end, 10));
    if (*end == ':') device.multiprocessors = static_cast<int>(std::strtol(end + 1, &end, 10));
    if (*end == ':') device.memory_bytes = std::strtoull(end + 1, &end, 10);
    const bool is_sound = device.capability > 0 && device.multiprocessors > 0;
    if (!is_sound || (*end != ',' && *end != '\0') || parsed.size() > state.contexts.size()) {
      std::fprintf(stderr, "simulator: '%s' is no list of CAPABILITY[:MULTIPROCESSORS[:BYTES]]\n",
                   devices);
      return CUDA_ERROR_INVALID_VALUE;
    }
    rest = end;
  }
  state.device_count = static_cast<int>(parsed.size());
  for (int ordinal = 0; ordinal < state.device_count; ++ordinal) {
    state.contexts[ordinal].device = parsed[ordinal];
    state.contexts[ordinal].ordinal = ordinal;
  }
  return CUDA_SUCCESS;
}

}  // namespace

// Never destroyed: finalizers may call the driver while the process exits.
Driver& driver() {
  static Driver* const state = [] {
    auto* made = new Driver;
    const char* devices = std::getenv("TENON_SIMULATOR_DEVICES");
    configure(*made, devices != nullptr ? devices : "90");
    return made;
  }();
  return *state;
}

CUresult configure(const char* devices) { return configure(driver(), devices); }

void report(const std::string& finding) {
  std::fprintf(stderr, "simulator: %s\n", finding.c_str());
  driver().findings += finding + "\n";
  driver().has_unmet_finding = true;
}

Context& current_context() {
  require(!context_stack().empty(), "there is no current context", CUDA_ERROR_INVALID_CONTEXT);
  Context& context = *context_stack().back();
  require(context.retains > 0, "the current context is destroyed", CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return context;
}

CUresult outcome_of_wait(Context& context) {
  ++driver().counters["synchronizations"];
  if (driver().has_unmet_finding && context.fault == CUDA_SUCCESS) {
    context.fault = CUDA_ERROR_LAUNCH_FAILED;
  }
  driver().has_unmet_finding = false;
  return context.fault;
}

void release_region(uint64_t address) {
  driver().memory.release(address);
  driver().regions.erase(address);
}

void require(bool condition, const char* problem, CUresult code) {
  if (!condition) fail(code, "%s", problem);
}

uintptr_t add_object(std::shared_ptr<Object> object, const char* kind) {
  object->kind = kind;
  object->context = &current_context();
  driver().objects[driver().next_handle] = std::move(object);
  return driver().next_handle++;
}

const std::shared_ptr<Object>& find_object(const void* handle, const char* kind) {
  const auto found = driver().objects.find(reinterpret_cast<uintptr_t>(handle));
  if (found == driver().objects.end() || std::strcmp(found->second->kind, kind) != 0) {
    fail(CUDA_ERROR_INVALID_HANDLE, "%p is not among the live %s", handle, kind);
  }
  return found->second;
}

CUresult admit(const char* name, Needs needs) {
  Driver::PlannedFailure& planned = driver().planned;
  if (needs != Needs::kNothing) {
    require(driver().is_initialised, "cuInit has not succeeded", CUDA_ERROR_NOT_INITIALIZED);
  }
  Context* context = needs >= Needs::kContext ? &current_context() : nullptr;
  if (planned.calls_left > 0 && std::string_view(name).starts_with(planned.prefix) &&
      --planned.calls_left == 0) {
    if (context != nullptr && is_sticky(planned.error)) context->fault = planned.error;
    return planned.error;
  }
  return needs == Needs::kSoundContext ? context->fault : CUDA_SUCCESS;
}

CUresult refuse(const char* name) {
  try {
    throw;
  } catch (const Fault& fault) {
    report(text("%s: %s", name, fault.message.c_str()));
    return fault.code;
  } catch (const std::bad_alloc&) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
}

// A function with C linkage is the one that cuda.h declares, whatever namespace defines it.
extern "C" {

CUresult cuDevicePrimaryCtxRetain(CUcontext* handle, CUdevice device) {
  return call(__func__, Needs::kInitialisation, [&] {
    Context& context = primary_context(device);
    if (context.retains++ == 0) open_stream(context, true);
    *handle = reinterpret_cast<CUcontext>(&context);
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return call(__func__, Needs::kInitialisation, [&] {
    Context& context = primary_context(device);
    require(context.retains > 0, "the context is not retained", CUDA_ERROR_INVALID_CONTEXT);
    if (--context.retains == 0) close(context);
  });
}

CUresult cuCtxPushCurrent(CUcontext handle) {
  return call(__func__, Needs::kInitialisation,
              [&] { context_stack().push_back(context_of(handle)); });
}

CUresult cuCtxPopCurrent(CUcontext* handle) {
  return call(__func__, Needs::kInitialisation, [&] {
    require(!context_stack().empty(), "there is no current context", CUDA_ERROR_INVALID_CONTEXT);
    if (handle != nullptr) *handle = reinterpret_cast<CUcontext>(context_stack().back());
    context_stack().pop_back();
  });
}

CUresult cuCtxSetCurrent(CUcontext handle) {
  return call(__func__, Needs::kInitialisation, [&] {
    Context* context = handle != nullptr ? context_of(handle) : nullptr;
    if (!context_stack().empty()) context_stack().pop_back();
    if (context != nullptr) context_stack().push_back(context);
  });
}

CUresult cuCtxGetCurrent(CUcontext* handle) {
  return call(__func__, Needs::kInitialisation, [&] {
    *handle =
        context_stack().empty() ? nullptr : reinterpret_cast<CUcontext>(context_stack().back());
  });
}

CUresult cuCtxGetDevice(CUdevice* device) {
  return call(__func__, [&] { *device = current_context().ordinal; });
}

CUresult cuCtxSynchronize() {
  return call(__func__, [&] {
    Context& context = current_context();
    for (const std::shared_ptr<Stream>& stream : context.streams) forbid_capture(*stream);
    run_all(context);
    return outcome_of_wait(context);
  });
}

}  // extern "C"
}  // namespace simulator

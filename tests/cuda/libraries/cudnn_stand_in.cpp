// Stands in for the functions of cuDNN that need a GPU. It links the real library, where a lookup
// finds all the others. That library still validates each graph, ranks its engines and makes its
// plans, for the device in h100.json.
#include <dlfcn.h>

#include <fstream>
#include <iterator>
#include <mutex>
#include <utility>

#include "cudnn_plan.h"

namespace tenon::stand_in {
namespace {

cudnnStatus_t set_really(cudnnBackendDescriptor_t descriptor, cudnnBackendAttributeName_t name,
                         cudnnBackendAttributeType_t type, int64_t count, const void* values) {
  static auto* const real = reinterpret_cast<decltype(&cudnnBackendSetAttribute)>(
      dlsym(RTLD_NEXT, "cudnnBackendSetAttribute"));
  return real(descriptor, name, type, count, values);
}

cudnnStatus_t finalize_really(cudnnBackendDescriptor_t descriptor) {
  static auto* const real =
      reinterpret_cast<decltype(&cudnnBackendFinalize)>(dlsym(RTLD_NEXT, "cudnnBackendFinalize"));
  return real(descriptor);
}

// Tells a descriptor what a real handle would have told it.
void describe_device(cudnnBackendDescriptor_t descriptor, cudnnBackendAttributeName_t name) {
  static cudnnBackendDescriptor_t const device = [] {
    std::ifstream file(TENON_DEVICE_DESCRIPTION);
    std::string json(std::istreambuf_iterator<char>(file), {});
    cudnnBackendDescriptor_t made = nullptr;
    cudnnBackendCreateDescriptor(CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR, &made);
    set_really(made, CUDNN_ATTR_DEVICEPROP_JSON_REPRESENTATION, CUDNN_TYPE_CHAR, std::ssize(json),
               json.data());
    require(finalize_really(made) == CUDNN_STATUS_SUCCESS,
            "cuDNN refuses " TENON_DEVICE_DESCRIPTION);
    return made;
  }();
  require(set_really(descriptor, name, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &device) ==
              CUDNN_STATUS_SUCCESS,
          "this cuDNN cannot plan without a device");
}

cudnnStatus_t with_handle(const char* function, cudnnHandle_t handle,
                          const std::function<void(Handle&)>& body) {
  bool succeeded = checked(function, [&] {
    auto& ours = *reinterpret_cast<Handle*>(handle);
    ours.require_context();
    body(ours);
  });
  return succeeded ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_EXECUTION_FAILED;
}

template <class T>
std::vector<T> list(const void* values, int64_t count) {
  return {static_cast<const T*>(values), static_cast<const T*>(values) + count};
}

// A descriptor does not tell its kind, but only a plan is given this handle.
thread_local cudnnBackendDescriptor_t unfinished_plan = nullptr;
thread_local Pack latest_pack;

std::mutex planned_mutex;
std::string planned;

}  // namespace
}  // namespace tenon::stand_in

using namespace tenon::stand_in;

// The name of each plan that has been made since the last call, a line each. The text is valid
// until the same thread asks again.
extern "C" const char* stand_in_take_plans() {
  thread_local std::string taken;
  std::lock_guard guard(planned_mutex);
  taken = std::exchange(planned, {});
  return taken.c_str();
}

cudnnStatus_t cudnnCreate(cudnnHandle_t* handle) {
  bool made = checked(__func__, [&] { *handle = reinterpret_cast<cudnnHandle_t>(new Handle); });
  return made ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_NOT_INITIALIZED;
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle) {
  return with_handle(__func__, handle, [](Handle& ours) { delete &ours; });
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
  return with_handle(__func__, handle, [&](Handle& ours) { ours.stream = stream; });
}

cudnnStatus_t cudnnBackendSetAttribute(cudnnBackendDescriptor_t descriptor,
                                       cudnnBackendAttributeName_t name,
                                       cudnnBackendAttributeType_t type, int64_t count,
                                       const void* values) {
  if (type == CUDNN_TYPE_HANDLE) {
    return with_handle(__func__, *static_cast<const cudnnHandle_t*>(values), [&](Handle&) {
      if (name == CUDNN_ATTR_OPERATIONGRAPH_HANDLE) return;
      require(name == CUDNN_ATTR_EXECUTION_PLAN_HANDLE, "only graphs and plans take a handle here");
      describe_device(descriptor, CUDNN_ATTR_EXECUTION_PLAN_DEVICEPROP);
      unfinished_plan = descriptor;
    });
  }
  if (name == CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH &&
      !checked(__func__, [&] { describe_device(descriptor, CUDNN_ATTR_ENGINEHEUR_DEVICEPROP); })) {
    return CUDNN_STATUS_NOT_INITIALIZED;
  }
  if (name == CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS) {
    latest_pack.descriptor = descriptor;
    latest_pack.numbers = list<int64_t>(values, count);
  } else if (name == CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS) {
    latest_pack.addresses = list<CUdeviceptr>(values, count);
  }
  return set_really(descriptor, name, type, count, values);
}

cudnnStatus_t cudnnBackendFinalize(cudnnBackendDescriptor_t descriptor) {
  cudnnStatus_t status = finalize_really(descriptor);
  if (descriptor == std::exchange(unfinished_plan, nullptr) && status == CUDNN_STATUS_SUCCESS) {
    std::lock_guard guard(planned_mutex);
    checked(__func__, [&] { planned += Plan(descriptor).name() + "\n"; });
  }
  return status;
}

cudnnStatus_t cudnnBackendExecute(cudnnHandle_t handle, cudnnBackendDescriptor_t plan,
                                  cudnnBackendDescriptor_t pack) {
  return with_handle(__func__, handle, [&](Handle& ours) {
    require(pack == latest_pack.descriptor, "only a thread's latest pack can be run here");
    Plan(plan).execute(latest_pack, ours.stream);
  });
}

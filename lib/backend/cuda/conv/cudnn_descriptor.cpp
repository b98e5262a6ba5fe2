#include "backend/cuda/conv/cudnn_descriptor.h"

#include "base/error.h"

namespace tenon::cuda {
namespace {

bool lacks_memory(cudnnStatus_t status) {
  return status == CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED ||
         status == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED;
}

// Such as a part of cuDNN that is missing, or is of another version.
bool is_unavailable(cudnnStatus_t status) {
  return CUDNN_STATUS_CATEGORY(status) == CUDNN_STATUS_CATEGORY(CUDNN_STATUS_NOT_INITIALIZED);
}

}  // namespace

void Cudnn::check(cudnnStatus_t status, std::string_view action) const {
  if (status == CUDNN_STATUS_SUCCESS) return;
  Code code = is_unavailable(status) ? Code::kDeviceUnavailable : Code::kInternal;
  fail(lacks_memory(status) ? Code::kOutOfMemory : code, "cuDNN could not ", action, ": ",
       cudnnGetErrorString(status));
}

Descriptor::Descriptor(const Cudnn& cudnn, cudnnBackendDescriptorType_t kind)
    : cudnn_(&cudnn), descriptor_(nullptr, cudnn.cudnnBackendDestroyDescriptor) {
  cudnnBackendDescriptor_t made = nullptr;
  cudnn.check(cudnn.cudnnBackendCreateDescriptor(kind, &made), "make a descriptor");
  descriptor_.reset(made);
}

void Descriptor::set(Name name, Type type, size_t count, const void* values) {
  cudnn_->check(
      cudnn_->cudnnBackendSetAttribute(get(), name, type, static_cast<int64_t>(count), values),
      "set an attribute");
}

bool Descriptor::finalize() {
  cudnnStatus_t status = cudnn_->cudnnBackendFinalize(get());
  // Engines refuse a layer with many different statuses, BAD_PARAM among them for large sizes.
  if (lacks_memory(status) || is_unavailable(status)) cudnn_->check(status, "plan a convolution");
  return status == CUDNN_STATUS_SUCCESS;
}

size_t Descriptor::read(Name name, Type type, size_t capacity, void* values) const {
  int64_t count = 0;
  cudnn_->check(cudnn_->cudnnBackendGetAttribute(get(), name, type, static_cast<int64_t>(capacity),
                                                 &count, values),
                "read an attribute");
  return static_cast<size_t>(count);
}

std::vector<Descriptor> Descriptor::parts(Name name, cudnnBackendDescriptorType_t kind,
                                          size_t most) const {
  // cuDNN fills descriptors that the caller has made.
  std::vector<Descriptor> parts;
  std::vector<cudnnBackendDescriptor_t> places;
  places.reserve(most);
  for (size_t i = 0; i < most; ++i) places.push_back(parts.emplace_back(*cudnn_, kind).get());
  size_t count = most == 0 ? 0 : read(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, most, places.data());
  while (parts.size() > count) parts.pop_back();
  return parts;
}

}  // namespace tenon::cuda

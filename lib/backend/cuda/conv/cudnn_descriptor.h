// cuDNN as a device holds it, and the descriptors that its graph API takes.
#pragma once

#include <cudnn_graph.h>

#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "backend/cuda/runtime/shared_library.h"

namespace tenon::cuda {

struct Cudnn {
  Cudnn() { check(cudnnCreate(&handle), "start"); }
  Cudnn(const Cudnn&) = delete;
  Cudnn& operator=(const Cudnn&) = delete;
  ~Cudnn() { cudnnDestroy(handle); }

  // Throws "cuDNN could not ACTION", and why.
  void check(cudnnStatus_t status, std::string_view action) const;

  SharedLibrary library{"libcudnn.so.9", "TENON_CUDNN", "a convolution"};
  TENON_IMPORT(cudnnCreate);
  TENON_IMPORT(cudnnDestroy);
  TENON_IMPORT(cudnnGetErrorString);
  TENON_IMPORT(cudnnSetStream);
  TENON_IMPORT(cudnnBackendCreateDescriptor);
  TENON_IMPORT(cudnnBackendDestroyDescriptor);
  TENON_IMPORT(cudnnBackendSetAttribute);
  TENON_IMPORT(cudnnBackendGetAttribute);
  TENON_IMPORT(cudnnBackendFinalize);
  TENON_IMPORT(cudnnBackendExecute);
  cudnnHandle_t handle = nullptr;
  std::mutex mutex;  // A handle serves one thread at a time.
};

// It may be destroyed after its device.
class Descriptor {
 public:
  using Name = cudnnBackendAttributeName_t;
  using Type = cudnnBackendAttributeType_t;

  Descriptor(const Cudnn& cudnn, cudnnBackendDescriptorType_t kind);

  cudnnBackendDescriptor_t get() const { return descriptor_.get(); }

  void set(Name name, Type type, size_t count, const void* values);
  template <class T>
  void set(Name name, Type type, const T& value) {
    set(name, type, 1, &value);
  }
  void set(Name name, std::span<const int64_t> values) {
    set(name, CUDNN_TYPE_INT64, values.size(), values.data());
  }
  void set(Name name, int64_t value) { set(name, CUDNN_TYPE_INT64, value); }
  void set(Name name, const Descriptor& part) {
    set(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, part.get());
  }

  // False if cuDNN does not support what has been set, or what it was made from.
  bool finalize();

  // Fills at most `capacity` values, and returns how many there are.
  size_t read(Name name, Type type, size_t capacity, void* values) const;
  // At most `most` of the descriptors that an attribute holds.
  std::vector<Descriptor> parts(Name name, cudnnBackendDescriptorType_t kind, size_t most) const;

 private:
  const Cudnn* cudnn_;
  std::unique_ptr<void, decltype(&cudnnBackendDestroyDescriptor)> descriptor_;
};

}  // namespace tenon::cuda

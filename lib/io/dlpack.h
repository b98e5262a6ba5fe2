// Exchanging tensors with other libraries through DLPack.
#pragma once

#include <optional>
#include <utility>

#include "graph/tensor.h"
#include "runtime/device.h"

struct DLManagedTensor;
struct DLManagedTensorVersioned;

namespace tenon::dlpack {
struct View;
}

namespace tenon::io {

// Another library's tensor, whose deleter is called when this dies unless it has been imported.
// A struct of an unknown layout is never touched, since there is no telling where its deleter is.
class ManagedTensor {
 public:
  explicit ManagedTensor(DLManagedTensorVersioned* managed) noexcept;
  explicit ManagedTensor(DLManagedTensor* managed) noexcept;
  ManagedTensor(const ManagedTensor&) = delete;
  ManagedTensor& operator=(const ManagedTensor&) = delete;
  ~ManagedTensor();

  // Throws if the struct is null, or has an unknown layout.
  const dlpack::View& view() const;
  Releaser releaser() const { return releaser_; }
  // Leaves calling the deleter to whoever takes the result.
  Releaser release() { return std::exchange(releaser_, {}); }

 private:
  const dlpack::View* view_ = nullptr;
  Releaser releaser_ = {};
  std::optional<uint32_t> version_;  // The first word of a struct that is not null.
};

// Both compute `x`. The result keeps its memory whatever becomes of the device.
DLManagedTensorVersioned* to_dlpack(const Work& work, const Tensor& x);
DLManagedTensor* to_dlpack_unversioned(const Work& work, const Tensor& x);

// The deleter becomes the releaser of the tensor's memory.
Tensor from_dlpack(Device& device, ManagedTensor& managed);

}  // namespace tenon::io

// The layouts of DLPack's two managed tensors, as version 1 of its specification defines them.
#pragma once

#include <cstdint>

namespace tenon::dlpack {

inline constexpr uint32_t kMajorVersion = 1;
inline constexpr uint64_t kReadOnly = 1;  // A flag.

enum class DeviceType : int32_t { kCpu = 1, kCuda = 2, kPinnedHost = 3 };
enum class TypeCode : uint8_t {
  kInt = 0,
  kUnsigned = 1,
  kFloat = 2,
  kBrainFloat = 4,
  kComplex = 5,
  kBool = 6,
};

struct ElementType {
  TypeCode code;
  uint8_t bits;
  uint16_t lanes;

  bool operator==(const ElementType&) const = default;
};

struct View {
  void* data;
  DeviceType device_type;
  int32_t device_id;
  int32_t rank;
  ElementType type;
  int64_t* shape;
  int64_t* strides;  // In elements. Null means row-major.
  uint64_t byte_offset;
};

}  // namespace tenon::dlpack

struct DLManagedTensorVersioned {
  uint32_t major_version;
  uint32_t minor_version;
  void* context;
  void (*deleter)(DLManagedTensorVersioned* self);
  uint64_t flags;
  tenon::dlpack::View view;
};

static_assert(sizeof(DLManagedTensorVersioned) == 80);

// The older struct, which has neither a version nor flags.
struct DLManagedTensor {
  tenon::dlpack::View view;
  void* context;
  void (*deleter)(DLManagedTensor* self);
};

static_assert(sizeof(DLManagedTensor) == 64);

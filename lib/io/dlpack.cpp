#include "io/dlpack.h"

#include <cstring>

#include "io/borrow.h"
#include "io/dlpack_layout.h"
#include "ops/elementwise.h"
#include "runtime/host.h"

namespace tenon::io {
namespace {

using dlpack::TypeCode;

template <class Managed>
struct Export {
  Managed managed;
  Ref<Buffer> buffer;
  Shape shape;
  Strides strides;
};

dlpack::ElementType element_type(DType dtype) {
  TypeCode code = info(dtype).is_signed ? TypeCode::kInt : TypeCode::kUnsigned;
  if (dtype == DType::kBool) code = TypeCode::kBool;
  if (is_float(dtype)) code = dtype == DType::kBf16 ? TypeCode::kBrainFloat : TypeCode::kFloat;
  if (is_complex(dtype)) code = TypeCode::kComplex;
  return {code, static_cast<uint8_t>(8 * size_of(dtype)), 1};
}

DType dtype_of(dlpack::ElementType type) {
  for (size_t i = 0; i < kDTypes.size(); ++i) {
    if (element_type(static_cast<DType>(i)) == type) return static_cast<DType>(i);
  }
  fail(Code::kUnsupported, "no element type has DLPack's code ", static_cast<int>(type.code),
       " with ", type.bits, " bits and ", type.lanes, " lanes");
}

Type checked_type(const dlpack::View& view) {
  if (view.rank < 0 || view.rank > static_cast<int32_t>(kMaxRank)) {
    fail(Code::kLimitExceeded, "the rank is ", view.rank, ", not from 0 to ", kMaxRank);
  }
  if (view.rank > 0 && view.shape == nullptr) fail(Code::kInvalidArgument, "the shape is null");
  Type type = {dtype_of(view.type), IntSpan(view.shape, view.rank)};
  if (is_symbolic(type.shape)) fail(Code::kInvalidArgument, "the shape has a negative size");
  validate_shape(type.dtype, type.shape);
  return type;
}

// Any device takes host memory, and a GPU its own too.
void check_place(const dlpack::View& view, Place place) {
  using enum dlpack::DeviceType;
  if (view.device_type == kCpu || view.device_type == kPinnedHost) return;
  if (view.device_type == kCuda && place == Place{Place::Kind::kCuda, view.device_id}) return;
  fail(Code::kWrongDevice, "the tensor is on DLPack's device type ",
       static_cast<int>(view.device_type), ", number ", view.device_id, ", not in host memory",
       place.is_host() ? "" : concat(" or on cuda:", place.ordinal));
}

// The elements that a view reaches, around its first.
struct Reach {
  int64_t before = 0;
  int64_t count = 1;
};

Reach reach_of(const Type& type, const Strides& strides) {
  const int64_t limit = kMaxTensorBytes / size_of(type.dtype);
  Reach reach;
  for (size_t axis = 0; axis < strides.size(); ++axis) {
    int64_t steps = type.shape[axis] - 1;
    if (steps == 0) continue;
    int64_t most = (limit - reach.count) / steps;
    if (strides[axis] < -most || strides[axis] > most) {
      fail(Code::kLimitExceeded, type, " with the strides ", strides, " reaches past 2^56 bytes");
    }
    reach.count += steps * std::abs(strides[axis]);
    if (strides[axis] < 0) reach.before -= steps * strides[axis];
  }
  return reach;
}

// An axis that is never stepped along may have any stride, so it gets the row-major one.
Strides strides_of(const dlpack::View& view, const Shape& shape) {
  Strides strides = contiguous_strides(shape);
  if (view.strides == nullptr) return strides;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] > 1) strides[axis] = view.strides[axis];
  }
  return strides;
}

template <class Managed>
Releaser releaser_of(Managed* managed) {
  auto release = [](uint64_t user) {
    auto* released = std::bit_cast<Managed*>(user);
    if (released->deleter != nullptr) released->deleter(released);
  };
  return {release, std::bit_cast<uint64_t>(managed)};
}

// The major version of a versioned struct. In the other it is half of an address.
std::optional<uint32_t> first_word(const void* managed) {
  if (managed == nullptr) return std::nullopt;
  uint32_t word = 0;
  std::memcpy(&word, managed, sizeof(word));
  return word;
}

// Elements that lie side by side, as a tensor of that shape.
Tensor take_elements(Device& device, const Type& type, const std::byte* data,
                     ManagedTensor& managed) {
  int64_t bytes = byte_count(type.dtype, type.shape);
  if (managed.view().device_type != dlpack::DeviceType::kCuda) {
    return wrap(device, type.dtype, type.shape, borrow(data, bytes, managed.release()));
  }
  Ref<Buffer> memory = device.backend().borrow(data, bytes, managed.releaser());
  managed.release();
  if (type.dtype != DType::kBool) return constant(type, std::move(memory));
  // Kernels count on a bool being 0 or 1, and the host cannot look.
  return ops::cast(constant({DType::kU8, type.shape}, std::move(memory)), DType::kBool);
}

template <class Managed>
Managed* export_as(const Work& work, const Tensor& x) {
  Ref<Buffer> buffer = finished_buffer(work, x);
  if (buffer->is_on_host()) buffer = on_host(work, buffer);
  Place place = work.device.backend().place();
  Strides strides = contiguous_strides(x.shape());
  auto* exported = new Export<Managed>{{}, std::move(buffer), x.shape(), std::move(strides)};
  Managed& managed = exported->managed;
  managed.context = exported;
  managed.deleter = [](Managed* self) { delete static_cast<Export<Managed>*>(self->context); };
  managed.view = {
      .data = exported->buffer->data(),
      .device_type = place.is_host() ? dlpack::DeviceType::kCpu : dlpack::DeviceType::kCuda,
      .device_id = place.ordinal,
      .rank = static_cast<int32_t>(x.rank()),
      .type = element_type(x.dtype()),
      .shape = exported->shape.data(),
      .strides = exported->strides.data(),
      .byte_offset = 0,
  };
  return &managed;
}

}  // namespace

ManagedTensor::ManagedTensor(DLManagedTensorVersioned* managed) noexcept
    : version_(first_word(managed)) {
  if (version_ != dlpack::kMajorVersion) return;
  view_ = &managed->view;
  releaser_ = releaser_of(managed);
}

ManagedTensor::ManagedTensor(DLManagedTensor* managed) noexcept : version_(first_word(managed)) {
  if (!version_ || version_ == dlpack::kMajorVersion) return;
  view_ = &managed->view;
  releaser_ = releaser_of(managed);
}

ManagedTensor::~ManagedTensor() {
  if (releaser_.callback != nullptr) releaser_.callback(releaser_.user);
}

const dlpack::View& ManagedTensor::view() const {
  if (view_ != nullptr) return *view_;
  if (!version_) fail(Code::kInvalidArgument, "managed is a null pointer");
  if (version_ == dlpack::kMajorVersion) {
    fail(Code::kUnsupported,
         "managed is a DLManagedTensorVersioned, and is left untouched; give it to from_dlpack");
  }
  fail(Code::kUnsupported, "the tensor has DLPack's major version ", *version_, ", not ",
       dlpack::kMajorVersion,
       ", and is left untouched; if it is a DLManagedTensor, such as JAX's, give it to "
       "from_dlpack_unversioned");
}

DLManagedTensorVersioned* to_dlpack(const Work& work, const Tensor& x) {
  auto* managed = export_as<DLManagedTensorVersioned>(work, x);
  managed->major_version = dlpack::kMajorVersion;
  managed->flags = dlpack::kReadOnly;
  return managed;
}

DLManagedTensor* to_dlpack_unversioned(const Work& work, const Tensor& x) {
  return export_as<DLManagedTensor>(work, x);
}

Tensor from_dlpack(Device& device, ManagedTensor& managed) {
  const dlpack::View& view = managed.view();
  Type type = checked_type(view);
  check_place(view, device.backend().place());
  if (element_count(type.shape) == 0) {
    return wrap(device, type.dtype, type.shape, borrow(nullptr, 0, {}));
  }
  if (view.data == nullptr) fail(Code::kInvalidArgument, "the data of ", type, " is null");

  Strides strides = strides_of(view, type.shape);
  Reach reach = reach_of(type, strides);
  int64_t size = size_of(type.dtype);
  const auto* lowest = static_cast<std::byte*>(view.data) + view.byte_offset - reach.before * size;
  if (strides == contiguous_strides(type.shape)) {
    return take_elements(device, type, lowest, managed);
  }
  Tensor elements = take_elements(device, {type.dtype, {reach.count}}, lowest, managed);
  return record(Primitive::kStrided, {elements},
                pack(attr::Strided{reach.before, strides}, type.shape));
}

}  // namespace tenon::io

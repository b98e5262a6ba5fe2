// Tensors. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/adapters.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "io/print.h"
#include "runtime/evaluate.h"
#include "runtime/host.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_from_host(tn_scope scope, tn_dtype dtype, const int64_t* shape, size_t rank,
                       const void* data, size_t bytes) {
  BlockingCall call("from_host");
  try {
    call.own(scope);
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::numbers(shape_in, "shape");
    checked::pointer(data, bytes, "data");
    return call.give(tenon::from_host(call.work(), dtype_in, shape_in, data, bytes));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_to_host(tn_tensor x, tn_dtype dtype, void* data, size_t bytes) {
  BlockingCall call("to_host");
  try {
    const auto& x_in = call.tensor(x, "x");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    checked::pointer(data, bytes, "data");
    tenon::to_host(call.work(), x_in, dtype_in, data, bytes);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_tensor tn_scalar(tn_scope scope, double value) {
  Call call("scalar");
  try {
    call.own(scope);
    checked::number(value, "value");
    return call.give_recorded(Tensor(value));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_scalar_int(tn_scope scope, int64_t value) {
  Call call("scalar_int");
  try {
    call.own(scope);
    checked::number(value, "value");
    return call.give_recorded(Tensor(value));
  } catch (...) {
    return call.owned_error();
  }
}

int32_t tn_rank(tn_tensor x) {
  Call call("rank");
  try {
    const auto& x_in = call.tensor(x, "x");
    return static_cast<int32_t>(capi::rank(x_in));
  } catch (...) {
    return -1;
  }
}

tn_error tn_shape(tn_tensor x, int64_t* shape, size_t capacity) {
  Call call("shape");
  try {
    const auto& x_in = call.tensor(x, "x");
    const auto shape_in = checked::array(shape, capacity, "shape");
    capi::shape(x_in, shape_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_dims(tn_tensor x, int64_t* dims, size_t capacity) {
  Call call("dims");
  try {
    const auto& x_in = call.tensor(x, "x");
    const auto dims_in = checked::array(dims, capacity, "dims");
    capi::dimensions(x_in, dims_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_dtype tn_dtype_of(tn_tensor x) {
  Call call("dtype_of");
  try {
    const auto& x_in = call.tensor(x, "x");
    return static_cast<tn_dtype>(capi::dtype_of(x_in));
  } catch (...) {
    return -1;
  }
}

int64_t tn_device_bytes(tn_tensor x) {
  Call call("device_bytes");
  try {
    const auto& x_in = call.tensor(x, "x");
    return static_cast<int64_t>(capi::device_bytes(x_in));
  } catch (...) {
    return -1;
  }
}

int32_t tn_is_weak(tn_tensor x) {
  Call call("is_weak");
  try {
    const auto& x_in = call.tensor(x, "x");
    return static_cast<int32_t>(capi::is_weak(x_in));
  } catch (...) {
    return -1;
  }
}

int32_t tn_is_constant(tn_tensor x) {
  Call call("is_constant");
  try {
    const auto& x_in = call.tensor(x, "x");
    return static_cast<int32_t>(capi::is_constant(call.device(), x_in));
  } catch (...) {
    return -1;
  }
}

tn_error tn_eval(const tn_tensor* tensors, size_t count) {
  BlockingCall call("eval");
  try {
    const auto tensors_in = call.tensors(tensors, count, "tensors");
    tenon::evaluate(call.work(), tensors_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

int32_t tn_is_overdue(tn_tensor x) {
  Call call("is_overdue");
  try {
    const auto& x_in = call.tensor(x, "x");
    return static_cast<int32_t>(tenon::is_overdue(call.device(), x_in));
  } catch (...) {
    return -1;
  }
}

tn_error tn_eval_overdue(tn_tensor x) {
  BlockingCall call("eval_overdue");
  try {
    const auto& x_in = call.tensor(x, "x");
    tenon::limit_pending(call.work(), x_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_text tn_to_text(tn_scope scope, tn_tensor x, int64_t precision, int64_t max_elements) {
  BlockingCall call("to_text");
  try {
    call.own(scope, History::kKeep);
    const auto& x_in = call.tensor(x, "x");
    checked::number(precision, "precision");
    checked::number(max_elements, "max_elements");
    return call.give(io::to_text(call.work(), x_in, precision, max_elements));
  } catch (...) {
    return call.owned_error();
  }
}

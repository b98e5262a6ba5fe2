// The C++ side of core functions whose form in the ABI differs from the runtime's own.
#pragma once

#include <memory>
#include <span>

#include "capi/table.h"
#include "runtime/callable.h"

namespace tenon::capi {

// Settings and counters.
void set_option(Entry& scope, Option option, int64_t value);
int64_t get_option(const Entry& scope, Option option);
int64_t get_stat(Root& root, Stat stat);
void clear_cache(const Root& root, Cache cache);
void trim(const Root& root);
void set_cache_folder(const Root& root, std::string_view folder);
void synchronize(const Root& root);
std::string profile(const Root& root, ProfileFormat format);
std::string device_name(const Root& root);
std::string device_description(const Root& root);

// Tensors and variables.
inline size_t rank(const Tensor& x) { return x.rank(); }
inline DType dtype_of(const Tensor& x) { return x.dtype(); }
inline bool is_weak(const Tensor& x) { return x.is_weak(); }
bool is_constant(Device& device, const Tensor& x);
void shape(const Tensor& x, std::span<int64_t> sizes);
void dimensions(const Tensor& x, std::span<int64_t> dimensions);
int64_t device_bytes(const Tensor& x);
inline bool is_trainable(const Ref<Variable>& variable) { return variable->is_trainable(); }
Tensor grad(const Ref<Variable>& variable);

// Updates.
std::shared_ptr<Updates> updates_new();
void updates_add(Updates& updates, const Ref<Variable>& variable, const Tensor& value);
Tensor placeholder(DType dtype, IntSpan shape);

// Functions.
inline std::shared_ptr<Callable> function_new(Device& device, TensorSpan inputs, TensorSpan results,
                                              const Updates* updates) {
  std::vector<Update> list = updates != nullptr ? updates->list() : std::vector<Update>();
  return std::make_shared<Callable>(device, inputs, results, list);
}
inline size_t function_input_count(const Callable& function) { return function.input_count(); }
inline size_t function_output_count(const Callable& function) { return function.output_count(); }

}  // namespace tenon::capi

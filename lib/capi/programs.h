// The C++ side of the functions that make and describe programs.
#pragma once

#include "runtime/runnable.h"
#include "runtime/updates.h"

namespace tenon::capi {

std::shared_ptr<Runnable> compile(const Work& work, TensorSpan inputs, TensorSpan outputs,
                                  const Updates* updates);
inline std::shared_ptr<Runnable> program_rebind(Runnable& program,
                                                std::span<const Ref<Variable>> variables,
                                                std::span<const Ref<Variable>> replacements) {
  return program.rebind(variables, replacements);
}

inline size_t program_input_count(const Runnable& program) { return program.input_count(); }
inline size_t program_output_count(const Runnable& program) { return program.output_count(); }
std::string program_input_name(const Runnable& program, int64_t index);
std::string program_output_name(const Runnable& program, int64_t index);
DType program_input_dtype(const Runnable& program, int64_t index);
DType program_output_dtype(const Runnable& program, int64_t index);
Tensor program_input(const Runnable& program, int64_t index);
Tensor program_output(const Runnable& program, int64_t index);

std::string program_metadata(const Runnable& program, std::string_view key);
inline size_t program_metadata_count(const Runnable& program) {
  return program.signature().metadata.size();
}
std::string program_metadata_key(const Runnable& program, int64_t index);

}  // namespace tenon::capi

#include "library.h"

#include <array>

namespace cli {
namespace {

std::string contents_of(tn_handle text) {
  std::string contents(tn_text_copy(text, nullptr, 0), '\0');
  tn_text_copy(text, contents.data(), contents.size() + 1);
  return contents;
}

using PortQuery = tn_handle(tn_scope, tn_program, int64_t);

std::vector<Port> ports_of(tn_scope scope, tn_program program, int64_t count, PortQuery* name,
                           tn_dtype (*dtype)(tn_program, int64_t), PortQuery* placeholder) {
  std::vector<Port> ports;
  ports.reserve(count);
  for (int64_t i = 0; i < count; ++i) {
    tn_tensor like = placeholder(scope, program, i);
    bool has_open_rank = tn_error_code(like) == TN_UNSUPPORTED;
    ports.push_back(
        {take_text(name(scope, program, i)), dtype(program, i), has_open_rank ? 0 : check(like)});
  }
  return ports;
}

}  // namespace

tn_handle check(tn_handle handle) {
  if (tn_error_code(handle) == TN_OK) return handle;
  std::string message = contents_of(handle);
  tn_release(handle);
  throw std::runtime_error(message);
}

std::string take_text(tn_text text) {
  std::string contents = contents_of(check(text));
  tn_release(text);
  return contents;
}

std::vector<int64_t> dims_of(tn_tensor x) {
  std::vector<int64_t> dims(tn_rank(check(x)));
  check(tn_dims(x, dims.data(), dims.size()));
  return dims;
}

std::string dim_text(int64_t dim) { return take_text(tn_dim_to_text(0, dim)); }

std::string dtype_name(tn_dtype dtype) {
  static constexpr std::array kNames{"bool", "i8",  "i16", "i32",       "i64",
                                     "u8",   "u16", "u32", "u64",       "f16",
                                     "bf16", "f32", "f64", "complex64", "complex128"};
  // A later library may have more types.
  return dtype < std::ssize(kNames) ? kNames[dtype] : "type " + std::to_string(dtype);
}

std::string block_format_name(tn_block_format format) {
  static constexpr std::array kNames{"",     "Q8_0", "Q4_0", "Q4_1", "Q5_0",   "Q5_1",   "Q2_K",
                                     "Q3_K", "Q4_K", "Q5_K", "Q6_K", "IQ4_NL", "IQ4_XS", "MXFP4"};
  return format < std::ssize(kNames) ? kNames[format] : "format " + std::to_string(format);
}

std::string type_text(tn_tensor x) {
  std::string dims;
  for (int64_t dim : dims_of(x)) dims.append(dims.empty() ? "" : ",") += dim_text(dim);
  return dtype_name(tn_dtype_of(x)) + "[" + dims + "]";
}

Model load_model(tn_scope scope, const std::string& path) {
  tn_program program = check(tn_program_load(scope, path.c_str()));
  return {program,
          ports_of(scope, program, tn_program_input_count(program), tn_program_input_name,
                   tn_program_input_dtype, tn_program_input),
          ports_of(scope, program, tn_program_output_count(program), tn_program_output_name,
                   tn_program_output_dtype, tn_program_output)};
}

std::vector<tn_tensor> run_model(tn_scope scope, const Model& model,
                                 const std::vector<tn_tensor>& inputs) {
  std::vector<tn_tensor> outputs(model.outputs.size());
  check(tn_run(scope, model.program, inputs.data(), inputs.size(), outputs.data(), outputs.size()));
  check(tn_synchronize(tn_device_of(scope)));
  return outputs;
}

}  // namespace cli

// The target that loads an ONNX model, and runs it on ones.
#include <future>

#include "../../onnx_writer.h"
#include "targets.h"
#include "tenon.h"

namespace tenon::testing {
namespace {

tn_device small_device() {
  static const tn_device cpu = tn_device_open("cpu");
  tn_set_option(cpu, TN_OPTION_MEMORY_LIMIT, 16 << 20);
  tn_set_option(cpu, TN_OPTION_THREADS, 1);
  return cpu;
}

// Whether it succeeded. Any failure will do but the library's own.
bool succeeded(tn_handle outcome) {
  expect(tn_error_code(outcome) != TN_INTERNAL, tn_error_message(outcome));
  return tn_error_code(outcome) == TN_OK;
}

// An input of open rank gets rank 0.
tn_tensor ones_for(tn_scope scope, tn_program program, int64_t index) {
  tn_tensor port = tn_program_input(scope, program, index);
  std::vector<int64_t> shape(std::max<int64_t>(tn_rank(port), 0));
  tn_release(tn_dims(port, shape.data(), shape.size()));
  for (int64_t& size : shape) size = size < 0 ? 3 : size;
  return tn_ones(scope, shape.data(), shape.size(), tn_program_input_dtype(program, index));
}

bool load_and_run(tn_scope scope, std::string_view input) {
  tn_program program = tn_program_load_memory(scope, input.data(), input.size());
  if (!succeeded(program)) return false;
  std::vector<tn_tensor> inputs;
  while (std::ssize(inputs) < tn_program_input_count(program)) {
    inputs.push_back(ones_for(scope, program, std::ssize(inputs)));
  }
  std::vector<tn_tensor> outputs(tn_program_output_count(program));
  tn_error error =
      tn_run(scope, program, inputs.data(), inputs.size(), outputs.data(), outputs.size());
  bool has_run = succeeded(error);
  tn_release(error);
  return has_run;
}

// A model may rightly loop for ever.
bool run_model(std::string_view input) {
  tn_scope scope = tn_scope_open(small_device());
  std::future<bool> outcome = std::async(std::launch::async, load_and_run, scope, input);
  if (outcome.wait_for(std::chrono::seconds(5)) != std::future_status::ready)
    tn_scope_cancel(scope);
  outcome.wait();
  tn_release(scope);
  return outcome.get();
}

std::vector<std::string> model_seeds() {
  return {onnx::negation(), onnx::reshaping(false), onnx::reshaping(true), onnx::nested_loops(2)};
}

}  // namespace

const FuzzTarget kOnnx = {"onnx", model_seeds, run_model};

}  // namespace tenon::testing

#include "capi/programs.h"

#include "runtime/program.h"
#include "runtime/recording.h"

namespace tenon::capi {
namespace {

template <class List>
const auto& entry_at(const List& list, int64_t index, std::string_view what) {
  if (index < 0 || index >= std::ssize(list)) {
    fail(Code::kIndexOutOfRange, "index is ", index, ", but the program has ", list.size(), " ",
         what);
  }
  return *std::next(list.begin(), index);
}

const Port& input_at(const Runnable& program, int64_t index) {
  return entry_at(program.signature().inputs, index, "inputs");
}

const Port& output_at(const Runnable& program, int64_t index) {
  return entry_at(program.signature().outputs, index, "outputs");
}

Tensor placeholder_for(const Port& port) {
  if (!port.shape) {
    fail(Code::kUnsupported, port.name, " is ", port.dtype, ", of a rank that only a run can tell");
  }
  return parameter({port.dtype, *port.shape});
}

}  // namespace

std::shared_ptr<Runnable> compile(const Work& work, TensorSpan inputs, TensorSpan outputs,
                                  const Updates* updates) {
  std::vector<Update> list = updates != nullptr ? updates->list() : std::vector<Update>();
  auto program = std::make_shared<Program>(work, inputs, outputs, list);
  list.clear();
  release_recorded_values(work.device, outputs, updates);
  return program;
}

std::string program_input_name(const Runnable& program, int64_t index) {
  return input_at(program, index).name;
}

std::string program_output_name(const Runnable& program, int64_t index) {
  return output_at(program, index).name;
}

DType program_input_dtype(const Runnable& program, int64_t index) {
  return input_at(program, index).dtype;
}

DType program_output_dtype(const Runnable& program, int64_t index) {
  return output_at(program, index).dtype;
}

Tensor program_input(const Runnable& program, int64_t index) {
  return placeholder_for(input_at(program, index));
}

Tensor program_output(const Runnable& program, int64_t index) {
  return placeholder_for(output_at(program, index));
}

std::string program_metadata(const Runnable& program, std::string_view key) {
  auto found = program.signature().metadata.find(key);
  if (found == program.signature().metadata.end()) {
    fail(Code::kInvalidArgument, "the program has no metadata named \"", key, "\"");
  }
  return found->second;
}

std::string program_metadata_key(const Runnable& program, int64_t index) {
  return entry_at(program.signature().metadata, index, "keys of metadata").first;
}

}  // namespace tenon::capi

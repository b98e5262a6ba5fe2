#include "backend/cuda/runtime/batch.h"

#include <optional>
#include <string_view>

#include "base/error.h"

namespace tenon::cuda {
namespace {

// A source, cut after its last #include and after its function's name.
struct Parts {
  size_t index;
  std::string_view includes;
  std::string_view head;
  std::string_view tail;
};

std::optional<Parts> cut(const FunctionSource& function, size_t index) {
  constexpr std::string_view kKernel = "__global__";
  constexpr size_t kNone = std::string_view::npos;
  std::string_view source = function.source;
  std::string_view body = source;
  for (size_t end = body.find('\n'); end != kNone; end = body.find('\n')) {
    std::string_view line = body.substr(0, end);
    if (!line.empty() && !(line.starts_with("#include \"") && line.ends_with(".cuh\""))) break;
    body.remove_prefix(end + 1);
  }
  size_t kernel = body.find(kKernel);
  if (body.find('#') != kNone || kernel == kNone || kernel != body.rfind(kKernel)) return {};
  size_t name = body.find(concat(function.name, "("), kernel);
  if (name == kNone) return {};
  size_t after_name = name + function.name.size();
  return Parts{index, source.substr(0, source.size() - body.size()), body.substr(0, after_name),
               body.substr(after_name)};
}

// A namespace keeps the helpers apart, but not the kernels, whose names are C's.
Batch join(std::span<const Parts> sources) {
  Batch batch;
  for (const Parts& parts : sources) batch.program += parts.includes;
  for (const Parts& parts : sources) {
    std::string suffix = concat("_", batch.members.size());
    batch.program +=
        concat("namespace source", suffix, " {\n", parts.head, suffix, parts.tail, "\n}\n");
    batch.members.push_back({parts.index, suffix});
  }
  return batch;
}

}  // namespace

std::vector<Batch> make_batches(std::span<const FunctionSource* const> sources, size_t most) {
  std::vector<Batch> batches;
  auto add_alone = [&](size_t index) {
    batches.push_back({sources[index]->source, {{index, ""}}});
  };
  std::vector<Parts> waiting;
  auto add_waiting = [&] {
    if (waiting.size() == 1) add_alone(waiting[0].index);
    if (waiting.size() > 1) batches.push_back(join(waiting));
    waiting.clear();
  };
  for (size_t index = 0; index < sources.size(); ++index) {
    std::optional<Parts> parts = cut(*sources[index], index);
    parts ? waiting.push_back(*parts) : add_alone(index);
    if (waiting.size() == most) add_waiting();
  }
  add_waiting();
  return batches;
}

}  // namespace tenon::cuda

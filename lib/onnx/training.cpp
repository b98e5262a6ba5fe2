#include "onnx/training.h"

#include <algorithm>

#include "onnx/fold.h"
#include "onnx/model.h"
#include "onnx/original.h"
#include "onnx/ports.h"
#include "onnx/recorder.h"
#include "onnx/shortcuts.h"
#include "ops/control.h"
#include "ops/random.h"
#include "runtime/program.h"
#include "runtime/stage.h"

namespace tenon::onnx {
namespace {

using Entry = io::Store::Entry;
using Entries = std::vector<Entry>;

const Stage& stage_of(const Runnable& compiled) {
  return dynamic_cast<const Program&>(compiled).main_stage();
}

// One for each of `weight_ids`, and then a new random key if the graph draws.
Entries entries_of(const Work& work, const Definition& definition) {
  std::vector<std::string> names = distinct_names(definition);
  Entries entries;
  for (ValueId id : weight_ids(definition))
    entries.push_back({names[id], definition.constants[id].tensor});
  if (definition.graph.draws) {
    entries.push_back(
        {"tenon.random_key", {}, make_variable(work, ops::random_key(0), /*trainable=*/false)});
  }
  return entries;
}

Entries replaced(Entries weights, const io::Store* replacements) {
  if (replacements == nullptr) return weights;
  std::unordered_map<std::string, Entry*> by_name;
  for (Entry& weight : weights) by_name[weight.name] = &weight;
  for (Entry& given : replacements->entries()) {
    auto found = by_name.find(given.name);
    if (found == by_name.end()) {
      fail(Code::kInvalidArgument, "the program has no weight named ", in_quotes(given.name),
           "; program_weights gives those that it has");
    }
    if (const Type& type = found->second->type(); given.type() != type) {
      fail(given.type().dtype == type.dtype ? Code::kShapeMismatch : Code::kTypeMismatch,
           "the weight ", in_quotes(given.name), " is ", type, ", but its replacement is ",
           given.type());
    }
    *found->second = std::move(given);
  }
  return weights;
}

// A narrow type holds only some of its tensor's values.
Value in_place_of(const Value& weight, const Tensor& x) {
  if (x.is(weight.tensor)) return weight;
  return {convert(x, weight.type(), /*saturate=*/true), weight.stated};
}

// Whether it may change, or be differentiated by.
bool is_live(const Tensor& x) { return x.node().lineage.from_variable || x.node().watched; }

Tensors input_placeholders(const Signature& signature) {
  Tensors inputs;
  for (const Port& port : signature.inputs) {
    if (!port.shape) {
      fail(Code::kUnsupported, "the file leaves the rank of the input ", in_quotes(port.name),
           " open, and a function must have it");
    }
    inputs.push_back(parameter({port.dtype, *port.shape}));
  }
  return inputs;
}

// `parameters` are the inputs, those among the constants, and last the key if the graph draws.
Function traced(const Work& work, const Original& model, TensorSpan parameters) {
  const Graph& graph = model.definition.graph;
  Recorder recorder(work, model.definition, model.choices, Recorder::Mode::kForProgram);
  if (graph.draws) recorder.key = parameters.back();
  Values inputs(parameters.begin(), parameters.begin() + std::ssize(graph.inputs));
  try {
    Tensors results = checked_outputs(model.signature.outputs, recorder.record(graph, inputs));
    for (Tensor& result : results) result = recorder.with_assumptions(result);
    std::lock_guard guard(work.device.graph_lock);
    return Function::trace(parameters, results);
  } catch (const Undecided&) {
    fail(Code::kUnsupported, "the model cannot be a function, because ",
         describe(*recorder.undecided, model.definition),
         " needs what only a run knows, such as a size that comes from data or from a replaced "
         "weight");
  }
}

// Live weights are recorded as placeholders, so that no fold, shortcut or size takes their present
// values for good.
std::shared_ptr<Callable> model_function(const Work& work, Original model,
                                         const io::Store* replacements) {
  Definition& definition = model.definition;
  const Values stored = definition.constants;
  ValueIds ids = weight_ids(definition);
  Entries weights = replaced(entries_of(work, definition), replacements);
  ValueIds live_ids;
  Tensors live;
  for (size_t i = 0; i < ids.size(); ++i) {
    Tensor x = weights[i].value();
    bool stays_open = is_live(x);
    definition.constants[ids[i]] = stays_open ? Value() : in_place_of(stored[ids[i]], x);
    if (!stays_open) continue;
    live_ids.push_back(ids[i]);
    live.push_back(x);
  }
  fold_constants(work, definition, model.choices);
  find_shortcuts(work, definition);

  if (definition.graph.draws) live.push_back(weights.back().value());
  Tensors open;
  for (const Tensor& x : live) open.push_back(placeholder(x.type()));
  for (size_t i = 0; i < live_ids.size(); ++i)
    definition.constants[live_ids[i]] = in_place_of(stored[live_ids[i]], open[i]);
  prune(definition);
  Function function = traced(work, model, ops::chained(input_placeholders(model.signature), open));

  Tensors inputs = function.new_parameters(model.signature.inputs.size());
  Tensors results = function.call(ops::chained(inputs, live));
  std::vector<Update> updates;
  if (definition.graph.draws && function.contents().draws && weights.back().variable) {
    updates.push_back({weights.back().variable, ops::random_advance(live.back())});
  }
  return std::make_shared<Callable>(work.device, inputs, results, updates);
}

}  // namespace

const Function& compiled_function(const Runnable& program) {
  const Stage& stage = stage_of(program);
  if (stage.written().empty()) return stage.function();
  fail(Code::kUnsupported,
       "the program has updates, which neither an ONNX file nor this function can take over; "
       "compile one without them");
}

Entries named_variables(const Function& function) {
  Entries entries;
  for (const Function::Source& source : function.sources()) {
    if (source.variable)
      entries.push_back({concat("variable_", entries.size()), {}, source.variable});
  }
  return entries;
}

std::unique_ptr<io::Store> weights_of(const Work& work, const Runnable& program) {
  const Original* model = original_of(program);
  auto store = std::make_unique<io::Store>();
  for (Entry& entry : model != nullptr ? entries_of(work, model->definition)
                                       : named_variables(stage_of(program).function())) {
    store->put(std::move(entry));
  }
  return store;
}

std::shared_ptr<Callable> function_of(const Work& work, const Runnable& program,
                                      const io::Store* replacements) {
  if (const Original* model = original_of(program))
    return model_function(work, *model, replacements);
  const Function& function = compiled_function(program);
  Entries weights = replaced(named_variables(function), replacements);
  Tensors values;
  for (const Entry& weight : weights) values.push_back(weight.value());
  Tensors inputs = function.new_parameters();
  const Tensor* next = values.begin();
  Tensors results = function.call(inputs, [&](const Ref<Variable>&) { return *next++; });
  return std::make_shared<Callable>(work.device, inputs, results, std::span<const Update>());
}

std::shared_ptr<Runnable> with_weights(const Work& work, const Runnable& program,
                                       const io::Store& replacements) {
  if (original_of(program) == nullptr) {
    fail(Code::kInvalidArgument,
         "the program was compiled from ops, and program_rebind gives such a one other variables");
  }
  Original model = *original_of(program);
  Values& constants = model.definition.constants;
  ValueIds ids = weight_ids(model.definition);
  Entries weights = replaced(entries_of(work, model.definition), &replacements);
  ValueIds changed_ids;
  Entries changed;
  for (size_t i = 0; i < ids.size(); ++i) {
    if (weights[i].tensor.is(constants[ids[i]].tensor)) continue;
    changed_ids.push_back(ids[i]);
    changed.push_back(weights[i]);
  }
  weights.clear();
  std::vector<Ref<Buffer>> buffers = io::snapshot(work, changed);
  for (size_t i = 0; i < changed.size(); ++i) {
    Value& weight = constants[changed_ids[i]];
    weight = in_place_of(weight, constant(changed[i].type(), buffers[i]));
  }
  return make_model(work, std::move(model));
}

}  // namespace tenon::onnx

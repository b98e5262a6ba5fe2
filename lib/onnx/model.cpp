#include "onnx/model.h"

#include <algorithm>
#include <atomic>

#include "io/lookalikes.h"
#include "onnx/census.h"
#include "onnx/fold.h"
#include "onnx/limits.h"
#include "onnx/link.h"
#include "onnx/original.h"
#include "onnx/ports.h"
#include "onnx/recorder.h"
#include "onnx/shortcuts.h"
#include "runtime/evaluate.h"
#include "runtime/evaluation.h"
#include "runtime/host.h"
#include "runtime/program.h"
#include "runtime/vote.h"

namespace tenon::onnx {
namespace {

using Mode = Recorder::Mode;

// Whether other sizes, or numbers in place of symbols, might have avoided it.
bool depends_on_sizes(const Error& error) {
  return error.code() == Code::kShapeMismatch || error.code() == Code::kInvalidArgument ||
         error.code() == Code::kLimitExceeded || error.code() == Code::kIndexOutOfRange;
}

// The graph is recorded once, over symbolic sizes, and compiled. A run records it again, over its
// own tensors, if that could not be done or if its sizes break what was assumed.
class Model final : public Runnable {
 public:
  Model(const Work& work, Original original)
      : original_(std::move(original)),
        definition_(original_.definition),
        choices_(original_.choices) {
    signature_ = original_.signature;
    fold_constants(work, definition_, choices_);
    find_shortcuts(work, definition_);
    share_tensors(original_.definition, definition_);
    try {
      compile(work);
    } catch (const Undecided&) {
      return;
    }
  }

  const Original& original() const { return original_; }

  void run(const Work& work, TensorSpan given, std::span<Tensor> outputs) const override {
    check_count("outputs", outputs.size(), output_count());
    with_vote(work, Occasion::kRead, [&](const Work& voting) {
      Tensors inputs = inputs_for_run(voting, given, runs_++);
      auto run_recorded = [&](Mode mode) {
        Tensors results = record_run(voting, inputs, mode);
        evaluate_only(voting, results);
        for (size_t i = 0; i < results.size(); ++i) {
          outputs[i] = constant(results[i].type(), buffer_of(voting, results[i]));
        }
      };
      try {
        if (!run_program(voting, inputs, outputs)) run_recorded(Mode::kForRun);
      } catch (const Error& error) {
        if (error.code() != Code::kIndexOutOfRange) throw;
        run_recorded(Mode::kNodeByNode);
      }
    });
  }

  std::vector<int64_t> key(const Work& work, TensorSpan given) const override {
    Tensors inputs = inputs_for_run(work, given, runs_);
    try {
      if (program_) return program_->key(work, inputs);
    } catch (const Error& error) {
      if (!depends_on_sizes(error)) throw;
    }
    Tensors results = record_run(work, inputs, Mode::kForRun);
    auto evaluation = work.device.evaluations().borrow();
    evaluation->capture(work.device, results, Evaluation::Purpose::kPeek);
    return {evaluation->key.words().begin(), evaluation->key.words().end()};
  }

  std::shared_ptr<Runnable> rebind(std::span<const Ref<Variable>> from,
                                   std::span<const Ref<Variable>> to) override {
    if (from.empty() && to.empty()) return shared_from_this();
    fail(Code::kInvalidArgument, "a loaded model has no variables to replace");
  }

 private:
  // The last of `inputs` is the random key, if the graph draws.
  Tensors record(Recorder& recorder, TensorSpan inputs) const {
    if (definition_.graph.draws) recorder.key = inputs.back();
    Values values(inputs.begin(), inputs.begin() + std::ssize(signature_.inputs));
    return checked_outputs(signature_.outputs, recorder.record(definition_.graph, values));
  }

  void compile(const Work& work) {
    Tensors inputs;
    for (const Port& port : signature_.inputs) {
      if (!port.shape) throw Undecided();
      inputs.push_back(placeholder({port.dtype, *port.shape}));
    }
    bool has_symbols = std::ranges::any_of(inputs, [](auto& x) { return is_symbolic(x.shape()); });
    if (definition_.graph.draws) inputs.push_back(placeholder({DType::kU64, {2}}));
    Recorder recorder(work, definition_, choices_, Mode::kForProgram);
    try {
      Tensors results = record(recorder, inputs);
      results[0] = recorder.with_assumptions(results[0]);
      program_ = std::make_unique<Program>(work, inputs, results, std::span<const Update>());
      for (size_t i = 0; i < results.size(); ++i) {
        signature_.outputs[i].dtype = results[i].dtype();
        signature_.outputs[i].shape = results[i].shape();
      }
    } catch (const Error& error) {
      // Ops report only the mismatches that no sizes could mend.
      if (!has_symbols || !depends_on_sizes(error) || error.code() == Code::kShapeMismatch) throw;
    }
  }

  // False if there is none, or if it does not suit these sizes.
  bool run_program(const Work& work, TensorSpan inputs, std::span<Tensor> outputs) const try {
    if (program_) program_->run(work, inputs, outputs);
    return program_ != nullptr;
  } catch (const Error& error) {
    if (!depends_on_sizes(error) || error.code() == Code::kIndexOutOfRange) throw;
    return false;
  }

  // They have no history, and each run has a key of its own.
  Tensors inputs_for_run(const Work& work, TensorSpan given, uint64_t run) const {
    check_count("inputs", given.size(), input_count());
    Tensors inputs;
    for (const Port& port : signature_.inputs) {
      inputs.push_back(checked_input(port, given[inputs.size()]));
    }
    evaluate(work, inputs);
    if (!definition_.graph.draws) return inputs;
    std::array<uint64_t, 2> key = {0, run};
    inputs.push_back(from_host(work.device, DType::kU64, Shape{2}, key.data(), sizeof(key)));
    return inputs;
  }

  Tensors record_run(const Work& work, Tensors inputs, Mode mode) const try {
    for (Tensor& x : inputs) x = constant(x.type(), buffer_of(work, x));
    Recorder recorder(work, definition_, choices_, mode);
    return record(recorder, inputs);
  } catch (const Undecided&) {
    fail(Code::kInternal, "a run's own sizes left a node undecided");
  }

  Original original_;
  Definition definition_;
  const Choices choices_;
  std::unique_ptr<Program> program_;
  mutable std::atomic<uint64_t> runs_{0};
};

void check_start(const io::Source& source) {
  // Every writer begins with the version of the format, which is field 1.
  if (source.text(0, 1) != "\x08" || source.text(7, 2) == std::string("\0{", 2)) {
    io::refuse_lookalikes(source, io::Sought::kModel);
  }
  if (source.size() > kMostFileBytes) {
    fail(Code::kLimitExceeded, source.name(), ": it has ", source.size(),
         " bytes, and an ONNX file has under 2 GiB; larger weights go in external data");
  }
}

// `contents` gives the file's bytes, which are dropped before anything is computed.
template <class Contents>
std::shared_ptr<Runnable> load_from(const Work& work, const io::Source& source,
                                    std::string_view path, Choices choices,
                                    const Contents& contents) {
  check_start(source);
  std::optional bytes = contents();
  try {
    std::optional model = proto::parse(*bytes);
    Functions functions(*model);
    take_census(*model, functions);
    Signature signature = declared_signature(*model);
    WeightReader weights(work.device, path);
    Definition definition = link(*model, functions, weights);
    model.reset();
    bytes.reset();
    return make_model(work, {std::move(signature), std::move(definition), choices});
  } catch (const Error& error) {
    fail(error.code(), source.name(), ": ", error.what());
  }
}

}  // namespace

std::shared_ptr<Runnable> make_model(const Work& work, Original original) {
  return std::make_shared<Model>(work, std::move(original));
}

const Original* original_of(const Runnable& program) {
  const auto* model = dynamic_cast<const Model*>(&program);
  return model != nullptr ? &model->original() : nullptr;
}

std::shared_ptr<Runnable> load(const Work& work, std::string_view path, Choices choices) {
  io::Source source(path);
  return load_from(work, source, path, choices, [&] { return source.text(0, source.size()); });
}

std::shared_ptr<Runnable> load_memory(const Work& work, const void* data, size_t bytes,
                                      Choices choices) {
  if (data == nullptr && bytes > 0) fail(Code::kInvalidArgument, "data is null");
  return load_from(work, io::Source(data, bytes), "", choices,
                   [&] { return std::string_view(static_cast<const char*>(data), bytes); });
}

}  // namespace tenon::onnx

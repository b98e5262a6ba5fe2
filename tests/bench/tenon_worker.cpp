// Tenon as a contender: each way of running a model, through the public ABI alone.
//
//   bench-tenon THREADS [DEVICE [MODULES_FOLDER]]
//
// If TENON_BENCH_AVX2 is set, the CPU uses nothing wider.

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include "clients.h"
#include "tenon_handles.h"
#include "tenon_models.h"

namespace bench {
namespace {

tn_dtype dtype_of(const Array& array) {
  if (array.dtype == "bool") return TN_BOOL;
  if (array.dtype == "float16") return TN_F16;
  if (array.dtype == "complex64") return TN_COMPLEX64;
  return array.dtype == "float32" ? TN_F32 : array.dtype == "float64" ? TN_F64 : TN_I64;
}

tn_tensor upload(tn_scope s, const Array& array) {
  return checked(tn_from_host(s, dtype_of(array), array.shape.data(), array.shape.size(),
                              array.bytes.data(), array.bytes.size()));
}

void keep_result(tn_tensor t, Results* results) {
  if (results == nullptr) return;
  Sizes shape(tn_rank(checked(t)));
  check(tn_shape(t, shape.data(), shape.size()));
  const bool is_complex = tn_dtype_of(t) == TN_COMPLEX64;
  size_t count = is_complex ? 2 : 1;
  for (int64_t size : shape) count *= size;
  check(tn_to_host(t, is_complex ? TN_COMPLEX128 : TN_F64, results->emplace_back(count).data(),
                   count * sizeof(double)));
}

// An axis whose size differs between the sets of inputs is symbolic.
tn_tensor placeholder_for(tn_scope s, const Request& request, size_t input) {
  const Array& first = request.input_sets[0][input];
  Sizes shape = first.shape;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const auto differs = [&](const auto& set) { return set[input].shape[axis] != shape[axis]; };
    if (std::ranges::none_of(request.input_sets, differs)) continue;
    check(tn_symbol(("axis" + std::to_string(axis)).c_str(), &shape[axis]));
  }
  if (request.other_layout) std::rotate(shape.begin() + 1, shape.begin() + 2, shape.end());
  return tn_placeholder(s, dtype_of(first), shape.data(), shape.size());
}

struct Machine {
  int64_t threads;
  std::string device;
  std::string modules_folder;
};

// For a GPU, the options tf32, fp32, fp32_small and tensor_core choose the math mode and a pin.
void apply_options(tn_device device, const std::set<std::string>& options) {
  if (options.contains("tf32")) check(tn_set_option(device, TN_OPTION_MATH, TN_MATH_TF32));
  for (auto [name, kernel] : {std::pair{"fp32", TN_CONV_KERNEL_FP32},
                              {"fp32_small", TN_CONV_KERNEL_FP32_SMALL},
                              {"tensor_core", TN_CONV_KERNEL_TENSOR_CORE}}) {
    if (options.contains(name)) check(tn_set_option(device, TN_OPTION_CONV_KERNEL, kernel));
  }
}

tn_tensor to_channels_last(tn_scope s, tn_tensor image) {
  const int64_t axes[] = {0, 2, 3, 1};
  return tn_permute(s, image, axes, 4);
}

tn_tensor from_channels_last(tn_scope s, tn_tensor image) {
  const int64_t axes[] = {0, 3, 1, 2};
  return tn_permute(s, image, axes, 4);
}

class TenonWork : public Work {
 public:
  TenonWork(const Request& request, const Machine& machine)
      : device_(checked(tn_device_open(machine.device.c_str()))),
        waits_for_each_run_(machine.device != "cpu" && !request.options.contains("queued")),
        model_(find_model(request.model)),
        sizes_(request.sizes) {
    if (machine.device == "cpu") check(tn_set_option(device_, TN_OPTION_THREADS, machine.threads));
    if (std::getenv("TENON_BENCH_AVX2"))
      check(tn_set_option(device_, TN_OPTION_SIMD, TN_SIMD_AVX2));
    check(tn_set_cache_folder(device_, machine.modules_folder.c_str()));
    apply_options(device_, request.options);
    for (const Array& weight : request.weights) weights_.push_back(upload(device_, weight));
    for (const Array& part : request.state) state_.push_back(upload(device_, part));
    make_variables(state_, /*trainable=*/false);
  }

  std::optional<double> inspect(const std::string& command) override {
    if (command == "launches") return tn_get_stat(device_, TN_STAT_KERNEL_LAUNCHES);
    if (command == "allocations") return tn_get_stat(device_, TN_STAT_ALLOCATIONS);
    if (command == "misses") return tn_get_stat(device_, TN_STAT_CACHE_MISSES);
    if (command != "profile") return std::nullopt;
    check(tn_set_option(device_, TN_OPTION_PROFILE, 1));
    for (size_t done = 0; done < kProfiledRuns; ++done) run(done % input_sets_.size(), nullptr);
    std::cerr << read_text(tn_profile(device_, device_, TN_PROFILE_FORMAT_TABLE));
    check(tn_set_option(device_, TN_OPTION_PROFILE, 0));
    return kProfiledRuns;
  }

  void finish() override { check(tn_synchronize(device_)); }

  void drop_inputs() override {
    tn_release(inputs_scope_);
    inputs_scope_ = tn_scope_open(device_);
    input_sets_.clear();
  }

  void add_inputs(const std::vector<Array>& inputs) override {
    Tensors& set = input_sets_.emplace_back();
    for (const Array& input : inputs) set.push_back(upload(inputs_scope_, input));
  }

 protected:
  static constexpr size_t kProfiledRuns = 4;

  tn_tensor forward(tn_scope s, const Tensors& inputs, tn_updates updates = 0) {
    further_outputs_.clear();
    return model_(s, {inputs, weights_, sizes_, state_, updates, further_outputs_});
  }

  void make_variables(Tensors& tensors, bool trainable) {
    for (tn_tensor& tensor : tensors) {
      const tn_tensor initial = tensor;
      tensor = tn_variable(device_, initial, trainable);
      tn_release(initial);
    }
  }

  tn_optimizer make_weights_trainable() {
    make_variables(weights_, /*trainable=*/true);
    return checked(tn_adamw(device_, weights_.data(), weights_.size(), tn_scalar(device_, 1e-3),
                            0.9, 0.999, 1e-8, 0.01));
  }

  Scope device_;
  bool waits_for_each_run_;
  Model model_;
  Sizes sizes_;
  Tensors weights_;
  Tensors state_;
  Tensors further_outputs_;
  tn_scope inputs_scope_ = 0;
  std::vector<Tensors> input_sets_;
};

// infer, infer_f16, infer_bf16, gradients and train run a program. Each time, compile records and
// plans one without running it, and plan records, differentiates, plans and runs one.
// The other layout is for models from images to an image, and keeps all their channels last.
class ProgramWork : public TenonWork {
 public:
  ProgramWork(const Request& request, const Machine& machine)
      : TenonWork(request, machine),
        mode_(request.mode),
        replans_(mode_ == "plan" || mode_ == "compile"),
        is_channels_last_(request.other_layout) {
    if (mode_ == "infer_f16") cast_weights(TN_F16);
    if (mode_ == "infer_bf16") cast_weights(TN_BF16);
    if (mode_ == "train") optimizer_ = make_weights_trainable();
    for (size_t input = 0; input < request.input_sets[0].size(); ++input) {
      placeholders_.push_back(placeholder_for(device_, request, input));
    }
    compile();
  }

  void add_inputs(const std::vector<Array>& inputs) override {
    TenonWork::add_inputs(inputs);
    if (!is_channels_last_) return;
    Tensors& set = input_sets_.back();
    for (tn_tensor& input : set) input = to_channels_last(inputs_scope_, input);
    check(tn_eval(set.data(), set.size()));
  }

  void run(size_t set, Results* results) override {
    if (replans_) {
      tn_release(program_);
      check(tn_clear_cache(device_, TN_CACHE_PLANS));
      compile();
      if (mode_ == "compile") return;
    }
    const Tensors& inputs = input_sets_[set];
    check(
        tn_run(device_, program_, inputs.data(), inputs.size(), outputs_.data(), outputs_.size()));
    if (waits_for_each_run_) finish();
    for (tn_tensor output : outputs_) {
      const bool turns_back = is_channels_last_ && results != nullptr;
      keep_result(turns_back ? from_channels_last(inputs_scope_, output) : output, results);
      tn_release(output);
    }
  }

  void serve(size_t clients, const std::string& path) override {
    serve_clients(device_, program_, input_sets_, clients, path);
  }

  std::optional<double> inspect(const std::string& command) override {
    if (command == "steps" || command == "arena") return figure_of_plan(command, input_sets_[0]);
    if (command != "largest_arena") return TenonWork::inspect(command);
    const auto bytes = [](const Tensors& inputs) { return tn_device_bytes(inputs[0]); };
    return figure_of_plan("arena", std::ranges::max(input_sets_, {}, bytes));
  }

 private:
  double figure_of_plan(const std::string& name, const Tensors& inputs) {
    const std::string plan = read_text(
        tn_program_explain(device_, program_, inputs.data(), inputs.size(), TN_PLAN_FORMAT_TEXT));
    const std::string label = name + ": ";
    return std::stod(plan.substr(plan.find(label) + label.size()));
  }

  void cast_weights(tn_dtype dtype) {
    for (tn_tensor& weight : weights_) weight = tn_cast(device_, weight, dtype);
    check(tn_eval(weights_.data(), weights_.size()));
  }

  void compile() {
    const Scope s(tn_scope_open(device_));
    const tn_updates updates = tn_updates_new(s);
    Tensors inputs = placeholders_;
    for (tn_tensor& input : inputs)
      input = is_channels_last_ ? from_channels_last(s, input) : input;
    const tn_tensor output = forward(s, inputs, updates);
    if (optimizer_ != 0) check(tn_minimize(optimizer_, output, updates));
    outputs_ = {is_channels_last_ ? to_channels_last(s, output) : output};
    outputs_.insert(outputs_.end(), further_outputs_.begin(), further_outputs_.end());
    if (mode_ == "gradients" || mode_ == "plan") {
      outputs_.resize(placeholders_.size());
      check(tn_gradients(s, output, placeholders_.data(), placeholders_.size(), outputs_.data()));
    }
    program_ = checked(tn_compile(device_, placeholders_.data(), placeholders_.size(),
                                  outputs_.data(), outputs_.size(), updates));
  }

  std::string mode_;
  bool replans_;
  bool is_channels_last_;
  tn_optimizer optimizer_ = 0;
  Tensors placeholders_;
  Tensors outputs_;
  tn_program program_ = 0;
};

// The gradients of the inputs, op by op. record only records; ops also differentiates and reads;
// backward does those two on a graph that was recorded once.
class GradientOpsWork : public TenonWork {
 public:
  GradientOpsWork(const Request& request, const Machine& machine)
      : TenonWork(request, machine),
        records_(request.mode != "backward"),
        differentiates_(request.mode != "record"),
        host_(request.input_sets[0][0].bytes.size() / sizeof(double)) {}

  void add_inputs(const std::vector<Array>& inputs) override {
    TenonWork::add_inputs(inputs);
    for (tn_tensor& input : input_sets_.back()) input = tn_variable(inputs_scope_, input, 1);
    losses_.resize(input_sets_.size());
    if (!records_) losses_.back() = forward(inputs_scope_, input_sets_.back());
  }

  void run(size_t set, Results* results) override {
    const Scope s(tn_scope_open(device_));
    const Tensors& inputs = input_sets_[set];
    const tn_tensor loss = checked(records_ ? forward(s, inputs) : losses_[set]);
    if (!differentiates_) return;
    check(tn_zero_grad(inputs.data(), inputs.size()));
    check(tn_backward(loss));
    for (tn_tensor input : inputs) {
      check(tn_to_host(tn_grad(s, input), TN_F64, host_.data(), host_.size() * sizeof(double)));
      if (results != nullptr) results->push_back(host_);
    }
  }

 private:
  bool records_;
  bool differentiates_;
  std::vector<double> host_;
  Tensors losses_;
};

// train_ops: a step as a PyTorch user writes it, reading the loss before differentiating it.
class TrainOpsWork : public TenonWork {
 public:
  TrainOpsWork(const Request& request, const Machine& machine)
      : TenonWork(request, machine), optimizer_(make_weights_trainable()) {}

  void run(size_t set, Results* results) override {
    const Scope s(tn_scope_open(device_));
    const tn_tensor loss = forward(s, input_sets_[set]);
    double value = 0;
    check(tn_to_host(loss, TN_F64, &value, sizeof(value)));
    check(tn_zero_grad(weights_.data(), weights_.size()));
    check(tn_backward(loss));
    check(tn_optimizer_step(optimizer_, nullptr, 0, 0));
    if (results != nullptr) results->push_back({value});
  }

 private:
  tn_optimizer optimizer_;
};

// Each run starts from the host's memory. upload copies the first input, and waits. create makes
// the weights and the inputs, computes the output op by op, and reads it.
class HostWork : public TenonWork {
 public:
  HostWork(const Request& request, const Machine& machine)
      : TenonWork(request, machine), request_(request) {}

  void run(size_t set, Results* results) override {
    const Scope s(tn_scope_open(device_));
    const std::vector<Array>& arrays = request_.input_sets[set % request_.input_sets.size()];
    if (request_.mode == "upload") {
      const tn_tensor uploaded = upload(s, arrays[0]);
      finish();
      return keep_result(uploaded, results);
    }
    Tensors inputs;
    for (const Array& input : arrays) inputs.push_back(upload(s, input));
    for (size_t i = 0; i < weights_.size(); ++i) weights_[i] = upload(s, request_.weights[i]);
    Results unwanted;
    keep_result(forward(s, inputs), results != nullptr ? results : &unwanted);
  }

 private:
  Request request_;
};

std::unique_ptr<Work> open(const Request& request, const Machine& machine) {
  const std::string& mode = request.mode;
  if (mode == "upload" || mode == "create") return std::make_unique<HostWork>(request, machine);
  if (mode == "train_ops") return std::make_unique<TrainOpsWork>(request, machine);
  if (mode == "record" || mode == "ops" || mode == "backward") {
    return std::make_unique<GradientOpsWork>(request, machine);
  }
  return std::make_unique<ProgramWork>(request, machine);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  const bench::Machine machine = {argc > 1 ? std::atoi(argv[1]) : 1, argc > 2 ? argv[2] : "cpu",
                                  argc > 3 ? argv[3] : ""};
  // A GPU's context takes long to make, and this keeps it from one model to the next.
  const bench::Scope kept(tn_device_open(machine.device.c_str()));
  if (tn_error_code(kept) != TN_OK) {
    std::cerr << tn_error_message(kept) << '\n';
    return 1;
  }
  return bench::serve([&](const bench::Request& request) { return bench::open(request, machine); });
}

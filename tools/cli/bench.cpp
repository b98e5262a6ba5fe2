// `tenon bench`.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "commands.h"
#include "console.h"
#include "inputs.h"

namespace cli {
namespace {

using Sizes = std::map<std::string, int64_t>;

void check_symbols(const Model& model, const Sizes& sizes) {
  std::vector<std::string> symbols;
  for (const Port& port : model.inputs) {
    if (port.like == 0) continue;
    for (int64_t dim : dims_of(port.like)) {
      if (is_symbolic(dim) && std::ranges::count(symbols, dim_text(dim)) == 0) {
        symbols.push_back(dim_text(dim));
      }
    }
  }
  for (const auto& [name, size] : sizes) {
    if (std::ranges::count(symbols, name) > 0) continue;
    throw std::runtime_error("the size " + in_quotes(name) + " is unknown; the model has " +
                             listed(symbols));
  }
}

// An input that was given decides its symbols for those that are made.
void learn_sizes(const Port& port, tn_tensor given, Sizes& sizes) {
  std::vector<int64_t> declared = dims_of(port.like);
  std::vector<int64_t> shape = dims_of(given);
  for (size_t axis = 0; axis < shape.size() && shape.size() == declared.size(); ++axis) {
    if (!is_symbolic(declared[axis])) continue;
    const auto& [name, size] = *sizes.emplace(dim_text(declared[axis]), shape[axis]).first;
    if (size == shape[axis]) continue;
    throw std::runtime_error("the size " + in_quotes(name) + " is " + std::to_string(size) +
                             ", but the input " + in_quotes(port.name) + " is " + type_text(given));
  }
}

// Integers are mostly indices, masks and lengths, and 1 suits all three.
tn_tensor made_input(tn_scope scope, const Port& port, const Sizes& sizes, int64_t seed) {
  if (port.like == 0) {
    throw std::runtime_error("the input " + in_quotes(port.name) +
                             " may have any rank, so it must be given as a file");
  }
  std::vector<int64_t> shape = dims_of(port.like);
  for (int64_t& dim : shape) {
    if (!is_symbolic(dim)) continue;
    auto found = sizes.find(dim_text(dim));
    dim = found != sizes.end() ? found->second : 1;
  }
  tn_dtype dtype = tn_dtype_of(port.like);
  if (!is_float(dtype)) return check(tn_ones(scope, shape.data(), shape.size(), dtype));
  tn_tensor key = tn_random_key(scope, seed);
  return check(tn_random_uniform(scope, key, shape.data(), shape.size(), dtype));
}

std::vector<tn_tensor> prepared_inputs(tn_scope scope, const Model& model, const Options& options) {
  Sizes sizes = options.sizes;
  check_symbols(model, sizes);
  std::vector<tn_tensor> inputs =
      read_inputs(scope, model, std::span(options.operands).subspan(1), Missing::kLeaveZero);
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i] != 0 && model.inputs[i].like != 0) learn_sizes(model.inputs[i], inputs[i], sizes);
  }
  Rows rows;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const char* origin = inputs[i] != 0 ? "given" : "made";
    if (inputs[i] == 0) inputs[i] = made_input(scope, model.inputs[i], sizes, i);
    rows.push_back({model.inputs[i].name, type_text(inputs[i]), origin});
  }
  check(tn_eval(inputs.data(), inputs.size()));
  print_section("inputs", rows);
  flush_output();
  return inputs;
}

double milliseconds_of(const auto& work) {
  auto start = std::chrono::steady_clock::now();
  work();
  std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  return taken.count();
}

std::string time_text(double milliseconds) {
  char text[32];
  std::snprintf(text, sizeof text, "%10.3f ms", milliseconds);
  return text;
}

}  // namespace

void bench(tn_device device, const Options& options) {
  Model model{};
  double loading = milliseconds_of([&] { model = load_model(device, options.operands.front()); });
  std::vector<tn_tensor> inputs = prepared_inputs(device, model, options);
  check(tn_synchronize(device));

  auto run_once = [&] { run_model(Scope(tn_scope_open(device)), model, inputs); };
  double first = milliseconds_of(run_once);
  std::vector<double> times;
  while (std::ssize(times) < options.runs) times.push_back(milliseconds_of(run_once));
  std::ranges::sort(times);
  double median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  print_section("setting", {{"device", take_text(tn_device_description(device, device))},
                            {"threads", std::to_string(tn_get_option(device, TN_OPTION_THREADS))},
                            {"runs", std::to_string(options.runs)}});
  print_section("time", {{"load", time_text(loading)},
                         {"first run", time_text(first)},
                         {"fastest", time_text(times.front())},
                         {"median", time_text(median)},
                         {"slowest", time_text(times.back())}});

  // Timing each kernel slows a run, so the profile has a run of its own.
  check(tn_set_option(device, TN_OPTION_PROFILE, 1));
  run_once();
  print_line("profile of one more run:");
  print_lines(take_text(tn_profile(device, device, TN_PROFILE_FORMAT_TABLE)));
}

}  // namespace cli

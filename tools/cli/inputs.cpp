#include "inputs.h"

#include <optional>

#include "console.h"

namespace cli {
namespace {

[[noreturn]] void refuse_name(const Model& model, std::string_view name, const char* fault) {
  std::vector<std::string> names;
  names.reserve(model.inputs.size());
  for (const Port& port : model.inputs) names.push_back(port.name);
  throw std::runtime_error("the input " + in_quotes(name) + " is " + fault + "; the model takes " +
                           listed(names));
}

// Both a name and a path may hold `=`, so the longest name that fits is the one meant.
size_t position_of(const Model& model, const std::string& operand) {
  std::optional<size_t> best;
  for (size_t i = 0; i < model.inputs.size(); ++i) {
    const std::string& name = model.inputs[i].name;
    bool is_longer = !best || name.size() > model.inputs[*best].name.size();
    if (is_longer && operand.starts_with(name + "=")) best = i;
  }
  if (!best) refuse_name(model, operand.substr(0, operand.find('=')), "unknown");
  return *best;
}

bool has_same_values(tn_scope outer, tn_tensor x, tn_tensor converted) {
  Scope s(tn_scope_open(outer));
  tn_tensor back = tn_cast(s, converted, tn_dtype_of(x));
  tn_tensor kept = tn_logical_or(s, tn_eq(s, back, x), tn_isnan(s, x));
  // An integer that wraps between signed and unsigned also comes back as it was.
  tn_tensor zero = tn_scalar_int(s, 0);
  tn_tensor same_sign = tn_eq(s, tn_lt(s, x, zero), tn_lt(s, converted, zero));
  bool all = false;
  check(tn_to_host(tn_all_all(s, tn_logical_and(s, kept, same_sign)), TN_BOOL, &all, sizeof all));
  return all;
}

// Any other difference from the declared type is left for the run to report.
tn_tensor read_input(tn_scope scope, const Port& port, const std::string& path) {
  tn_tensor x = check(tn_npy_load(scope, path.c_str()));
  if (port.like == 0) return x;
  tn_dtype from = tn_dtype_of(x);
  tn_dtype to = tn_dtype_of(port.like);
  bool is_alike = (is_integer(from) && is_integer(to)) || (is_float(from) && is_float(to));
  if (from == to || !is_alike) return x;
  tn_tensor converted = tn_cast(scope, x, to);
  check(tn_eval(&converted, 1));
  if (!has_same_values(scope, x, converted)) {
    throw std::runtime_error("the input " + in_quotes(port.name) + " must be " + dtype_name(to) +
                             ", which cannot hold the " + dtype_name(from) + " values of " + path +
                             " exactly");
  }
  return converted;
}

}  // namespace

std::vector<tn_tensor> read_inputs(tn_scope scope, const Model& model,
                                   std::span<const std::string> operands, Missing missing) {
  std::vector<std::string> paths(model.inputs.size());
  for (const std::string& operand : operands) {
    size_t i = position_of(model, operand);
    const std::string& name = model.inputs[i].name;
    if (!paths[i].empty()) refuse_name(model, name, "repeated");
    paths[i] = operand.substr(name.size() + 1);
    if (paths[i].empty()) refuse_name(model, name, "given no file");
  }
  for (size_t i = 0; i < paths.size() && missing == Missing::kRefuse; ++i) {
    if (paths[i].empty()) refuse_name(model, model.inputs[i].name, "missing");
  }
  std::vector<tn_tensor> inputs(paths.size());
  for (size_t i = 0; i < paths.size(); ++i) {
    if (!paths[i].empty()) inputs[i] = read_input(scope, model.inputs[i], paths[i]);
  }
  return inputs;
}

}  // namespace cli

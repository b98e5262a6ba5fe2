// Restoring: finding each variable's value in a checkpoint, and checking that it loses nothing.
#include <algorithm>
#include <charconv>
#include <set>

#include "io/store.h"
#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/shape.h"
#include "runtime/host.h"
#include "runtime/updates.h"

namespace tenon::io {
namespace {

// For each of an optimizer's variables, its position in the optimizer that was saved.
using Positions = std::vector<std::optional<size_t>>;

// The variables that a checkpoint names for the optimizer under `prefix`, by position.
std::map<size_t, std::string> saved_names(const Store::Metadata& owner_names,
                                          std::string_view prefix) {
  std::map<size_t, std::string> names;
  for (const auto& [place, name] : owner_names) {
    if (!place.starts_with(prefix)) continue;
    size_t position = 0;
    const char* end = place.data() + place.size();
    auto [stop, error] = std::from_chars(place.data() + prefix.size(), end, position);
    if (error == std::errc() && stop == end) names.emplace(position, name);
  }
  return names;
}

// Names decide. Where either side has none, the variables that are left pair up in order.
Positions match(std::span<const Ref<Variable>> variables, const VariableNames& names,
                const std::map<size_t, std::string>& saved) {
  std::unordered_map<std::string_view, size_t> by_name;
  for (const auto& [position, name] : saved) by_name.emplace(name, position);
  Positions positions(variables.size());
  std::set<size_t> taken;
  for (size_t i = 0; i < variables.size(); ++i) {
    auto named = names.find(variables[i].get());
    if (named == names.end()) continue;
    for (const std::string& name : named->second) {
      auto found = by_name.find(name);
      if (positions[i] || found == by_name.end()) continue;
      positions[i] = found->second;
      taken.insert(found->second);
    }
  }
  size_t next = 0;
  for (size_t i = 0; i < variables.size(); ++i) {
    if (positions[i]) continue;
    while (taken.contains(next)) ++next;
    if (!saved.contains(next) || !names.contains(variables[i].get())) positions[i] = next++;
  }
  return positions;
}

// A float checkpoint may fill a variable of another precision. Nothing else converts.
bool fits(const Type& saved, const Type& variable) {
  bool converts =
      is_differentiable(saved.dtype) && category(saved.dtype) == category(variable.dtype);
  return saved.shape == variable.shape && (saved.dtype == variable.dtype || converts);
}

class Restorer {
 public:
  Restorer(const Store& store, const Store& checkpoint)
      : checkpoint_(checkpoint), owner_names_(checkpoint.owner_names()) {
    std::vector<Store::Entry> entries = store.entries();
    if (std::ranges::none_of(entries,
                             [](auto& entry) { return static_cast<bool>(entry.variable); })) {
      fail(Code::kInvalidArgument,
           "the store has no variables to assign; it comes first, and the checkpoint second");
    }
    names_ = variable_names(entries);
    for (const Store::Entry& entry : entries) {
      if (!entry.variable) continue;
      if (Tensor saved = find(entry)) add(entry, saved);
    }
  }

  void apply(const Work& work) {
    Code code = faults_.empty() ? Code::kInvalidArgument : Code::kShapeMismatch;
    for (const auto& [found, words] : doubts_) {
      uint8_t is_found = 0;
      to_host(work, found, DType::kBool, &is_found, sizeof(is_found));
      if (is_found != 0) fault(words);
    }
    if (!faults_.empty()) fail(code, "the checkpoint does not fit: ", faults_);
    tenon::apply(work, updates_);
  }

 private:
  // A fault that depends on the values.
  struct Doubt {
    Tensor found;
    std::string words;
  };
  struct First {
    std::string name;
    Tensor value;
  };

  // Returns none, for those that give up on an entry.
  template <class... Parts>
  Tensor fault(const Parts&... parts) {
    faults_ += concat(faults_.empty() ? "" : "; ", parts...);
    return {};
  }

  Tensor find_name(const std::string& name) {
    return checkpoint_.has(name) ? checkpoint_.get(name).value() : fault(name, " is missing");
  }

  Tensor find(const Store::Entry& entry) {
    const auto& [variables, position, prefix_length] = entry.owner;
    if (!variables) return find_name(entry.name);
    std::string prefix = entry.name.substr(0, prefix_length);
    auto [known, is_new] = positions_.try_emplace({prefix, variables.get()});
    if (is_new) known->second = match(*variables, names_, saved_names(owner_names_, prefix));
    if (!position) return find_counts(entry, prefix, known->second);

    std::string part = entry.name.substr(entry.name.find('.', prefix_length));
    if (std::optional<size_t> saved = known->second[*position]) {
      return find_name(concat(prefix, *saved, part));
    }
    return fault(entry.name, " is missing, since the saved optimizer did not have ",
                 names_.at((*variables)[*position].get()).front());
  }

  // Format 1 has no counts for each variable, because there all took every step.
  Tensor find_counts(const Store::Entry& entry, std::string_view prefix,
                     const Positions& positions) {
    const Type& type = entry.variable->type();
    if (!checkpoint_.has(entry.name) && saved_names(owner_names_, prefix).empty()) {
      return ops::zeros(type.shape, type.dtype);
    }
    Tensor saved = find_name(entry.name);
    if (!saved || saved.rank() != 1) return saved;
    Tensors counts;
    for (std::optional<size_t> position : positions) {
      if (!position) return {};  // The variable's other state reports it.
      if (*position >= static_cast<size_t>(saved.shape()[0])) {
        return fault(entry.name, " is ", saved, ", which has no element ", *position);
      }
      counts.push_back(ops::select(saved, 0, static_cast<int64_t>(*position)));
    }
    return ops::stack(counts);
  }

  void add(const Store::Entry& entry, const Tensor& saved) {
    const Type& type = entry.variable->type();
    if (!fits(saved.type(), type)) {
      fault(entry.name, " is ", saved, ", not ", type);
      return;
    }
    Tensor value = ops::cast(saved, type.dtype);
    if (saved.dtype() != type.dtype && size_of(saved.dtype()) >= size_of(type.dtype)) {
      doubts_.push_back({ops::any_all(ops::ne(ops::isfinite(saved), ops::isfinite(value))),
                         concat(entry.name, " has a value past the range of ", type)});
    }
    auto [first, is_first] = firsts_.try_emplace(entry.variable.get(), First{entry.name, value});
    if (is_first) return updates_.push_back({entry.variable, value});

    const auto& [name, twin] = first->second;
    Tensor both_nan = ops::logical_and(ops::isnan(twin), ops::isnan(value));
    doubts_.push_back(
        {ops::any_all(ops::logical_and(ops::ne(twin, value), ops::logical_not(both_nan))),
         concat(name, " and ", entry.name, " differ, but are one variable")});
  }

  const Store& checkpoint_;
  const Store::Metadata owner_names_;                                   // The checkpoint's.
  VariableNames names_;                                                 // The store's.
  std::map<std::pair<std::string, const void*>, Positions> positions_;  // For each optimizer.
  std::unordered_map<const Variable*, First> firsts_;  // A variable may have several names.
  std::vector<Update> updates_;
  std::vector<Doubt> doubts_;
  std::string faults_;
};

}  // namespace

void store_restore(const Work& work, const Store& store, const Store& checkpoint) {
  Restorer(store, checkpoint).apply(work);
}

}  // namespace tenon::io

#include "runtime/draft.h"

#include <algorithm>
#include <unordered_set>

#include "graph/sizes.h"
#include "ops/create.h"

namespace tenon {
namespace {

// `value` as exactly the variable's type.
Tensor conform(const Variable& variable, const Tensor& value) {
  const Type& type = variable.type();
  if (value.is_weak() && category(value.dtype()) <= category(type.dtype)) {
    return ops::full(type.shape, value, type.dtype);
  }
  Tensor shaped = require_shape(value, type.shape);
  if (!shaped || value.dtype() != type.dtype) {
    fail(value.dtype() == type.dtype ? Code::kShapeMismatch : Code::kTypeMismatch,
         "the variable is ", type, ", but the value is ", value);
  }
  return shaped;
}

template <class T>
void make_room(std::vector<T>& list, size_t more) {
  if (list.size() + more > list.capacity()) list.reserve(2 * list.size() + more);
}

}  // namespace

void Draft::add(std::span<const Update> updates) {
  std::unordered_set<const Variable*> seen;
  for (const auto& [variable, value] : updates) {
    if (positions_.find(variable.get()) != NodeIndex::kAbsent ||
        !seen.insert(variable.get()).second) {
      fail(Code::kInvalidArgument, "the variable ", variable->type(),
           " already has a new value in this set of updates");
    }
  }
  std::vector<Update> given(updates.begin(), updates.end());
  enter(given, {given, {}});
}

Tensors Draft::advance(Advance advance) {
  Tensors asked;
  std::vector<Update> updates = advance([&](const Ref<Variable>& variable) {
    int32_t position = positions_.find(variable.get());
    if (position == NodeIndex::kAbsent) reads_.push_back(variable->read());
    asked.push_back(position == NodeIndex::kAbsent ? reads_.back() : updates_[position].value);
    return asked.back();
  });
  enter(std::move(updates), {{}, std::move(advance)});
  return asked;
}

void Draft::append(const Draft& other) {
  for (const Change& change : other.changes_) {
    if (change.advance) {
      advance(change.advance);
    } else {
      add(change.given);
    }
  }
}

// Reads of one version share a node for as long as any of them lives.
bool Draft::is_current() const {
  return std::ranges::all_of(
      reads_, [](const Tensor& read) { return read.node().variable->read().is(read); });
}

void Draft::for_each_tensor(const std::function<void(const Tensor&)>& visit) const {
  for (const Tensor& read : reads_) visit(read);
  for (const Update& update : updates_) visit(update.value);
  for (const Change& change : changes_) {
    for (const Update& update : change.given) visit(update.value);
  }
}

void Draft::enter(std::vector<Update> updates, Change change) {
  for (Update& update : updates) update.value = conform(*update.variable, update.value);
  make_room(changes_, 1);
  make_room(updates_, updates.size());
  positions_.reserve(updates_.size() + updates.size());

  changes_.push_back(std::move(change));  // Nothing fails from here on.
  for (Update& update : updates) {
    int32_t position = positions_.find(update.variable.get());
    if (position != NodeIndex::kAbsent) {
      updates_[position] = std::move(update);
    } else {
      positions_.insert(update.variable.get(), static_cast<int32_t>(updates_.size()));
      updates_.push_back(std::move(update));
    }
  }
}

}  // namespace tenon

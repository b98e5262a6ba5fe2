#include "io/store.h"

#include "io/json.h"
#include "ops/elementwise.h"
#include "runtime/evaluate.h"
#include "runtime/transaction.h"
#include "runtime/updates.h"

namespace tenon::io {
namespace {

size_t checked_index(int64_t index, size_t count, const char* what) {
  if (index < 0 || static_cast<size_t>(index) >= count) {
    fail(Code::kInvalidArgument, "index is ", index, ", but the store has ", count, " ", what);
  }
  return static_cast<size_t>(index);
}

// What a file could not hold is refused now, and not at the end of a long run.
std::string checked_name(std::string_view name) {
  quote_json(name);
  if (name == "__metadata__") fail(Code::kInvalidArgument, "files reserve the name ", name);
  return std::string(name);
}

// A float checkpoint may fill a variable of another precision. Nothing else converts.
bool fits(const Type& saved, const Type& variable) {
  bool converts =
      is_differentiable(saved.dtype) && category(saved.dtype) == category(variable.dtype);
  return saved.shape == variable.shape && (saved.dtype == variable.dtype || converts);
}

}  // namespace

void Store::put(Entry entry) {
  std::lock_guard guard(mutex_);
  if (auto found = positions_.find(entry.name); found != positions_.end()) {
    entries_[found->second] = std::move(entry);
    return;
  }
  if (entries_.size() == entries_.capacity()) entries_.reserve(2 * entries_.size() + 1);
  positions_.emplace(entry.name, entries_.size());
  entries_.push_back(std::move(entry));
}

Store::Entry Store::get(std::string_view name) const {
  std::lock_guard guard(mutex_);
  auto found = positions_.find(std::string(name));
  if (found == positions_.end()) fail(Code::kInvalidArgument, "the store has no tensor ", name);
  return entries_[found->second];
}

bool Store::has(std::string_view name) const {
  std::lock_guard guard(mutex_);
  return positions_.contains(std::string(name));
}

size_t Store::count() const {
  std::lock_guard guard(mutex_);
  return entries_.size();
}

std::string Store::name(int64_t index) const {
  std::lock_guard guard(mutex_);
  return entries_[checked_index(index, entries_.size(), "tensors")].name;
}

std::vector<Store::Entry> Store::entries() const {
  std::lock_guard guard(mutex_);
  return entries_;
}

void Store::set_metadata(std::string_view key, std::string_view value) {
  quote_json(key);
  quote_json(value);
  std::lock_guard guard(mutex_);
  metadata_.insert_or_assign(std::string(key), std::string(value));
}

Store::Metadata Store::metadata() const {
  std::lock_guard guard(mutex_);
  return metadata_;
}

size_t Store::metadata_count() const {
  std::lock_guard guard(mutex_);
  return metadata_.size();
}

std::string Store::metadata_key(int64_t index) const {
  std::lock_guard guard(mutex_);
  if (metadata_keys_.size() != metadata_.size()) {
    metadata_keys_.clear();
    for (const auto& [key, value] : metadata_) metadata_keys_.push_back(&key);
  }
  return *metadata_keys_[checked_index(index, metadata_.size(), "pieces of metadata")];
}

std::string Store::metadata_value(std::string_view key) const {
  std::lock_guard guard(mutex_);
  auto found = metadata_.find(key);
  if (found == metadata_.end()) fail(Code::kInvalidArgument, "the store has no metadata ", key);
  return found->second;
}

void store_put(Store& store, std::string_view name, const Tensor& x) {
  if (x.node().lineage.unbound) {
    fail(Code::kInvalidArgument, "x, ", x,
         ", depends on a placeholder, so it has no value to store");
  }
  store.put({checked_name(name), x});
}

void store_put_variable(Store& store, std::string_view name, const Ref<Variable>& variable) {
  store.put({checked_name(name), {}, variable});
}

void store_merge(Store& store, const Store& other, std::string_view prefix) {
  for (Store::Entry& entry : other.entries()) {
    entry.name = checked_name(concat(prefix, entry.name));
    store.put(std::move(entry));
  }
}

void store_restore(const Work& work, const Store& store, const Store& checkpoint) {
  std::vector<Update> updates;
  std::string faults;
  for (const auto& [name, tensor, variable] : store.entries()) {
    if (!variable) continue;
    Tensor saved = checkpoint.has(name) ? checkpoint.get(name).value() : Tensor();
    if (saved && fits(saved.type(), variable->type())) {
      updates.push_back({variable, ops::cast(saved, variable->type().dtype)});
      continue;
    }
    faults += concat(faults.empty() ? "" : "; ", name,
                     saved ? concat(" is ", saved, ", not ", variable->type()) : " is missing");
  }
  if (!faults.empty()) fail(Code::kShapeMismatch, "the checkpoint does not fit: ", faults);
  tenon::apply(work, updates);
}

std::vector<Ref<Buffer>> snapshot(const Work& work, std::span<const Store::Entry> entries) {
  Tensors tensors;
  for (const Store::Entry& entry : entries) {
    if (entry.tensor) tensors.push_back(entry.tensor);
  }
  evaluate(work, tensors);

  Frame frame;
  std::vector<Transaction::Read> reads;
  for (const Store::Entry& entry : entries) {
    if (entry.variable)
      reads.push_back({entry.variable, static_cast<uint32_t>(frame.input_count())});
    frame.add_input(entry.variable ? Ref<Buffer>() : buffer_of(work, entry.tensor));
  }
  Transaction(*work.device.variable_lock(), {}).read(reads, Plan(), frame);
  std::vector<Ref<Buffer>> buffers;
  for (size_t i = 0; i < entries.size(); ++i) buffers.push_back(frame.input(i));
  return buffers;
}

}  // namespace tenon::io

#include "io/store.h"

#include "io/json.h"
#include "runtime/evaluate.h"
#include "runtime/transaction.h"

namespace tenon::io {
namespace {

// Format 2 is format 1, which has no such keys, with the names of the optimizers' variables.
constexpr std::string_view kFormatKey = "__tenon__.format";
constexpr std::string_view kFormat = "2";
constexpr std::string_view kOwnerKeyPrefix = "__tenon__.owner.";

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

Store::Metadata recorded_owners(const Store::TypedMetadata& metadata) {
  Store::Metadata owners;
  for (const auto& [key, name] : metadata) {
    if (key.starts_with(kOwnerKeyPrefix))
      owners.emplace(key.substr(kOwnerKeyPrefix.size()), name.text());
  }
  return owners;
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

void Store::merge(const Store& other, std::string_view prefix) {
  std::vector<Entry> arrivals = other.entries();
  for (Entry& entry : arrivals) {
    entry.name = checked_name(concat(prefix, entry.name));
    entry.owner.prefix_length += prefix.size();
  }
  std::unique_lock theirs(other.mutex_);
  Metadata owner_names = recorded_owners(other.metadata_);
  theirs.unlock();

  for (Entry& entry : arrivals) put(std::move(entry));
  std::lock_guard guard(mutex_);
  for (const auto& [place, name] : owner_names) {
    metadata_.insert_or_assign(concat(kOwnerKeyPrefix, prefix, place),
                               TypedValue{concat(prefix, name)});
  }
}

Store::Metadata Store::owner_names() const {
  std::lock_guard guard(mutex_);
  Metadata found = recorded_owners(metadata_);
  VariableNames names = variable_names(entries_);
  for (const Entry& entry : entries_) {
    const auto& [variables, position, prefix_length] = entry.owner;
    if (!position) continue;
    std::string place = concat(entry.name.substr(0, prefix_length), *position);
    found.erase(place);
    auto named = names.find((*variables)[*position].get());
    if (named != names.end()) found.emplace(std::move(place), named->second.front());
  }
  return found;
}

void Store::set_metadata(std::string_view key, TypedValue value) {
  quote_json(key);
  std::lock_guard guard(mutex_);
  if (key == kFormatKey) {
    if (value.text() == kFormat) return;
    fail(Code::kUnsupported, "the checkpoint has format ", value.text(),
         ", and this release reads 1 and ", kFormat);
  }
  metadata_.insert_or_assign(std::string(key), std::move(value));
}

Store::TypedMetadata Store::metadata() const {
  TypedMetadata all;
  for (const auto& [place, name] : owner_names())
    all.emplace(concat(kOwnerKeyPrefix, place), TypedValue{name});
  if (!all.empty()) all.emplace(kFormatKey, TypedValue{std::string(kFormat)});
  std::lock_guard guard(mutex_);
  for (const auto& piece : metadata_) {
    if (!piece.first.starts_with(kOwnerKeyPrefix)) all.insert(piece);
  }
  return all;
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

TypedValue Store::metadata_value(std::string_view key) const {
  std::lock_guard guard(mutex_);
  auto found = metadata_.find(key);
  if (found == metadata_.end()) fail(Code::kInvalidArgument, "the store has no metadata ", key);
  return found->second;
}

void store_set_metadata(Store& store, std::string_view key, std::string_view value) {
  quote_json(value);
  store.set_metadata(key, {std::string(value)});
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

VariableNames variable_names(std::span<const Store::Entry> entries) {
  VariableNames names;
  for (const Store::Entry& entry : entries) {
    const Variable* variable = entry.variable ? entry.variable.get() : entry.tensor.node().variable;
    if (variable != nullptr) names[variable].push_back(entry.name);
  }
  return names;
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
  Transaction(work, {}).read(work, reads, Plan(), frame, nullptr);
  std::vector<Ref<Buffer>> buffers;
  for (size_t i = 0; i < entries.size(); ++i) buffers.push_back(frame.input(i));
  return buffers;
}

}  // namespace tenon::io

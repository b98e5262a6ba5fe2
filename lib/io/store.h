// A store: tensors and variables by name, with text metadata. Threads may share one.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "graph/variable.h"
#include "io/typed_value.h"
#include "runtime/device.h"

namespace tenon::io {

class Store {
 public:
  // What an entry of an optimizer's state belongs to.
  struct Owner {
    // The optimizer's variables. Null for any other entry.
    std::shared_ptr<const std::vector<Ref<Variable>>> variables;
    // One of them, and the entry is named as "optimizer.0.exp_avg" is. With none, the entry is a
    // vector with a count for each.
    std::optional<size_t> position = {};
    size_t prefix_length = 0;  // Of "optimizer.".
  };
  // Has a tensor or a variable.
  struct Entry {
    Tensor value() const { return variable ? variable->read() : tensor; }
    const Type& type() const { return variable ? variable->type() : tensor.type(); }

    std::string name;
    Tensor tensor;
    Ref<Variable> variable = {};
    Owner owner = {};
  };
  using Metadata = std::map<std::string, std::string, std::less<>>;
  using TypedMetadata = std::map<std::string, TypedValue, std::less<>>;

  // Replaces an entry of the same name, in its place.
  void put(Entry entry);
  // Throws if there is none.
  Entry get(std::string_view name) const;
  bool has(std::string_view name) const;
  size_t count() const;
  std::string name(int64_t index) const;
  // In the order that they were put.
  std::vector<Entry> entries() const;

  // Puts each of another store's entries, with `prefix` before its name.
  void merge(const Store& other, std::string_view prefix);
  // From a position in an optimizer, such as "optimizer.0", to the name of the variable there. A
  // variable that the store does not name is left out, as all are in a file of format 1.
  Metadata owner_names() const;

  // These two also take and give the keys that record the format and `owner_names` in a file.
  void set_metadata(std::string_view key, TypedValue value);
  TypedMetadata metadata() const;
  // A loaded store lists its owners among its metadata, so that a copy of both keeps them.
  size_t metadata_count() const;
  // In sorted order.
  std::string metadata_key(int64_t index) const;
  // Throws if there is none.
  TypedValue metadata_value(std::string_view key) const;

 private:
  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string, size_t> positions_;
  TypedMetadata metadata_;
  mutable std::vector<const std::string*> metadata_keys_;  // Listed when one is first asked for.
};

// The ABI's functions.
inline std::unique_ptr<Store> store_new() { return std::make_unique<Store>(); }
void store_put(Store& store, std::string_view name, const Tensor& x);
void store_put_variable(Store& store, std::string_view name, const Ref<Variable>& variable);
inline Tensor store_get(const Store& store, std::string_view name) {
  return store.get(name).value();
}
inline bool store_has(const Store& store, std::string_view name) { return store.has(name); }
inline bool store_has_variable(const Store& store, std::string_view name) {
  return store.has(name) && store.get(name).variable;
}
inline size_t store_count(const Store& store) { return store.count(); }
inline std::string store_name(const Store& store, int64_t index) { return store.name(index); }
inline void store_merge(Store& store, const Store& other, std::string_view prefix) {
  store.merge(other, prefix);
}
void store_set_metadata(Store& store, std::string_view key, std::string_view value);
inline void store_set_typed_metadata(Store& store, std::string_view key, std::string_view value,
                                     std::string_view type) {
  store.set_metadata(key, TypedValue::parse(ValueType::named(type), value));
}
inline std::string store_metadata(const Store& store, std::string_view key) {
  return store.metadata_value(key).text();
}
inline std::string store_metadata_type(const Store& store, std::string_view key) {
  return store.metadata_value(key).type.name();
}
inline size_t store_metadata_count(const Store& store) { return store.metadata_count(); }
inline std::string store_metadata_key(const Store& store, int64_t index) {
  return store.metadata_key(index);
}
// Assigns to each variable of `store` its namesake in `checkpoint`, or on failure to none. An
// optimizer's state goes by the name of the variable that it belongs to.
void store_restore(const Work& work, const Store& store, const Store& checkpoint);

// Each variable's names among `entries`, in their order. A read of it also names it.
using VariableNames = std::unordered_map<const Variable*, std::vector<std::string>>;
VariableNames variable_names(std::span<const Store::Entry> entries);

// Each entry's elements, with all the variables taken at one instant.
std::vector<Ref<Buffer>> snapshot(const Work& work, std::span<const Store::Entry> entries);

}  // namespace tenon::io

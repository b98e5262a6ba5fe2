// A store: tensors and variables by name, with text metadata. Threads may share one.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "graph/variable.h"
#include "runtime/device.h"

namespace tenon::io {

class Store {
 public:
  // Has a tensor or a variable.
  struct Entry {
    Tensor value() const { return variable ? variable->read() : tensor; }

    std::string name;
    Tensor tensor;
    Ref<Variable> variable = {};
  };
  using Metadata = std::map<std::string, std::string, std::less<>>;

  // Replaces an entry of the same name, in its place.
  void put(Entry entry);
  // Throws if there is none.
  Entry get(std::string_view name) const;
  bool has(std::string_view name) const;
  size_t count() const;
  std::string name(int64_t index) const;
  // In the order that they were put.
  std::vector<Entry> entries() const;

  void set_metadata(std::string_view key, std::string_view value);
  Metadata metadata() const;
  size_t metadata_count() const;
  // In sorted order.
  std::string metadata_key(int64_t index) const;
  // Throws if there is none.
  std::string metadata_value(std::string_view key) const;

 private:
  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string, size_t> positions_;
  Metadata metadata_;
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
void store_merge(Store& store, const Store& other, std::string_view prefix);
inline void store_set_metadata(Store& store, std::string_view key, std::string_view value) {
  store.set_metadata(key, value);
}
inline std::string store_metadata(const Store& store, std::string_view key) {
  return store.metadata_value(key);
}
inline size_t store_metadata_count(const Store& store) { return store.metadata_count(); }
inline std::string store_metadata_key(const Store& store, int64_t index) {
  return store.metadata_key(index);
}
// Assigns to each variable of `store` its namesake in `checkpoint`, or on failure to none.
void store_restore(const Work& work, const Store& store, const Store& checkpoint);

// Each entry's elements, with all the variables taken at one instant.
std::vector<Ref<Buffer>> snapshot(const Work& work, std::span<const Store::Entry> entries);

}  // namespace tenon::io

#include "mpi/store.h"

#include <cstring>
#include <optional>

#include "mpi/abi.h"
#include "mpi/agreement.h"
#include "mpi/collectives.h"
#include "mpi/disagreement.h"
#include "mpi/world.h"

namespace tenon::mpi {
namespace {

struct Contents {
  struct Entry {
    std::string name;
    Type type;
    std::vector<std::byte> data;
  };

  std::vector<Entry> entries;
  std::vector<std::pair<std::string, std::string>> metadata;
};

// Does `work` on this rank, and throws on every rank if it fails on any. No rank is then left
// waiting for one that has given up.
Exchange after_all_have_done(const std::string& action, const auto& work) {
  tn_code code = TN_OK;
  std::string message;
  try {
    work();
  } catch (const Failure& failure) {
    code = failure.code;
    message = failure.what();
  } catch (const std::bad_alloc&) {
    code = TN_OUT_OF_MEMORY;
    message = "out of memory";
  }
  Exchange exchange = agree(write_intent(action, {}));
  exchange.confirm(code, message);
  return exchange;
}

Contents read(tn_scope scope, tn_store store) {
  Contents contents;
  for (int64_t i = 0; i < tn_store_count(store); ++i) {
    std::string name = text_of(checked(tn_store_name(scope, store, i)));
    tn_tensor x = tn_store_get(scope, store, name.c_str());
    Type type = Type::of(x);
    std::vector<std::byte> data(type.bytes());
    check(tn_to_host(x, type.dtype, data.data(), data.size()));
    contents.entries.push_back({std::move(name), std::move(type), std::move(data)});
  }
  for (int64_t i = 0; i < tn_store_metadata_count(store); ++i) {
    std::string key = text_of(checked(tn_store_metadata_key(scope, store, i)));
    std::string value = text_of(checked(tn_store_metadata(scope, store, key.c_str())));
    contents.metadata.emplace_back(std::move(key), std::move(value));
  }
  return contents;
}

// All but the data, as fields that each end in a zero byte, which no name can hold.
std::string list(const Contents& contents) {
  std::string text;
  auto put = [&](const std::string& field) { text += field + '\0'; };
  put(std::to_string(contents.entries.size()));
  for (const auto& [name, type, data] : contents.entries) {
    put(name);
    put(std::to_string(type.dtype));
    put(std::to_string(type.shape.size()));
    for (int64_t size : type.shape) put(std::to_string(size));
  }
  put(std::to_string(contents.metadata.size()));
  for (const auto& [key, value] : contents.metadata) {
    put(key);
    put(value);
  }
  return text;
}

Contents room_for(const std::string& listing) {
  const char* next = listing.c_str();
  auto text = [&] { return std::exchange(next, next + std::strlen(next) + 1); };
  auto number = [&] { return std::stoll(text()); };
  Contents contents;
  contents.entries.resize(number());
  for (auto& [name, type, data] : contents.entries) {
    name = text();
    type.dtype = static_cast<tn_dtype>(number());
    type.shape.resize(number());
    for (int64_t& size : type.shape) size = number();
    data.resize(type.bytes());
  }
  contents.metadata.resize(number());
  for (auto& [key, value] : contents.metadata) {
    key = text();
    value = text();
  }
  return contents;
}

bool has_variables(tn_scope scope, tn_store store) {
  for (int64_t i = 0; i < tn_store_count(store); ++i) {
    std::string name = text_of(checked(tn_store_name(scope, store, i)));
    if (tn_store_has_variable(store, name.c_str()) == 1) return true;
  }
  return false;
}

// The variables come first, since they alone can refuse what arrived.
void write(tn_scope scope, Contents& contents, tn_store store) {
  tn_store arrived = tn_store_new(scope);
  for (auto& [name, type, data] : contents.entries) {
    std::vector<std::byte> taken = std::move(data);
    Owned x(tn_from_host(scope, type.dtype, type.shape.data(), type.shape.size(), taken.data(),
                         taken.size()));
    check(tn_store_put(arrived, name.c_str(), x));
  }
  if (has_variables(scope, store)) check(tn_store_restore(store, arrived));
  for (const auto& [name, type, data] : contents.entries) {
    if (tn_store_has_variable(store, name.c_str()) == 1) continue;
    check(tn_store_put(store, name.c_str(), tn_store_get(scope, arrived, name.c_str())));
  }
  for (const auto& [key, value] : contents.metadata) {
    check(tn_store_set_metadata(store, key.c_str(), value.c_str()));
  }
}

}  // namespace

void broadcast_store(tn_store store, int64_t root) {
  const auto from = static_cast<int>(root);
  const bool sends = own_rank() == root;
  const std::string action = "broadcast_store from rank " + std::to_string(root);

  std::optional<Owned> scope;
  Contents contents;
  std::string listing;
  after_all_have_done(action, [&] {
    run_recorded();  // Earlier collectives keep their place in the order.
    checked_root(root);
    if (tn_kind_of(checked(store)) != TN_KIND_STORE)
      throw Failure(TN_WRONG_KIND, "store is not a store");
    scope.emplace(tn_scope_open(tn_device_of(store)));
    if (sends) listing = list(contents = read(*scope, store));
  }).broadcast(listing, from);
  {
    Exchange exchange = after_all_have_done(action, [&] {
      if (!sends) contents = room_for(listing);
    });
    for (Contents::Entry& entry : contents.entries) exchange.broadcast(entry.data, from);
  }
  after_all_have_done(action, [&] {
    if (!sends) write(*scope, contents, store);
  });
}

}  // namespace tenon::mpi

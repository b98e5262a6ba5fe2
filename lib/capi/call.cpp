// The arguments and results of a call. Its failures are in call_failure.cpp.
#include "capi/call.h"

#include "capi/checked.h"
#include "capi/devices.h"
#include "capi/permanent.h"
#include "graph/history.h"
#include "runtime/evaluate.h"

namespace tenon::capi {
namespace {

// Devices share a tensor that belongs to none, so it must be a value that no evaluation changes.
Tensor shareable(Tensor result) {
  const Node& node = result.node();
  if (node.primitive == Primitive::kScalar || node.primitive == Primitive::kDimValue) return result;
  if (result.rank() > 0 || node.lineage.unbound || node.watched) {
    fail(Code::kInvalidArgument, "the result ", result,
         " needs a device, but the scope is 0 and no operand belongs to one");
  }
  return fold_scalar(scalar_device(), result);
}

}  // namespace

Call::~Call() = default;

inline Entry& Call::acquire(Handle handle, ArgumentName name) {
  Entry* entry = table::acquire(handle);
  if (entry == nullptr) refuse_handle(handle, name);
  references_.push_back(EntryRef(entry));
  return *entry;
}

inline void Call::set_owner(const Owner& owner) {
  owner_ = owner;
  drops_history_ = history_ == History::kAsScopeSays && !owner.scope->options.records_history();
}

inline void Call::join(Entry& entry, ArgumentName name) {
  Root& root = *entry.root;
  if (owner_.root == &root || root.device == nullptr) return;
  if (owner_.root != nullptr) refuse_device(name);
  set_owner(root.top);
}

void Call::own(Handle scope, History history) {
  history_ = history;
  if (scope == 0) return;
  Entry* entry = table::acquire(scope);
  if (entry == nullptr) {
    if (table::is_stale(scope)) permanent_error_ = kStaleOwner.handle;
    if (find_permanent(scope) != nullptr) permanent_error_ = scope;
    refuse_handle(scope, "scope");
  }
  references_.push_back(EntryRef(entry));
  if (!is_scope(kind_of(entry->object))) refuse_kind(*entry, Kind::kScope, "scope");
  has_scope_ = true;
  set_owner(entry);
}

Entry& Call::of_kind(Kind kind, Handle handle, ArgumentName name) {
  Entry& entry = acquire(handle, name);
  if (kind_of(entry.object) != kind) refuse_operand(entry, kind, name);
  join(entry, name);
  return entry;
}

Entry& Call::any(Handle handle, ArgumentName name) {
  Entry& entry = acquire(handle, name);
  if (kind_of(entry.object) == Kind::kError) refuse_operand(entry, Kind::kNone, name);
  join(entry, name);
  return entry;
}

Entry& Call::scope(Handle handle, ArgumentName name) {
  Entry& entry = any(handle, name);
  if (!is_scope(kind_of(entry.object))) refuse_kind(entry, Kind::kScope, name);
  return entry;
}

Root& Call::device(Handle handle, ArgumentName name) {
  return *of_kind(Kind::kDevice, handle, name).root;
}

inline const Tensor& Call::operand(Entry& entry, ArgumentName name) {
  const auto* plain = std::get_if<Tensor>(&entry.object);
  const auto* variable = std::get_if<Ref<Variable>>(&entry.object);
  if (plain == nullptr && variable == nullptr) refuse_operand(entry, Kind::kTensor, name);
  join(entry, name);
  if (plain != nullptr && !drops_history_) return *plain;

  Tensor operand = plain != nullptr ? *plain : (*variable)->read();
  temporaries_.push_back(drops_history_ ? without_history(operand) : std::move(operand));
  return temporaries_.back();
}

const Tensor& Call::tensor(Handle handle, ArgumentName name) {
  return operand(acquire(handle, name), name);
}

// The operand's reference keeps the root, so a scope in that root needs none. If its entry is
// reused meanwhile, adding the result finds another generation there, and fails.
const Tensor& Call::own_and_tensor(Handle scope, Handle handle, ArgumentName name) {
  Entry* entry = table::acquire(handle);
  if (entry == nullptr) {
    own(scope);
    refuse_handle(handle, name);
  }
  references_.push_back(EntryRef(entry));
  Entry* owner = table::find(scope);
  if (owner != nullptr && owner->state.is_live(generation_of(scope)) &&
      owner->scope_in.load(std::memory_order_relaxed) == entry->root) {
    history_ = History::kAsScopeSays;
    has_scope_ = true;
    set_owner({*entry->root, *owner, scope});
  } else {
    own(scope);
  }
  return operand(*entry, name);
}

const Tensor& Call::optional_tensor(Handle handle, ArgumentName name) {
  if (handle != 0) return tensor(handle, name);
  temporaries_.push_back(Tensor());
  return temporaries_.back();
}

const Ref<Variable>& Call::variable(Handle handle, ArgumentName name) {
  return held<Ref<Variable>>(handle, name);
}

const Ref<Variable>& Call::optional_variable(Handle handle, ArgumentName name) {
  return handle != 0 ? variable(handle, name) : no_variable_;
}

// The list holds references of its own. An element keeps its handle only to stand for a scope that
// may cancel the call, and such an element also keeps the device open.
template <class List, class Fetch>
List Call::gather(std::span<const Handle> handles, const char* name, Fetch fetch) {
  List list;
  list.reserve(handles.size());
  size_t temporary_count = temporaries_.size();
  for (size_t i = 0; i < handles.size(); ++i) {
    list.push_back((this->*fetch)(handles[i], {name, static_cast<int64_t>(i)}));
    if (temporaries_.size() > temporary_count) temporaries_.pop_back();
    size_t last = references_.size() - 1;
    if (has_scope_ || (last > 0 && references_[last]->owner == references_[last - 1]->owner))
      references_.pop_back();
  }
  return list;
}

TensorList Call::tensors(const Handle* handles, size_t count, const char* name) {
  return gather<TensorList>(checked::array(handles, count, name), name, &Call::tensor);
}

VariableList Call::variables(const Handle* handles, size_t count, const char* name) {
  return gather<VariableList>(checked::array(handles, count, name), name, &Call::variable);
}

Device& Call::device() const {
  return owner_.root != nullptr ? *owner_.root->device : scalar_device();
}

Work Call::work() const {
  Work work(device());
  if (has_scope_) {
    work.cancellation.watch(owner_.scope->cancelled);
  } else {
    for (const EntryRef& entry : references_) work.cancellation.watch(entry->cancelled);
  }
  return work;
}

const Owner& Call::required_owner() const {
  if (owner_.root == nullptr) {
    fail(Code::kInvalidArgument,
         "the result needs a device, but the scope is 0 and no operand belongs to one");
  }
  return owner_;
}

inline void Call::limit(const Tensor& result) const {
  if (owner_.root == nullptr) return;
  Device& device = *owner_.root->device;
  const Node& node = result.node();
  if (node.pending_depth >= device.pending_nodes_limit.load(std::memory_order_relaxed) ||
      node.pending_bytes >= device.pending_bytes_limit.load(std::memory_order_relaxed) ||
      device.is_review_due()) {
    if (device.ops_compute.load(std::memory_order_relaxed)) limit_pending(work(), result);
  }
}

Handle Call::give(Tensor result) {
  return add_handle(owner_,
                    owner_.root != nullptr ? std::move(result) : shareable(std::move(result)));
}

Handle Call::give_recorded(Tensor result) {
  if (owner_.root == nullptr) return give(std::move(result));
  limit(result);
  return add_last_handle(owner_, std::move(result), references_);
}

void Call::give(std::span<Tensor> results, std::initializer_list<std::span<Handle>> places) {
  size_t room = 0;
  for (std::span<Handle> place : places) room += place.size();
  if (room != results.size()) {
    fail(Code::kInvalidArgument, "there are ", results.size(), " results, and room for ", room);
  }
  size_t given = 0;
  try {
    for (std::span<Handle> place : places) {
      for (Handle& handle : place) {
        handle = give(std::move(results[given]));
        ++given;
      }
    }
  } catch (...) {
    for (std::span<Handle> place : places) {
      for (size_t i = 0; i < place.size() && given > 0; ++i, --given) release(place[i]);
    }
    throw;
  }
}

void Call::give_recorded(std::span<Tensor> results,
                         std::initializer_list<std::span<Handle>> places) {
  for (const Tensor& result : results) limit(result);
  give(results, places);
}

Handle Call::give(Ref<Variable> result) { return add_handle(required_owner(), std::move(result)); }

Handle Call::give(std::string result) {
  return add_handle(owner_, std::make_shared<std::string>(std::move(result)));
}

}  // namespace tenon::capi

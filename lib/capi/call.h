// One call through the ABI. It turns handles into objects, which it holds until it ends, finds the
// one device that they belong to, and turns results and exceptions back into handles.
#pragma once

#include <initializer_list>
#include <span>

#include "base/float_mode.h"
#include "capi/ownership.h"
#include "runtime/work.h"

namespace tenon::capi {

// Whether TN_OPTION_GRAD applies to a call's operands.
enum class History : uint8_t { kAsScopeSays, kKeep };

// Inline, so that a run with the inputs and outputs of a large model allocates nothing.
using TensorList = SmallVector<Tensor, 256>;
using VariableList = SmallVector<Ref<Variable>, 16>;

// An argument, or one element of it.
struct ArgumentName {
  ArgumentName(const char* name, int64_t position = -1) : name(name), position(position) {}

  const char* name;
  int64_t position;
};

class Call {
 public:
  explicit Call(const char* function) noexcept : function_(function) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  // Arguments. Each throws if its handle is unusable, or belongs to another device than those
  // before it. The owner of the results comes first, and may be 0.
  void own(Handle scope, History history = History::kAsScopeSays);
  // `own`, then `tensor`, in two atomic instructions fewer. Most ops begin so.
  const Tensor& own_and_tensor(Handle scope, Handle handle, ArgumentName name);
  Entry& any(Handle handle, ArgumentName name);
  Entry& scope(Handle handle, ArgumentName name);
  Root& device(Handle handle, ArgumentName name);
  const Tensor& tensor(Handle handle, ArgumentName name);
  const Tensor& optional_tensor(Handle handle, ArgumentName name);
  const Ref<Variable>& variable(Handle handle, ArgumentName name);
  const Ref<Variable>& optional_variable(Handle handle, ArgumentName name);
  TensorList tensors(const Handle* handles, size_t count, const char* name);
  VariableList variables(const Handle* handles, size_t count, const char* name);

  template <class T>
  T& object(Handle handle, ArgumentName name) {
    return *held<std::shared_ptr<T>>(handle, name);
  }
  template <class T>
  T* optional_object(Handle handle, ArgumentName name) {
    return handle != 0 ? &object<T>(handle, name) : nullptr;
  }
  template <class T>
  const T& held(Handle handle, ArgumentName name) {
    return std::get<T>(of_kind(kind_holding<T>(), handle, name).object);
  }

  // The device of the arguments so far. If none has one, they are scalars, and this computes them.
  Device& device() const;
  // The same, to be cancelled with the scope given, or else with any that owns an argument.
  Work work() const;
  // Who owns the results: the scope given, or else the operands' device. None if there is neither.
  const Owner& owner() const { return owner_; }
  const Owner& required_owner() const;
  bool records_history() const { return !drops_history_; }
  // What the owner has chosen for products.
  Choices choices() const {
    return owner_.scope != nullptr ? owner_.scope->options.choices() : Choices();
  }

  // Results. Those of an op are `recorded`, and are computed if they pass the pending limit.
  Handle give(Tensor result);
  Handle give_recorded(Tensor result);  // Ends the call: its arguments may then be gone.
  void give(std::span<Tensor> results, std::initializer_list<std::span<Handle>> places);
  void give_recorded(std::span<Tensor> results, std::initializer_list<std::span<Handle>> places);
  Handle give(Ref<Variable> result);
  Handle give(std::string result);
  template <class T>
  Handle give(std::unique_ptr<T> result) {
    return give(std::shared_ptr<T>(std::move(result)));
  }
  template <class T>
  Handle give(std::shared_ptr<T> result) {
    return add_handle(required_owner(), std::move(result));
  }

  // Failures. Each is called in a catch block, and reports what was caught.
  Handle owned_error() noexcept;
  Handle error() noexcept;  // One that belongs to no scope.
  void fill_with_errors(Handle* outputs, size_t count) noexcept;
  void poison(Handle updates) noexcept;

 private:
  // The generator allows a function no more single handles than this.
  static constexpr size_t kMaxHandles = 12;

  Entry& acquire(Handle handle, ArgumentName name);
  Entry& of_kind(Kind kind, Handle handle, ArgumentName name);
  const Tensor& operand(Entry& entry, ArgumentName name);
  void set_owner(const Owner& owner);
  void join(Entry& entry, ArgumentName name);
  template <class List, class Fetch>
  List gather(std::span<const Handle> handles, const char* name, Fetch fetch);
  void limit(const Tensor& result) const;

  [[noreturn]] static void refuse_handle(Handle handle, ArgumentName name);
  [[noreturn]] static void refuse_kind(const Entry& entry, Kind wanted, ArgumentName name);
  [[noreturn]] static void refuse_device(ArgumentName name);
  [[noreturn]] void refuse_operand(const Entry& entry, Kind wanted, ArgumentName name);
  const std::shared_ptr<Error>& cause() noexcept;
  Handle error_in(const Owner& owner) noexcept;

  StandardFloatMode float_mode_;  // Recording computes too: a default scale, a range's length.
  const char* function_;
  Owner owner_;
  bool has_scope_ = false;  // Whether the caller named the owner.
  History history_ = History::kKeep;
  bool drops_history_ = false;
  Handle permanent_error_ = 0;  // What every failure gives, if the owner is stale.

  SmallVector<EntryRef, kMaxHandles> references_;
  // Operands that are not in an entry, such as reads. It never grows, so references to it last.
  SmallVector<Tensor, kMaxHandles + 1> temporaries_;
  const Ref<Variable> no_variable_;
  std::shared_ptr<Error> cause_;
};

// Does the deferred releases when it begins, and runs the release callbacks when it ends.
class Collection {
 public:
  Collection() noexcept { finish_deferred_releases(); }
  Collection(const Collection&) = delete;
  Collection& operator=(const Collection&) = delete;
  ~Collection() { run_due_releasers(); }
};

// The order of the bases lets the callbacks see what letting go of the arguments has freed.
class BlockingCall : private Collection, public Call {
 public:
  using Call::Call;
};

}  // namespace tenon::capi

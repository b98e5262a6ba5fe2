// How a call refuses a handle, and how it turns an exception into error handles.
#include <stdexcept>

#include "capi/call.h"
#include "capi/checked.h"
#include "capi/permanent.h"
#include "runtime/updates.h"

namespace tenon::capi {
namespace {

// An earlier call's error, which keeps its message and the name of that call.
struct PassedOn {
  std::shared_ptr<Error> cause;
};

std::string describe(ArgumentName argument) {
  if (argument.position < 0) return argument.name;
  return concat(argument.name, "[", argument.position, "]");
}

// These two are about the exception that is being handled.
bool heap_ran_out() noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return true;
  } catch (...) {
    return false;
  }
}

std::shared_ptr<Error> explain(const char* function) {
  auto make = [&](Code code, const char* message) {
    return std::make_shared<Error>(code, concat(function, ": ", message));
  };
  try {
    throw;
  } catch (const PassedOn& passed) {
    return passed.cause;
  } catch (const Error& error) {
    return make(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return make(kOutOfMemory.code, kOutOfMemory.message);
  } catch (const std::length_error&) {
    return make(kOutOfMemory.code, kOutOfMemory.message);
  } catch (const std::exception& error) {
    return make(Code::kInternal, error.what());
  } catch (...) {
    return make(Code::kInternal, "an exception of an unknown type was thrown");
  }
}

}  // namespace

void Call::refuse_handle(Handle handle, ArgumentName name) {
  if (const PermanentError* error = find_permanent(handle)) {
    throw PassedOn{std::make_shared<Error>(error->code, error->message)};
  }
  if (handle == 0) fail(Code::kInvalidHandle, describe(name), " is 0, and is not optional");
  if (table::is_stale(handle)) {
    fail(Code::kStaleHandle, describe(name),
         " is stale: it has been released, or its scope or device has");
  }
  fail(Code::kInvalidHandle, describe(name), " is ", handle, ", which never was a handle");
}

void Call::refuse_kind(const Entry& entry, Kind wanted, ArgumentName name) {
  if (const auto* error = std::get_if<std::shared_ptr<Error>>(&entry.object))
    throw PassedOn{*error};
  fail(Code::kWrongKind, describe(name), " is ", describe(kind_of(entry.object)), ", not ",
       describe(wanted));
}

void Call::refuse_device(ArgumentName name) {
  fail(Code::kWrongDevice, describe(name),
       " belongs to another device than the arguments before it; copy_to moves a tensor");
}

// With a scope of 0, the error belongs to the device that the result would have.
void Call::refuse_operand(const Entry& entry, Kind wanted, ArgumentName name) {
  if (owner_.root == nullptr) owner_ = entry.root->top;
  refuse_kind(entry, wanted, name);
}

// Null if there is no memory for it.
const std::shared_ptr<Error>& Call::cause() noexcept {
  if (cause_) return cause_;
  // The pool has its own second try. This gives one to a caller whom the heap has refused.
  if (owner_.root != nullptr && heap_ran_out()) {
    owner_.root->device->shed_caches();
    owner_.root->device->backend().pool().trim();
  }
  try {
    cause_ = explain(function_);
  } catch (const std::bad_alloc&) {
    cause_ = nullptr;
  }
  if (cause_ && owner_.root != nullptr && device().voters.any()) {
    device().voters.note_error(cause_, device().ordered.next_place());
  }
  return cause_;
}

Handle Call::error_in(const Owner& owner) noexcept {
  if (permanent_error_ != 0) return permanent_error_;
  if (!cause()) return kOutOfMemory.handle;
  try {
    return add_handle(owner, cause_);
  } catch (const Error& error) {
    return error.code() == Code::kStaleHandle ? kStaleOwner.handle : kOutOfHandles.handle;
  } catch (const std::bad_alloc&) {
    return kOutOfMemory.handle;
  }
}

Handle Call::owned_error() noexcept { return error_in(owner_); }

Handle Call::error() noexcept { return error_in(nullptr); }

void Call::fill_with_errors(Handle* outputs, size_t count) noexcept {
  if (outputs == nullptr || count > checked::kMaxCount) return;
  for (Handle& output : std::span(outputs, count)) output = owned_error();
}

void Call::poison(Handle updates) noexcept {
  EntryRef entry(table::acquire(updates));
  const auto* set = entry ? std::get_if<std::shared_ptr<Updates>>(&entry->object) : nullptr;
  if (set == nullptr) return;
  (*set)->poison(cause() ? std::make_exception_ptr(PassedOn{cause_}) : std::current_exception());
}

}  // namespace tenon::capi

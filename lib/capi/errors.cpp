// The functions of bindings/api/errors.toml. Those that take a handle accept any number.
#include <string_view>

#include "capi/call.h"
#include "capi/checked.h"
#include "capi/permanent.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

namespace {

struct Outcome {
  Code code;
  const char* message;
};

// `entry` is the handle's, if it is live.
Outcome outcome_of(Handle handle, const EntryRef& entry) {
  if (const auto* error = entry ? std::get_if<std::shared_ptr<Error>>(&entry->object) : nullptr) {
    return {(*error)->code(), (*error)->what()};
  }
  if (entry || handle == 0) return {Code::kOk, ""};
  if (const PermanentError* error = find_permanent(handle)) return {error->code, error->message};
  if (table::is_stale(handle)) return {Code::kStaleHandle, "the handle is stale"};
  return {Code::kInvalidHandle, "the number never was a handle"};
}

}  // namespace

tn_error tn_error_new(tn_code code, const char* message) {
  Call call("error_new");
  try {
    if (code <= TN_OK || code >= constant_count(Code())) {
      fail(Code::kInvalidArgument, "code is ", code, ", which is not that of an error");
    }
    auto error =
        std::make_shared<Error>(Code{code}, std::string(checked::string(message, "message")));
    return add_handle(Owner(), std::move(error));
  } catch (...) {
    return call.error();
  }
}

tn_code tn_error_code(tn_handle handle) {
  return static_cast<tn_code>(outcome_of(handle, EntryRef(table::acquire(handle))).code);
}

const char* tn_error_message(tn_handle handle) {
  return outcome_of(handle, EntryRef(table::acquire(handle))).message;
}

size_t tn_text_copy(tn_handle handle, char* buffer, size_t capacity) {
  EntryRef entry(table::acquire(handle));
  const auto* held = entry ? std::get_if<std::shared_ptr<std::string>>(&entry->object) : nullptr;
  std::string_view text = outcome_of(handle, entry).message;
  if (held != nullptr) text = **held;
  if (buffer != nullptr && capacity > 0) buffer[text.copy(buffer, capacity - 1)] = '\0';
  return text.size();
}

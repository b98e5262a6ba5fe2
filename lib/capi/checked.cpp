#include "capi/checked.h"

#include "base/error.h"

namespace tenon::capi::checked {

void refuse_null(const char* name) { fail(Code::kInvalidArgument, name, " is a null pointer"); }

void refuse_count(size_t count, const char* name) {
  fail(Code::kLimitExceeded, name, " has ", count, " entries, and the limit is ", kMaxCount);
}

void refuse_rank(size_t count, const char* name) {
  fail(Code::kLimitExceeded, name, " has ", count, " entries, and the limit on axes is ", kMaxRank);
}

void refuse_constant(int32_t value, int32_t count, const char* name) {
  fail(Code::kInvalidArgument, name, " is ", value, ", and its constants go from 0 to ", count - 1);
}

}  // namespace tenon::capi::checked

#include "capi/checked.h"

#include "base/error.h"

namespace tenon::capi::checked {
namespace {

[[noreturn]] void refuse_symbol(int64_t dim, bool is_itself, const char* name) {
  if (is_itself) {
    fail(Code::kInvalidArgument, name, " must be a plain number, but is the symbolic dimension ",
         dims::to_string(dim), "; dim_value makes that a tensor");
  }
  fail(Code::kInvalidArgument, name, " comes from plain arithmetic on the symbolic dimension ",
       dims::to_string(dim), "; use dim_add and its kin, or dim_value for a tensor");
}

}  // namespace

void refuse_if_from_symbol(int64_t value, const char* name) {
  if (auto dim = dims::symbol_behind(value)) refuse_symbol(*dim, *dim == value, name);
}

void refuse_if_from_symbol(double value, const char* name) {
  if (auto dim = dims::symbol_behind(value)) {
    refuse_symbol(*dim, static_cast<double>(*dim) == value, name);
  }
}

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

// The functions of tenon_mpi.h, which turn exceptions into error handles.
#include <tenon_mpi.h>

#include <algorithm>

#include "mpi/abi.h"
#include "mpi/agreement.h"
#include "mpi/collectives.h"
#include "mpi/disagreement.h"
#include "mpi/store.h"
#include "mpi/world.h"

using namespace tenon::mpi;

namespace {

// The exception that is being handled, as an error that belongs to no scope.
tn_error present_error(const char* function) noexcept {
  try {
    try {
      throw;
    } catch (const PassedOn& error) {
      return tn_error_new(error.code, error.what());
    } catch (const Failure& error) {
      return tn_error_new(error.code, (function + (": " + std::string(error.what()))).c_str());
    }
  } catch (...) {
    return tn_error_new(TN_OUT_OF_MEMORY, "out of memory");
  }
}

tn_error attempt(const char* function, const auto& work) noexcept {
  try {
    work();
    return 0;
  } catch (...) {
    return present_error(function);
  }
}

// `present_error` for a collective that could not be recorded, which the other ranks would wait
// for.
tn_error refuse_collective(const char* function) noexcept {
  tn_error error = present_error(function);
  // Earlier collectives keep their place in the order, and `error` is the one to give.
  tn_release(attempt(function, run_recorded));
  tn_release(attempt(function, [&] { forfeit(tn_error_message(error)); }));
  return error;
}

tn_scope owner_of(tn_scope scope, tn_handle operand) {
  return scope != 0 ? scope : tn_device_of(operand);
}

void require_tensor(tn_handle handle, const std::string& name) {
  if (handle == 0) throw Failure(TN_INVALID_HANDLE, name + " is 0, and is not optional");
  tn_kind kind = tn_kind_of(checked(handle));
  if (kind != TN_KIND_TENSOR && kind != TN_KIND_VARIABLE) {
    throw Failure(TN_WRONG_KIND, name + " is not a tensor");
  }
}

// A scope for the steps on the way to a result. It has the options of the result's owner.
Owned open_scratch(tn_scope scope, tn_handle operand) {
  tn_device device = device_of(scope, operand);
  return Owned(tn_scope_open(scope != 0 ? scope : device));
}

tn_tensor record(const char* function, const auto& op, tn_scope scope, tn_tensor x,
                 auto... attributes) noexcept {
  try {
    require_tensor(x, "x");
    return tn_keep(scope, op(open_scratch(scope, x), x, attributes...));
  } catch (...) {
    tn_error error = refuse_collective(function);
    tn_tensor owned = tn_keep(owner_of(scope, x), error);
    tn_release(error);
    return owned;
  }
}

int64_t query(int (*answer)()) noexcept {
  try {
    return answer();
  } catch (...) {
    return -1;
  }
}

}  // namespace

tn_error tn_mpi_init(void) { return attempt("mpi_init", join); }

tn_error tn_mpi_finalize(void) {
  return attempt("mpi_finalize", [] {
    run_recorded();
    agree(write_intent("finalize", {})).leave();
  });
}

int64_t tn_mpi_rank(void) { return query(own_rank); }

int64_t tn_mpi_size(void) { return query(rank_count); }

tn_tensor tn_mpi_all_reduce(tn_scope scope, tn_tensor x, tn_mpi_combiner combiner) {
  return record("mpi_all_reduce", all_reduce, scope, x, combiner);
}

tn_tensor tn_mpi_broadcast(tn_scope scope, tn_tensor x, int64_t root) {
  return record("mpi_broadcast", broadcast, scope, x, root);
}

tn_tensor tn_mpi_all_gather(tn_scope scope, tn_tensor x, int64_t axis) {
  return record("mpi_all_gather", all_gather, scope, x, axis);
}

tn_tensor tn_mpi_reduce_scatter(tn_scope scope, tn_tensor x, int64_t axis,
                                tn_mpi_combiner combiner) {
  return record("mpi_reduce_scatter", reduce_scatter, scope, x, axis, combiner);
}

tn_error tn_mpi_average_gradients(tn_scope scope, const tn_tensor* gradients, size_t count,
                                  tn_tensor* averages) {
  constexpr size_t kMostHandles = size_t{1} << 26;
  if (count == 0) return 0;
  try {
    if (count > kMostHandles) throw Failure(TN_LIMIT_EXCEEDED, "count passes 2^26 handles");
    if (gradients == nullptr) throw Failure(TN_INVALID_ARGUMENT, "gradients is null");
    if (averages == nullptr) throw Failure(TN_INVALID_ARGUMENT, "averages is null");
    for (size_t i = 0; i < count; ++i) {
      require_tensor(gradients[i], "gradients[" + std::to_string(i) + "]");
    }
    Owned scratch = open_scratch(scope, gradients[0]);
    std::vector<tn_tensor> results = average_gradients(scratch, {gradients, count});
    std::ranges::transform(results, averages, [&](tn_tensor x) { return tn_keep(scope, x); });
    return 0;
  } catch (...) {
    tn_error error = refuse_collective("mpi_average_gradients");
    if (count > kMostHandles) return error;
    tn_scope owner = owner_of(scope, gradients != nullptr ? gradients[0] : 0);
    if (averages != nullptr)
      std::generate_n(averages, count, [&] { return tn_keep(owner, error); });
    return error;
  }
}

tn_error tn_mpi_broadcast_store(tn_store store, int64_t root) {
  return attempt("mpi_broadcast_store", [&] { broadcast_store(store, root); });
}

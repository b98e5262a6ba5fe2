// Linear algebra. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/enums.h"
#include "ops/linalg.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_cholesky(tn_scope scope, tn_tensor a, int32_t upper) {
  Call call("cholesky");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    return call.give_recorded(ops::cholesky(a_in, upper != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_cholesky_ex(tn_scope scope, tn_tensor a, int32_t upper, tn_tensor* factor,
                        tn_tensor* info) {
  Call call("cholesky_ex");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto factor_out = checked::array(factor, 1, "factor");
    const auto info_out = checked::array(info, 1, "info");
    auto results = ops::cholesky_ex(a_in, upper != 0);
    call.give_recorded(results, {factor_out, info_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(factor, 1);
    call.fill_with_errors(info, 1);
    return call.error();
  }
}

tn_tensor tn_cholesky_solve(tn_scope scope, tn_tensor b, tn_tensor factor, int32_t upper) {
  Call call("cholesky_solve");
  try {
    const auto& b_in = call.own_and_tensor(scope, b, "b");
    const auto& factor_in = call.tensor(factor, "factor");
    return call.give_recorded(ops::cholesky_solve(b_in, factor_in, upper != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_solve_triangular(tn_scope scope, tn_tensor a, tn_tensor b, int32_t upper, int32_t left,
                              int32_t unitriangular) {
  Call call("solve_triangular");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::solve_triangular(a_in, b_in, upper != 0, left != 0,
                                                    unitriangular != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_lu(tn_scope scope, tn_tensor a, tn_tensor* permutation, tn_tensor* lower,
               tn_tensor* upper) {
  Call call("lu");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto permutation_out = checked::array(permutation, 1, "permutation");
    const auto lower_out = checked::array(lower, 1, "lower");
    const auto upper_out = checked::array(upper, 1, "upper");
    auto results = ops::lu(a_in);
    call.give_recorded(results, {permutation_out, lower_out, upper_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(permutation, 1);
    call.fill_with_errors(lower, 1);
    call.fill_with_errors(upper, 1);
    return call.error();
  }
}

tn_tensor tn_solve(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("solve");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::solve(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_solve_ex(tn_scope scope, tn_tensor a, tn_tensor b, tn_tensor* solution,
                     tn_tensor* info) {
  Call call("solve_ex");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    const auto solution_out = checked::array(solution, 1, "solution");
    const auto info_out = checked::array(info, 1, "info");
    auto results = ops::solve_ex(a_in, b_in);
    call.give_recorded(results, {solution_out, info_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(solution, 1);
    call.fill_with_errors(info, 1);
    return call.error();
  }
}

tn_tensor tn_inv(tn_scope scope, tn_tensor a) {
  Call call("inv");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    return call.give_recorded(ops::inv(a_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_inv_ex(tn_scope scope, tn_tensor a, tn_tensor* inverse, tn_tensor* info) {
  Call call("inv_ex");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto inverse_out = checked::array(inverse, 1, "inverse");
    const auto info_out = checked::array(info, 1, "info");
    auto results = ops::inv_ex(a_in);
    call.give_recorded(results, {inverse_out, info_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(inverse, 1);
    call.fill_with_errors(info, 1);
    return call.error();
  }
}

tn_tensor tn_det(tn_scope scope, tn_tensor a) {
  Call call("det");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    return call.give_recorded(ops::det(a_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_slogdet(tn_scope scope, tn_tensor a, tn_tensor* sign, tn_tensor* logabsdet) {
  Call call("slogdet");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto sign_out = checked::array(sign, 1, "sign");
    const auto logabsdet_out = checked::array(logabsdet, 1, "logabsdet");
    auto results = ops::slogdet(a_in);
    call.give_recorded(results, {sign_out, logabsdet_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(sign, 1);
    call.fill_with_errors(logabsdet, 1);
    return call.error();
  }
}

tn_error tn_qr(tn_scope scope, tn_tensor a, int32_t complete, tn_tensor* q, tn_tensor* r) {
  Call call("qr");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto q_out = checked::array(q, 1, "q");
    const auto r_out = checked::array(r, 1, "r");
    auto results = ops::qr(a_in, complete != 0);
    call.give_recorded(results, {q_out, r_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(q, 1);
    call.fill_with_errors(r, 1);
    return call.error();
  }
}

tn_error tn_lstsq(tn_scope scope, tn_tensor a, tn_tensor b, double rcond, tn_tensor* solution,
                  tn_tensor* rank) {
  Call call("lstsq");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    checked::number(rcond, "rcond");
    const auto solution_out = checked::array(solution, 1, "solution");
    const auto rank_out = checked::array(rank, 1, "rank");
    auto results = ops::lstsq(a_in, b_in, rcond);
    call.give_recorded(results, {solution_out, rank_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(solution, 1);
    call.fill_with_errors(rank, 1);
    return call.error();
  }
}

tn_tensor tn_pinv(tn_scope scope, tn_tensor a, double atol, double rtol) {
  Call call("pinv");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    checked::number(atol, "atol");
    checked::number(rtol, "rtol");
    return call.give_recorded(ops::pinv(a_in, atol, rtol));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_eigh(tn_scope scope, tn_tensor a, int32_t upper, tn_tensor* values,
                 tn_tensor* vectors) {
  Call call("eigh");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto values_out = checked::array(values, 1, "values");
    const auto vectors_out = checked::array(vectors, 1, "vectors");
    auto results = ops::eigh(a_in, upper != 0);
    call.give_recorded(results, {values_out, vectors_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(values, 1);
    call.fill_with_errors(vectors, 1);
    return call.error();
  }
}

tn_tensor tn_eigvalsh(tn_scope scope, tn_tensor a, int32_t upper) {
  Call call("eigvalsh");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    return call.give_recorded(ops::eigvalsh(a_in, upper != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_eig(tn_scope scope, tn_tensor a, tn_tensor* values, tn_tensor* vectors) {
  Call call("eig");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto values_out = checked::array(values, 1, "values");
    const auto vectors_out = checked::array(vectors, 1, "vectors");
    auto results = ops::eig(a_in);
    call.give_recorded(results, {values_out, vectors_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(values, 1);
    call.fill_with_errors(vectors, 1);
    return call.error();
  }
}

tn_tensor tn_eigvals(tn_scope scope, tn_tensor a) {
  Call call("eigvals");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    return call.give_recorded(ops::eigvals(a_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_svd(tn_scope scope, tn_tensor a, int32_t full_matrices, tn_tensor* u, tn_tensor* s,
                tn_tensor* vh) {
  Call call("svd");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto u_out = checked::array(u, 1, "u");
    const auto s_out = checked::array(s, 1, "s");
    const auto vh_out = checked::array(vh, 1, "vh");
    auto results = ops::svd(a_in, full_matrices != 0);
    call.give_recorded(results, {u_out, s_out, vh_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(u, 1);
    call.fill_with_errors(s, 1);
    call.fill_with_errors(vh, 1);
    return call.error();
  }
}

tn_tensor tn_svdvals(tn_scope scope, tn_tensor a) {
  Call call("svdvals");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    return call.give_recorded(ops::svdvals(a_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_matrix_exp(tn_scope scope, tn_tensor a) {
  Call call("matrix_exp");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    return call.give_recorded(ops::matrix_exp(a_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_matrix_norm(tn_scope scope, tn_tensor a, tn_norm_order order, int32_t keepdims) {
  Call call("matrix_norm");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto order_in = checked::constant<NormOrder>(order, "order");
    return call.give_recorded(ops::matrix_norm(a_in, order_in, keepdims != 0));
  } catch (...) {
    return call.owned_error();
  }
}

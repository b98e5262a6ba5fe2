// Generated from bindings/api; do not edit.

//! Ops whose results have a size that depends on the data. As with `dynamic_truncate`, that size is
//! computed now or, if only a program can know it, at each run, and is then symbolic.

use crate::*;

extern "C" {
    /// The indices of the elements that are not 0, in row-major order, as `i64[count, rank]`. NaN
    /// is not 0. Blocking.
    pub fn tn_nonzero(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// A vector of the elements of `x` where the bool `mask` is true, in row-major order. The two
    /// broadcast. Blocking.
    pub fn tn_masked_select(scope: tn_scope, x: tn_tensor, mask: tn_tensor) -> tn_tensor;

    /// The distinct elements of `x` or, if `axes` holds an axis, its distinct slices along that
    /// one. They ascend, or without `sorted` come in order of first appearance. `inverse` has each
    /// element's or slice's index among `values`, and `counts` says how often each occurs. Both are
    /// i64. Each NaN is distinct. A value's gradient goes to its first appearance. Blocking.
    pub fn tn_unique(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        count: usize,
        sorted: i32,
        values: *mut tn_tensor,
        inverse: *mut tn_tensor,
        counts: *mut tn_tensor,
    ) -> tn_error;
}

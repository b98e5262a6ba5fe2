// Generated from bindings/api; do not edit.

//! A function is a graph between placeholders and results. It captures whatever else it reads,
//! which gets gradients too, and each call reads afresh the variables beneath that. Calls only
//! record.

use crate::*;

/// A graph with inputs, which can be recorded again.
pub type tn_function = tn_handle;

extern "C" {
    /// The function from the placeholders in `inputs` to the `results`, with any updates. Its own
    /// work is what was recorded after the first of those placeholders was made. `updates` may be
    /// 0, for none. Blocking.
    pub fn tn_function_new(
        scope: tn_scope,
        inputs: *const tn_tensor,
        input_count: usize,
        results: *const tn_tensor,
        result_count: usize,
        updates: tn_updates,
    ) -> tn_function;

    /// How many inputs a call takes.
    pub fn tn_function_input_count(function: tn_function) -> i64;

    /// How many outputs a call gives.
    pub fn tn_function_output_count(function: tn_function) -> i64;

    /// Records the function again over `inputs`, and adds its updates to `updates`. `updates` may
    /// be 0, for none. Blocking.
    pub fn tn_function_call(
        scope: tn_scope,
        function: tn_function,
        inputs: *const tn_tensor,
        input_count: usize,
        updates: tn_updates,
        outputs: *mut tn_tensor,
        output_count: usize,
    ) -> tn_error;

    /// Calls the function so that differentiation keeps only the inputs and computes the rest
    /// again, with the same random draws. The updates are added once. `updates` may be 0, for none.
    /// Blocking.
    pub fn tn_recompute(
        scope: tn_scope,
        function: tn_function,
        inputs: *const tn_tensor,
        input_count: usize,
        updates: tn_updates,
        outputs: *mut tn_tensor,
        output_count: usize,
    ) -> tn_error;

    /// Applies the function to each slice along axis 0 of all the inputs, as batched ops, and
    /// stacks each output. What it captures is the same for every example. Blocking.
    pub fn tn_vmap(
        scope: tn_scope,
        function: tn_function,
        inputs: *const tn_tensor,
        input_count: usize,
        outputs: *mut tn_tensor,
        output_count: usize,
    ) -> tn_error;

    /// Runs `body` `length` times. The first `carried` inputs and outputs are its state, which
    /// keeps its types. The other inputs are sliced along axis 0, and the other outputs are
    /// stacked. A `length` of -1 is that of the sliced inputs. With `reverse`, it goes from the
    /// last slice to the first. Blocking.
    pub fn tn_scan(
        scope: tn_scope,
        body: tn_function,
        inputs: *const tn_tensor,
        input_count: usize,
        carried: i64,
        length: i64,
        reverse: i32,
        outputs: *mut tn_tensor,
        output_count: usize,
    ) -> tn_error;

    /// Replaces the state `inputs` by what `body` gives for it, for as long as `condition` gives
    /// one true element. It has no gradient. Blocking.
    pub fn tn_while_loop(
        scope: tn_scope,
        body: tn_function,
        condition: tn_function,
        inputs: *const tn_tensor,
        input_count: usize,
        outputs: *mut tn_tensor,
        output_count: usize,
    ) -> tn_error;

    /// Runs `if_true` on the inputs if the one element of `predicate` is true, and otherwise
    /// `if_false`. Their outputs have the same types. Blocking.
    pub fn tn_cond(
        scope: tn_scope,
        if_true: tn_function,
        if_false: tn_function,
        predicate: tn_tensor,
        inputs: *const tn_tensor,
        input_count: usize,
        outputs: *mut tn_tensor,
        output_count: usize,
    ) -> tn_error;
}

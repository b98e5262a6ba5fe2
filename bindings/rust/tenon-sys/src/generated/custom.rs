// Generated from bindings/api; do not edit.

//! Ops whose shapes, kernel and gradient come from callbacks. A callback runs on the thread that
//! called into the library, with no lock held, and succeeds only by calling `call_finish`.

use crate::*;

/// A family of custom ops, which differ in their payloads.
pub type tn_custom = tn_handle;

/// What one run of a callback is given. It is stale once the callback returns.
pub type tn_call = tn_handle;

/// What a callback does for a family.
pub type tn_role = i32;
/// Gives each output's type and shape. Required.
pub const TN_ROLE_INFER: tn_role = 0;
/// Fills the outputs' memory. Required.
pub const TN_ROLE_KERNEL: tn_role = 1;
/// Records the inputs' gradients.
pub const TN_ROLE_REVERSE: tn_role = 2;
/// Makes the kernel's state for a payload and a set of types.
pub const TN_ROLE_PREPARE: tn_role = 3;
/// Makes an ordered family joint: hears how calls end, and may fail them.
pub const TN_ROLE_SETTLE: tn_role = 4;

/// Why a joint family's settle callback runs. Its payload is the message of a failure, or is empty.
/// If the callback fails where the call had not, the call fails and changes no variable.
pub type tn_occasion = i32;
/// This is another callback.
pub const TN_OCCASION_NONE: tn_occasion = 0;
/// A program that holds joint ops is about to run them.
pub const TN_OCCASION_START: tn_occasion = 1;
/// A run of such a program has failed, or is about to store its updates.
pub const TN_OCCASION_RUN: tn_occasion = 2;
/// Another call has failed or is about to store values that depend on a joint op.
pub const TN_OCCASION_UPDATE: tn_occasion = 3;
/// Any other call that has run a joint op is ending.
pub const TN_OCCASION_READ: tn_occasion = 4;
/// Outside a program, the next joint op has failed or could not be reached.
pub const TN_OCCASION_OP: tn_occasion = 5;
/// A later op goes with the failure that follows. The payload and the inputs are that op's.
pub const TN_OCCASION_DROPPED: tn_occasion = 6;
/// Some call on the device has given an error since the last joint op was recorded.
pub const TN_OCCASION_ERROR: tn_occasion = 7;

/// One of a family's callbacks.
pub type tn_callback = Option<unsafe extern "C" fn(user: u64, call: tn_call)>;

extern "C" {
    /// A family with no callbacks yet. They are all given `user`. So is `destroy`, exactly once,
    /// when nothing can run them any more, even if this call fails. `destroy` may be 0, for none.
    /// Blocking.
    pub fn tn_custom_new(
        scope: tn_scope,
        name: *const c_char,
        user: u64,
        destroy: tn_destroy,
    ) -> tn_custom;

    /// Gives a family a callback. A family cannot change once it has been applied. `callback` may
    /// be 0, for none.
    pub fn tn_custom_set(family: tn_custom, role: tn_role, callback: tn_callback) -> tn_error;

    /// Makes a family's ops run exactly once, in recording order, at the device's next evaluation
    /// or at every run of a program that holds them. They are never merged, dropped or computed
    /// again.
    pub fn tn_custom_set_ordered(family: tn_custom, ordered: i32) -> tn_error;

    /// Lets up to 64 equal callbacks of a family be in progress on one thread, where a second is
    /// otherwise refused as recursion. It is for languages that run several threads of their own on
    /// one of the system's.
    pub fn tn_custom_set_reentrant(family: tn_custom, reentrant: i32) -> tn_error;

    /// Records an op, and runs the infer callback. The payload is copied, and is at most 1 MiB.
    /// `scope` may be 0, for none. Blocking.
    pub fn tn_custom_apply(
        scope: tn_scope,
        family: tn_custom,
        inputs: *const tn_tensor,
        input_count: usize,
        payload: *const c_void,
        bytes: usize,
        outputs: *mut tn_tensor,
        output_count: usize,
    ) -> tn_error;

    /// Which callback this is, so that one function can serve them all.
    pub fn tn_call_role(call: tn_call) -> tn_role;

    /// For the settle callback: why it runs.
    pub fn tn_call_occasion(call: tn_call) -> tn_occasion;

    /// How many inputs the op has.
    pub fn tn_call_input_count(call: tn_call) -> i64;

    /// How many outputs the op has.
    pub fn tn_call_output_count(call: tn_call) -> i64;

    /// An input. To the kernel and prepare callbacks it gives only a type and a shape.
    pub fn tn_call_input(scope: tn_scope, call: tn_call, index: i64) -> tn_tensor;

    /// An output. To all but the reverse callback it gives only a type and a shape.
    pub fn tn_call_output(scope: tn_scope, call: tn_call, index: i64) -> tn_tensor;

    /// The payload, valid until the callback returns. Null on failure, and if it is empty.
    pub fn tn_call_payload(call: tn_call) -> *const c_void;

    /// The size of the payload.
    pub fn tn_call_payload_bytes(call: tn_call) -> i64;

    /// For the infer callback: gives an output its type and its shape, which may be symbolic.
    pub fn tn_call_set_output_type(
        call: tn_call,
        index: i64,
        dtype: tn_dtype,
        shape: *const i64,
        rank: usize,
    ) -> tn_error;

    /// For the kernel callback: an input's elements, contiguous on the host, and valid until the
    /// callback returns. Null on failure.
    pub fn tn_call_input_data(call: tn_call, index: i64) -> *const c_void;

    /// For the kernel callback: the memory that it must fill with an output. Null on failure.
    pub fn tn_call_output_data(call: tn_call, index: i64) -> *mut c_void;

    /// For the prepare callback: the state to cache, and the bytes that it keeps. `destroy` is
    /// called with `state` exactly once, when it is no longer needed, even if this call fails.
    /// `destroy` may be 0, for none. Blocking.
    pub fn tn_call_set_state(
        call: tn_call,
        state: u64,
        bytes: i64,
        destroy: tn_destroy,
    ) -> tn_error;

    /// For the kernel callback: the state that the prepare callback made, or 0. All ones on
    /// failure.
    pub fn tn_call_state(call: tn_call) -> u64;

    /// For the reverse callback: the gradient of an output.
    pub fn tn_call_upstream(scope: tn_scope, call: tn_call, index: i64) -> tn_tensor;

    /// For the reverse callback: whether anything will use an input's gradient. It gives 1 or 0, or
    /// -1 on failure.
    pub fn tn_call_needs_gradient(call: tn_call, index: i64) -> i32;

    /// For the reverse callback: gives an input a gradient of its shape. Without one, it is zero.
    pub fn tn_call_set_gradient(call: tn_call, index: i64, gradient: tn_tensor) -> tn_error;

    /// Makes the present thread part of a callback until the call finishes. The library then treats
    /// its calls as the callback's own, and never makes them wait for the call that the callback
    /// runs in.
    pub fn tn_call_join(call: tn_call) -> tn_error;

    /// Ends a callback's work: with null for success, or with a message. It fails all the same if
    /// setting one of its results did.
    pub fn tn_call_finish(call: tn_call, failure: *const c_char);
}

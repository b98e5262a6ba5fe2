// Generated from bindings/api; do not edit.

//! Plans and profiles, for people to read. Their wording may change from release to release.

use crate::*;

/// How a plan is written.
pub type tn_plan_format = i32;
/// Each step, with the slots that it reads and writes.
pub const TN_PLAN_FORMAT_TEXT: tn_plan_format = 0;
/// A Graphviz graph of the steps.
pub const TN_PLAN_FORMAT_DOT: tn_plan_format = 1;

/// How a profile is written.
pub type tn_profile_format = i32;
/// A line for each kind of kernel, slowest first.
pub const TN_PROFILE_FORMAT_TABLE: tn_profile_format = 0;
/// JSON, with an event for each launch.
pub const TN_PROFILE_FORMAT_CHROME_TRACE: tn_profile_format = 1;

extern "C" {
    /// The plan that computes these tensors from what is already computed. It runs nothing.
    /// Blocking.
    pub fn tn_explain(
        scope: tn_scope,
        tensors: *const tn_tensor,
        count: usize,
        format: tn_plan_format,
    ) -> tn_text;

    /// The plan that a program runs for inputs of these shapes. Blocking.
    pub fn tn_program_explain(
        scope: tn_scope,
        program: tn_program,
        inputs: *const tn_tensor,
        input_count: usize,
        format: tn_plan_format,
    ) -> tn_text;

    /// The time that each kernel has taken since the `profile` option was last turned on.
    pub fn tn_profile(scope: tn_scope, device: tn_device, format: tn_profile_format) -> tn_text;
}

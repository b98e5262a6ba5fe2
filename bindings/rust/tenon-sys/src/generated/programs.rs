// Generated from bindings/api; do not edit.

//! Updates replace several variables at once. A program is a graph frozen between placeholders and
//! outputs, which runs without being recorded again. An ONNX file loads as one, and one saves as
//! ONNX.

use crate::*;

/// A set of variables with a new value for each.
pub type tn_updates = tn_handle;

/// A rule that updates variables from their gradients, with its state.
pub type tn_optimizer = tn_handle;

/// A frozen graph.
pub type tn_program = tn_handle;

extern "C" {
    /// An empty set of updates.
    pub fn tn_updates_new(scope: tn_scope) -> tn_updates;

    /// Adds a new value for a variable that the set does not have yet. After a failure, the set can
    /// no longer be applied.
    pub fn tn_updates_add(updates: tn_updates, variable: tn_tensor, value: tn_tensor) -> tn_error;

    /// Computes the new values, and the tensors in `also`, in one plan. Then it stores every value
    /// and empties the set, or on failure stores none. Blocking.
    pub fn tn_apply(updates: tn_updates, also: *const tn_tensor, count: usize) -> tn_error;

    /// A tensor with no value, which stands for an input of a program or a function. Its shape may
    /// be symbolic.
    pub fn tn_placeholder(
        scope: tn_scope,
        dtype: tn_dtype,
        shape: *const i64,
        rank: usize,
    ) -> tn_tensor;

    /// Freezes the graph between the placeholders in `inputs` and the `outputs`, with any updates.
    /// Each run reads the variables afresh, and all else is constant. `updates` may be 0, for none.
    /// Blocking.
    pub fn tn_compile(
        scope: tn_scope,
        inputs: *const tn_tensor,
        input_count: usize,
        outputs: *const tn_tensor,
        output_count: usize,
        updates: tn_updates,
    ) -> tn_program;

    /// Reads an ONNX model, with any external data beside it. A run takes the graph's inputs in the
    /// file's order, less those that have an initializer. Blocking.
    pub fn tn_program_load(scope: tn_scope, path: *const c_char) -> tn_program;

    /// Copies a program from the contents of an ONNX file that has no external data. Blocking.
    pub fn tn_program_load_memory(scope: tn_scope, data: *const c_void, bytes: usize)
        -> tn_program;

    /// Writes an ONNX file, with all the variables as they are at one instant. Weights past 2 GiB
    /// go in a file beside it. The program may have no updates, custom ops or complex numbers.
    /// Blocking.
    pub fn tn_program_save(program: tn_program, path: *const c_char) -> tn_error;

    /// A model's tensors by its file's names, or a compiled program's variables. Nothing is copied,
    /// and putting another in the store does not change the program. Blocking.
    pub fn tn_program_weights(scope: tn_scope, program: tn_program) -> tn_store;

    /// The program as a function, with `replacements` in place of the weights of those names. Each
    /// has its weight's type and shape, and may be a variable or be computed from some, which then
    /// get gradients. `replacements` may be 0, for none. Blocking.
    pub fn tn_program_function(
        scope: tn_scope,
        program: tn_program,
        replacements: tn_store,
    ) -> tn_function;

    /// A loaded model with the present values of `replacements` in place of the weights of those
    /// names. It keeps the model's graph, names and metadata, and so is the one to save after
    /// training. Blocking.
    pub fn tn_program_with_weights(
        scope: tn_scope,
        program: tn_program,
        replacements: tn_store,
    ) -> tn_program;

    /// How many inputs a run takes.
    pub fn tn_program_input_count(program: tn_program) -> i64;

    /// How many outputs a run gives.
    pub fn tn_program_output_count(program: tn_program) -> i64;

    /// The name that a model's file gives an input. It is empty for a compiled program.
    pub fn tn_program_input_name(scope: tn_scope, program: tn_program, index: i64) -> tn_text;

    /// The name that a model's file gives an output. It is empty for a compiled program.
    pub fn tn_program_output_name(scope: tn_scope, program: tn_program, index: i64) -> tn_text;

    /// A new placeholder with an input's type and dimensions, which may be symbolic. It fails if a
    /// model's file leaves the rank open.
    pub fn tn_program_input(scope: tn_scope, program: tn_program, index: i64) -> tn_tensor;

    /// A new placeholder with an output's type and dimensions. Where those come from the data, they
    /// are what a model's file declares, and it fails if that leaves the rank open.
    pub fn tn_program_output(scope: tn_scope, program: tn_program, index: i64) -> tn_tensor;

    /// An input's element type, which is known even if its rank is not.
    pub fn tn_program_input_dtype(program: tn_program, index: i64) -> tn_dtype;

    /// An output's element type, which is known even if its rank is not.
    pub fn tn_program_output_dtype(program: tn_program, index: i64) -> tn_dtype;

    /// The text of that key. A model has its file's own keys, and others such as "opset" and
    /// "producer_name", less any that are empty.
    pub fn tn_program_metadata(scope: tn_scope, program: tn_program, key: *const c_char)
        -> tn_text;

    /// How many keys of metadata a program has.
    pub fn tn_program_metadata_count(program: tn_program) -> i64;

    /// A key of the metadata, counting in sorted order.
    pub fn tn_program_metadata_key(scope: tn_scope, program: tn_program, index: i64) -> tn_text;

    /// Runs a program, and applies its updates. The outputs hold values and no history. Blocking.
    pub fn tn_run(
        scope: tn_scope,
        program: tn_program,
        inputs: *const tn_tensor,
        input_count: usize,
        outputs: *mut tn_tensor,
        output_count: usize,
    ) -> tn_error;

    /// The same program over other variables, such as a second conversation's attention cache. Each
    /// of `variables` gives way to its counterpart, which has its type and shape. The two share
    /// their plans.
    pub fn tn_program_rebind(
        scope: tn_scope,
        program: tn_program,
        variables: *const tn_tensor,
        variable_count: usize,
        replacements: *const tn_tensor,
        replacement_count: usize,
    ) -> tn_program;
}

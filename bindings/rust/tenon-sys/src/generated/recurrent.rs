// Generated from bindings/api; do not edit.

//! One layer in one direction over `x[steps, batch, features]`, with PyTorch's formulas and
//! weights. The output is the hidden state at every step, and a state that is absent starts as
//! zeros. `lengths` gives each sequence its own number of steps: past those its output is 0, and
//! its state stays. With `reverse`, each sequence is read from its own last step.

use crate::*;

/// What a plain recurrent layer applies at each step.
pub type tn_nonlinearity = i32;
pub const TN_NONLINEARITY_TANH: tn_nonlinearity = 0;
pub const TN_NONLINEARITY_RELU: tn_nonlinearity = 1;

extern "C" {
    /// A long short-term memory. The weights' rows are the input, forget, cell and output gates, in
    /// turn. `input_bias`, `hidden_bias`, `hidden`, `cell` and `lengths` may be 0, for none.
    pub fn tn_lstm(
        scope: tn_scope,
        x: tn_tensor,
        input_weight: tn_tensor,
        hidden_weight: tn_tensor,
        input_bias: tn_tensor,
        hidden_bias: tn_tensor,
        hidden: tn_tensor,
        cell: tn_tensor,
        lengths: tn_tensor,
        reverse: i32,
        output: *mut tn_tensor,
        last_hidden: *mut tn_tensor,
        last_cell: *mut tn_tensor,
    ) -> tn_error;

    /// A gated recurrent unit. The weights' rows are the reset, update and new gates, in turn.
    /// `input_bias`, `hidden_bias`, `hidden` and `lengths` may be 0, for none.
    pub fn tn_gru(
        scope: tn_scope,
        x: tn_tensor,
        input_weight: tn_tensor,
        hidden_weight: tn_tensor,
        input_bias: tn_tensor,
        hidden_bias: tn_tensor,
        hidden: tn_tensor,
        lengths: tn_tensor,
        reverse: i32,
        output: *mut tn_tensor,
        last_hidden: *mut tn_tensor,
    ) -> tn_error;

    /// A plain recurrent layer. `input_bias`, `hidden_bias`, `hidden` and `lengths` may be 0, for
    /// none.
    pub fn tn_rnn(
        scope: tn_scope,
        x: tn_tensor,
        input_weight: tn_tensor,
        hidden_weight: tn_tensor,
        input_bias: tn_tensor,
        hidden_bias: tn_tensor,
        hidden: tn_tensor,
        lengths: tn_tensor,
        reverse: i32,
        nonlinearity: tn_nonlinearity,
        output: *mut tn_tensor,
        last_hidden: *mut tn_tensor,
    ) -> tn_error;
}

// Generated from bindings/api; do not edit.

//! One layer in one direction over `x[steps, batch, features]`, with PyTorch's formulas and
//! weights. The output is the hidden state at every step, and a state that is absent starts as
//! zeros. `lengths` gives each sequence its own number of steps: past those its output is 0, and
//! its state stays. With `reverse`, each sequence is read from its own last step.

use crate::support::*;

/// What a plain recurrent layer applies at each step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Nonlinearity {
    Tanh = sys::TN_NONLINEARITY_TANH,
    Relu = sys::TN_NONLINEARITY_RELU,
}

impl Constant for Nonlinearity {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_NONLINEARITY_TANH => Some(Self::Tanh),
            sys::TN_NONLINEARITY_RELU => Some(Self::Relu),
            _ => None,
        }
    }
}

impl Tensor {
    /// A long short-term memory. The weights' rows are the input, forget, cell and output gates, in
    /// turn.
    ///
    /// [`Tensor::lstm_with`] overrides `reverse = false`.
    pub fn lstm(
        &self,
        input_weight: impl Operand,
        hidden_weight: impl Operand,
        input_bias: impl OptionalOperand,
        hidden_bias: impl OptionalOperand,
        hidden: impl OptionalOperand,
        cell: impl OptionalOperand,
        lengths: impl OptionalOperand,
    ) -> Result<(Tensor, Tensor, Tensor)> {
        self.lstm_with(
            input_weight,
            hidden_weight,
            input_bias,
            hidden_bias,
            hidden,
            cell,
            lengths,
            false,
        )
    }

    /// [`Tensor::lstm`] without its defaults.
    pub fn lstm_with(
        &self,
        input_weight: impl Operand,
        hidden_weight: impl Operand,
        input_bias: impl OptionalOperand,
        hidden_bias: impl OptionalOperand,
        hidden: impl OptionalOperand,
        cell: impl OptionalOperand,
        lengths: impl OptionalOperand,
        reverse: bool,
    ) -> Result<(Tensor, Tensor, Tensor)> {
        let input_weight = input_weight.operand();
        let hidden_weight = hidden_weight.operand();
        let input_bias = input_bias.optional_operand();
        let hidden_bias = hidden_bias.optional_operand();
        let hidden = hidden.optional_operand();
        let cell = cell.optional_operand();
        let lengths = lengths.optional_operand();
        let owner = Owner::among([
            self.owner(),
            input_weight.owner(),
            hidden_weight.owner(),
            input_bias.owner(),
            hidden_bias.owner(),
            hidden.owner(),
            cell.owner(),
            lengths.owner(),
        ]);
        let mut output = owner.adopt::<Handle>(0);
        let mut last_hidden = owner.adopt::<Handle>(0);
        let mut last_cell = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_lstm(
                owner.raw(),
                self.raw(),
                input_weight.raw(),
                hidden_weight.raw(),
                input_bias.raw(),
                hidden_bias.raw(),
                hidden.raw(),
                cell.raw(),
                lengths.raw(),
                reverse as i32,
                output.as_mut_ptr(),
                last_hidden.as_mut_ptr(),
                last_cell.as_mut_ptr(),
            )
        };
        status(raw)?;
        Ok((output.into_object(), last_hidden.into_object(), last_cell.into_object()))
    }

    /// A gated recurrent unit. The weights' rows are the reset, update and new gates, in turn.
    ///
    /// [`Tensor::gru_with`] overrides `reverse = false`.
    pub fn gru(
        &self,
        input_weight: impl Operand,
        hidden_weight: impl Operand,
        input_bias: impl OptionalOperand,
        hidden_bias: impl OptionalOperand,
        hidden: impl OptionalOperand,
        lengths: impl OptionalOperand,
    ) -> Result<(Tensor, Tensor)> {
        self.gru_with(input_weight, hidden_weight, input_bias, hidden_bias, hidden, lengths, false)
    }

    /// [`Tensor::gru`] without its defaults.
    pub fn gru_with(
        &self,
        input_weight: impl Operand,
        hidden_weight: impl Operand,
        input_bias: impl OptionalOperand,
        hidden_bias: impl OptionalOperand,
        hidden: impl OptionalOperand,
        lengths: impl OptionalOperand,
        reverse: bool,
    ) -> Result<(Tensor, Tensor)> {
        let input_weight = input_weight.operand();
        let hidden_weight = hidden_weight.operand();
        let input_bias = input_bias.optional_operand();
        let hidden_bias = hidden_bias.optional_operand();
        let hidden = hidden.optional_operand();
        let lengths = lengths.optional_operand();
        let owner = Owner::among([
            self.owner(),
            input_weight.owner(),
            hidden_weight.owner(),
            input_bias.owner(),
            hidden_bias.owner(),
            hidden.owner(),
            lengths.owner(),
        ]);
        let mut output = owner.adopt::<Handle>(0);
        let mut last_hidden = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_gru(
                owner.raw(),
                self.raw(),
                input_weight.raw(),
                hidden_weight.raw(),
                input_bias.raw(),
                hidden_bias.raw(),
                hidden.raw(),
                lengths.raw(),
                reverse as i32,
                output.as_mut_ptr(),
                last_hidden.as_mut_ptr(),
            )
        };
        status(raw)?;
        Ok((output.into_object(), last_hidden.into_object()))
    }

    /// A plain recurrent layer.
    ///
    /// [`Tensor::rnn_with`] overrides `reverse = false`, `nonlinearity = Nonlinearity::Tanh`.
    pub fn rnn(
        &self,
        input_weight: impl Operand,
        hidden_weight: impl Operand,
        input_bias: impl OptionalOperand,
        hidden_bias: impl OptionalOperand,
        hidden: impl OptionalOperand,
        lengths: impl OptionalOperand,
    ) -> Result<(Tensor, Tensor)> {
        self.rnn_with(
            input_weight,
            hidden_weight,
            input_bias,
            hidden_bias,
            hidden,
            lengths,
            false,
            Nonlinearity::Tanh,
        )
    }

    /// [`Tensor::rnn`] without its defaults.
    pub fn rnn_with(
        &self,
        input_weight: impl Operand,
        hidden_weight: impl Operand,
        input_bias: impl OptionalOperand,
        hidden_bias: impl OptionalOperand,
        hidden: impl OptionalOperand,
        lengths: impl OptionalOperand,
        reverse: bool,
        nonlinearity: Nonlinearity,
    ) -> Result<(Tensor, Tensor)> {
        let input_weight = input_weight.operand();
        let hidden_weight = hidden_weight.operand();
        let input_bias = input_bias.optional_operand();
        let hidden_bias = hidden_bias.optional_operand();
        let hidden = hidden.optional_operand();
        let lengths = lengths.optional_operand();
        let owner = Owner::among([
            self.owner(),
            input_weight.owner(),
            hidden_weight.owner(),
            input_bias.owner(),
            hidden_bias.owner(),
            hidden.owner(),
            lengths.owner(),
        ]);
        let mut output = owner.adopt::<Handle>(0);
        let mut last_hidden = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_rnn(
                owner.raw(),
                self.raw(),
                input_weight.raw(),
                hidden_weight.raw(),
                input_bias.raw(),
                hidden_bias.raw(),
                hidden.raw(),
                lengths.raw(),
                reverse as i32,
                nonlinearity as i32,
                output.as_mut_ptr(),
                last_hidden.as_mut_ptr(),
            )
        };
        status(raw)?;
        Ok((output.into_object(), last_hidden.into_object()))
    }
}

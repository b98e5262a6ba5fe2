// Generated from bindings/api; do not edit.

//! Tensors are `[batch..., heads, length, size]`, or `[length, size]` for a single head.

use crate::support::*;

/// What [`Tensor::attention_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct AttentionOptions {
    /// `false` by default.
    pub causal: bool,
    /// `0.0` by default.
    pub scale: f64,
    /// `0.0` by default.
    pub dropout_probability: f64,
}

impl AttentionOptions {
    /// Changes `causal`.
    pub fn causal(self, causal: bool) -> Self {
        Self { causal, ..self }
    }

    /// Changes `scale`.
    pub fn scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Changes `dropout_probability`.
    pub fn dropout_probability(self, dropout_probability: f64) -> Self {
        Self { dropout_probability, ..self }
    }
}

impl Default for AttentionOptions {
    fn default() -> Self {
        Self { causal: false, scale: 0.0, dropout_probability: 0.0 }
    }
}

impl Tensor {
    /// For each query, the mean of the values, weighted by the softmax of `scale` times its
    /// products with the keys. A `scale` of 0 stands for 1 over the root of the queries' size.
    /// Batch axes broadcast, and each head of `key` and `value` serves an equal run of the heads of
    /// `self`. `mask` broadcasts to `[batch..., heads, queries, keys]`: a bool is true where a
    /// query may see a key, and a float is added to the score. `valid_length` holds integers that
    /// broadcast to the batch axes, and is read at run time: the keys and values from there on are
    /// ignored, whatever they hold. If `causal`, the last query sees every valid key, and each
    /// query before it sees one fewer. A query that sees no key gives zeros, and zero gradients. A
    /// `dropout_probability` above 0 drops weights as `dropout` does, and needs a `dropout_key`.
    ///
    /// [`Tensor::attention_with`] overrides `causal = false`, `scale = 0.0`, `dropout_probability =
    /// 0.0`.
    pub fn attention(
        &self,
        key: impl Operand,
        value: impl Operand,
        mask: impl OptionalOperand,
        valid_length: impl OptionalOperand,
        dropout_key: impl OptionalOperand,
    ) -> Tensor {
        self.attention_with(
            key,
            value,
            mask,
            valid_length,
            dropout_key,
            AttentionOptions::default(),
        )
    }

    /// [`Tensor::attention`] without its defaults.
    pub fn attention_with(
        &self,
        key: impl Operand,
        value: impl Operand,
        mask: impl OptionalOperand,
        valid_length: impl OptionalOperand,
        dropout_key: impl OptionalOperand,
        options: AttentionOptions,
    ) -> Tensor {
        let key = key.operand();
        let value = value.operand();
        let mask = mask.optional_operand();
        let valid_length = valid_length.optional_operand();
        let dropout_key = dropout_key.optional_operand();
        let owner = Owner::among([
            self.owner(),
            key.owner(),
            value.owner(),
            mask.owner(),
            valid_length.owner(),
            dropout_key.owner(),
        ]);
        let raw = unsafe {
            sys::tn_attention(
                owner.raw(),
                self.raw(),
                key.raw(),
                value.raw(),
                mask.raw(),
                valid_length.raw(),
                dropout_key.raw(),
                options.causal as i32,
                options.scale,
                options.dropout_probability,
            )
        };
        owner.adopt(raw)
    }
}

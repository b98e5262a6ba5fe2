// Generated from bindings/api; do not edit.

//! Tensors are `[batch..., heads, length, size]`, or `[length, size]` for a single head.

use crate::*;

extern "C" {
    /// For each query, the mean of the values, weighted by the softmax of `scale` times its
    /// products with the keys. A `scale` of 0 stands for 1 over the root of the queries' size.
    /// Batch axes broadcast, and each head of `key` and `value` serves an equal run of the heads of
    /// `query`. `mask` broadcasts to `[batch..., heads, queries, keys]`: a bool is true where a
    /// query may see a key, and a float is added to the score. `valid_length` holds integers that
    /// broadcast to the batch axes, and is read at run time: the keys and values from there on are
    /// ignored, whatever they hold. If `causal`, the last query sees every valid key, and each
    /// query before it sees one fewer. A query that sees no key gives zeros, and zero gradients. A
    /// `dropout_probability` above 0 drops weights as `dropout` does, and needs a `dropout_key`.
    /// `mask`, `valid_length` and `dropout_key` may be 0, for none.
    pub fn tn_attention(
        scope: tn_scope,
        query: tn_tensor,
        key: tn_tensor,
        value: tn_tensor,
        mask: tn_tensor,
        valid_length: tn_tensor,
        dropout_key: tn_tensor,
        causal: i32,
        scale: f64,
        dropout_probability: f64,
    ) -> tn_tensor;
}

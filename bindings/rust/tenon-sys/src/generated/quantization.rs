// Generated from bindings/api; do not edit.

//! A quantised tensor is an f32 tensor that is stored in blocks along its last axis. Products and
//! lookups of rows read the blocks of such a matrix, and any other op sees the values.

use crate::*;

/// How a quantised tensor is stored. The formats and their names are GGUF's.
pub type tn_block_format = i32;
/// It is not quantised.
pub const TN_BLOCK_FORMAT_NONE: tn_block_format = 0;
pub const TN_BLOCK_FORMAT_Q8_0: tn_block_format = 1;
pub const TN_BLOCK_FORMAT_Q4_0: tn_block_format = 2;
pub const TN_BLOCK_FORMAT_Q4_1: tn_block_format = 3;
pub const TN_BLOCK_FORMAT_Q5_0: tn_block_format = 4;
pub const TN_BLOCK_FORMAT_Q5_1: tn_block_format = 5;
pub const TN_BLOCK_FORMAT_Q2_K: tn_block_format = 6;
pub const TN_BLOCK_FORMAT_Q3_K: tn_block_format = 7;
pub const TN_BLOCK_FORMAT_Q4_K: tn_block_format = 8;
pub const TN_BLOCK_FORMAT_Q5_K: tn_block_format = 9;
pub const TN_BLOCK_FORMAT_Q6_K: tn_block_format = 10;
pub const TN_BLOCK_FORMAT_IQ4_NL: tn_block_format = 11;
pub const TN_BLOCK_FORMAT_IQ4_XS: tn_block_format = 12;
pub const TN_BLOCK_FORMAT_MXFP4: tn_block_format = 13;

extern "C" {
    /// Computes a float tensor and stores it in blocks, with the least squared error that it finds.
    /// The last axis must be a multiple of 32, or of 256 for a K format. It makes Q8_0, Q4_0, Q5_0,
    /// Q4_K, Q5_K and Q6_K. The result has no history. Blocking.
    pub fn tn_quantize(scope: tn_scope, weight: tn_tensor, format: tn_block_format) -> tn_tensor;

    /// The same values as a plain tensor, whose products round nothing. Any other tensor stays as
    /// it is.
    pub fn tn_dequantize(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// How a tensor is stored. The transpose of a quantised matrix is quantised too.
    pub fn tn_block_format_of(x: tn_tensor) -> tn_block_format;
}

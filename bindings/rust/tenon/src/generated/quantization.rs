// Generated from bindings/api; do not edit.

//! A quantised tensor is an f32 tensor that is stored in blocks along its last axis. Products and
//! lookups of rows read the blocks of such a matrix, and any other op sees the values.

use crate::support::*;

/// How a quantised tensor is stored. The formats and their names are GGUF's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum BlockFormat {
    /// It is not quantised.
    None = sys::TN_BLOCK_FORMAT_NONE,
    Q8_0 = sys::TN_BLOCK_FORMAT_Q8_0,
    Q4_0 = sys::TN_BLOCK_FORMAT_Q4_0,
    Q4_1 = sys::TN_BLOCK_FORMAT_Q4_1,
    Q5_0 = sys::TN_BLOCK_FORMAT_Q5_0,
    Q5_1 = sys::TN_BLOCK_FORMAT_Q5_1,
    Q2K = sys::TN_BLOCK_FORMAT_Q2_K,
    Q3K = sys::TN_BLOCK_FORMAT_Q3_K,
    Q4K = sys::TN_BLOCK_FORMAT_Q4_K,
    Q5K = sys::TN_BLOCK_FORMAT_Q5_K,
    Q6K = sys::TN_BLOCK_FORMAT_Q6_K,
    Iq4Nl = sys::TN_BLOCK_FORMAT_IQ4_NL,
    Iq4Xs = sys::TN_BLOCK_FORMAT_IQ4_XS,
    Mxfp4 = sys::TN_BLOCK_FORMAT_MXFP4,
}

impl Constant for BlockFormat {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_BLOCK_FORMAT_NONE => Some(Self::None),
            sys::TN_BLOCK_FORMAT_Q8_0 => Some(Self::Q8_0),
            sys::TN_BLOCK_FORMAT_Q4_0 => Some(Self::Q4_0),
            sys::TN_BLOCK_FORMAT_Q4_1 => Some(Self::Q4_1),
            sys::TN_BLOCK_FORMAT_Q5_0 => Some(Self::Q5_0),
            sys::TN_BLOCK_FORMAT_Q5_1 => Some(Self::Q5_1),
            sys::TN_BLOCK_FORMAT_Q2_K => Some(Self::Q2K),
            sys::TN_BLOCK_FORMAT_Q3_K => Some(Self::Q3K),
            sys::TN_BLOCK_FORMAT_Q4_K => Some(Self::Q4K),
            sys::TN_BLOCK_FORMAT_Q5_K => Some(Self::Q5K),
            sys::TN_BLOCK_FORMAT_Q6_K => Some(Self::Q6K),
            sys::TN_BLOCK_FORMAT_IQ4_NL => Some(Self::Iq4Nl),
            sys::TN_BLOCK_FORMAT_IQ4_XS => Some(Self::Iq4Xs),
            sys::TN_BLOCK_FORMAT_MXFP4 => Some(Self::Mxfp4),
            _ => None,
        }
    }
}

impl Tensor {
    /// Computes a float tensor and stores it in blocks, with the least squared error that it finds.
    /// The last axis must be a multiple of 32, or of 256 for a K format. It makes Q8_0, Q4_0, Q5_0,
    /// Q4_K, Q5_K and Q6_K. The result has no history.
    pub fn quantize(&self, format: BlockFormat) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_quantize(owner.raw(), self.raw(), format as i32) })
    }

    /// The same values as a plain tensor, whose products round nothing. Any other tensor stays as
    /// it is.
    pub fn dequantize(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_dequantize(owner.raw(), self.raw()) })
    }

    /// How a tensor is stored. The transpose of a quantised matrix is quantised too.
    pub fn block_format_of(&self) -> Result<BlockFormat> {
        let query = Query::new("block_format_of", self.raw());
        query.constant(unsafe { sys::tn_block_format_of(self.raw()) })
    }
}

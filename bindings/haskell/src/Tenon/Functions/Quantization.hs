-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Quantised weights.
--
-- A quantised tensor is an f32 tensor that is stored in blocks along its last axis. Products and
-- lookups of rows read the blocks of such a matrix, and any other op sees the values.
module Tenon.Functions.Quantization
  ( quantize,
    dequantize,
    blockFormatOf,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | Computes a float tensor and stores it in blocks, with the least squared error that it finds.
-- The last axis must be a multiple of 32, or of 256 for a K format. It makes Q8_0, Q4_0, Q5_0,
-- Q4_K, Q5_K and Q6_K. The result has no history.
--
-- > quantize format weight
quantize :: BlockFormat -> Tensor -> Tensor
quantize format weight =
  C.purely . C.handle . C.reading $ C.unowned tn_quantize # weight # C.constant format

-- | The same values as a plain tensor, whose products round nothing. Any other tensor stays as it
-- is.
--
-- > dequantize x
dequantize :: Tensor -> Tensor
dequantize x = C.purely . C.recorded $ C.unowned tn_dequantize # x

-- | How a tensor is stored. The transpose of a quantised matrix is quantised too.
--
-- > blockFormatOf x
blockFormatOf :: Tensor -> BlockFormat
blockFormatOf x = C.purely . C.enum "block_format_of" (Just x) $ C.call tn_block_format_of # x

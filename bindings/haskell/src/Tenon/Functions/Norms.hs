-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Norms.
--
-- Each normalises @x@ over @axes@, or over those from @firstAxis@ to the last. @weight@ and
-- @bias@ have the shape of those axes. The result has x's type, or f32 for bool and integers.
module Tenon.Functions.Norms
  ( layerNorm,
    layerNormWith,
    rmsNorm,
    rmsNormWith,
    normalize,
    normalizeWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | @(x - mean) \/ sqrt(variance + epsilon) * weight + bias@, with the uncorrected variance.
--
-- > layerNorm x weight bias
layerNorm :: Tensor -> Maybe Tensor -> Maybe Tensor -> Tensor
layerNorm = layerNormWith (-1) 1e-5

-- | 'Tenon.layerNorm' is this with @firstAxis = -1@ and @epsilon = 1e-5@.
--
-- > layerNormWith firstAxis epsilon x weight bias
layerNormWith :: Int -> Double -> Tensor -> Maybe Tensor -> Maybe Tensor -> Tensor
layerNormWith firstAxis epsilon x weight bias =
  C.purely . C.recorded $ C.unowned tn_layer_norm # x # weight # bias # firstAxis # epsilon

-- | @x \/ sqrt(mean(square(x)) + epsilon) * weight@. The default @epsilon@ is that of f32, 2^-23.
--
-- > rmsNorm x weight
rmsNorm :: Tensor -> Maybe Tensor -> Tensor
rmsNorm = rmsNormWith (-1) 1.1920928955078125e-7

-- | 'Tenon.rmsNorm' is this with @firstAxis = -1@ and @epsilon = 1.1920928955078125e-7@.
--
-- > rmsNormWith firstAxis epsilon x weight
rmsNormWith :: Int -> Double -> Tensor -> Maybe Tensor -> Tensor
rmsNormWith firstAxis epsilon x weight =
  C.purely . C.recorded $ C.unowned tn_rms_norm # x # weight # firstAxis # epsilon

-- | @x@ divided by its 'Tenon.vectorNorm' along @axes@, or by @epsilon@ where that is larger.
--
-- > normalize axes x
normalize :: [Int] -> Tensor -> Tensor
normalize = normalizeWith 2 1e-12

-- | 'Tenon.normalize' is this with @order = 2@ and @epsilon = 1e-12@.
--
-- > normalizeWith order epsilon axes x
normalizeWith :: Double -> Double -> [Int] -> Tensor -> Tensor
normalizeWith order epsilon axes x =
  C.purely . C.recorded $ C.unowned tn_normalize # x ## axes # order # epsilon

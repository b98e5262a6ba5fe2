-- Generated from bindings/api; do not edit.
{-# LANGUAGE NoImplicitPrelude #-}

-- | Norms.
--
-- Each normalises @x@ over its axes from @firstAxis@ to the last. @weight@ and @bias@ have the
-- shape of those axes. The result has x's type, or f32 for bool and integers.
module Tenon.Functions.Norms where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | @(x - mean) \/ sqrt(variance + epsilon) * weight + bias@, with the uncorrected variance.
--
-- > layerNorm x
layerNorm :: Tensor -> Tensor
layerNorm = layerNormWith layerNormOptions

-- | What 'layerNormWith' lets you choose.
data LayerNormOptions = LayerNormOptions
  { layerNormWeight :: Maybe Tensor,
    layerNormBias :: Maybe Tensor,
    layerNormFirstAxis :: Int,
    layerNormEpsilon :: Double
  }

-- | The defaults:
--
-- > layerNormWeight = Nothing
-- > layerNormBias = Nothing
-- > layerNormFirstAxis = -1
-- > layerNormEpsilon = 1e-5
layerNormOptions :: LayerNormOptions
layerNormOptions = LayerNormOptions Nothing Nothing (-1) 1e-5

-- | 'layerNorm', with options.
layerNormWith :: LayerNormOptions -> Tensor -> Tensor
layerNormWith options x =
  C.purely . C.handle $ C.unowned tn_layer_norm # x # layerNormWeight options
    # layerNormBias options # layerNormFirstAxis options # layerNormEpsilon options

-- | @x \/ sqrt(mean(square(x)) + epsilon) * weight@.
--
-- > rmsNorm x
rmsNorm :: Tensor -> Tensor
rmsNorm = rmsNormWith rmsNormOptions

-- | What 'rmsNormWith' lets you choose.
data RmsNormOptions = RmsNormOptions
  { rmsNormWeight :: Maybe Tensor,
    rmsNormFirstAxis :: Int,
    rmsNormEpsilon :: Double
  }

-- | The defaults:
--
-- > rmsNormWeight = Nothing
-- > rmsNormFirstAxis = -1
-- > rmsNormEpsilon = 1e-6
rmsNormOptions :: RmsNormOptions
rmsNormOptions = RmsNormOptions Nothing (-1) 1e-6

-- | 'rmsNorm', with options.
rmsNormWith :: RmsNormOptions -> Tensor -> Tensor
rmsNormWith options x =
  C.purely . C.handle $ C.unowned tn_rms_norm # x # rmsNormWeight options # rmsNormFirstAxis options
    # rmsNormEpsilon options

-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Initialisers.
--
-- First values for a @weight[outputs, inputs, window...]@. Its fan-in is the product of all its
-- sizes but the first, and its fan-out that of all but the second.
module Tenon.Functions.Initializers
  ( kaimingUniform,
    kaimingUniformWith,
    KaimingUniformOptions,
    kaimingUniformOptions,
    kaimingUniformGain,
    kaimingUniformFanOut,
    kaimingUniformDtype,
    kaimingNormal,
    kaimingNormalWith,
    KaimingNormalOptions,
    kaimingNormalOptions,
    kaimingNormalGain,
    kaimingNormalFanOut,
    kaimingNormalDtype,
    xavierUniform,
    xavierUniformWith,
    xavierNormal,
    xavierNormalWith,
    truncatedNormal,
    truncatedNormalWith,
    TruncatedNormalOptions,
    truncatedNormalOptions,
    truncatedNormalLow,
    truncatedNormalHigh,
    truncatedNormalDtype,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | Uniform values with a standard deviation of @gain@ over the root of the fan-in, or of the
-- fan-out. The default gain suits 'Tenon.relu'.
--
-- > kaimingUniform shape key
kaimingUniform :: Size shape => [shape] -> Tensor -> Tensor
kaimingUniform = kaimingUniformWith kaimingUniformOptions

-- | What 'kaimingUniformWith' lets you choose.
data KaimingUniformOptions = KaimingUniformOptions
  { kaimingUniformGain :: Double,
    kaimingUniformFanOut :: Bool,
    kaimingUniformDtype :: DType
  }

-- | The defaults:
--
-- > kaimingUniformGain = 1.4142135623730951
-- > kaimingUniformFanOut = False
-- > kaimingUniformDtype = F32
kaimingUniformOptions :: KaimingUniformOptions
kaimingUniformOptions = KaimingUniformOptions 1.4142135623730951 False F32

-- | 'kaimingUniform', with options.
kaimingUniformWith :: Size shape => KaimingUniformOptions -> [shape] -> Tensor -> Tensor
kaimingUniformWith options shape key =
  C.purely . C.recorded $ C.unowned tn_kaiming_uniform # key ## C.dimensions shape
    # kaimingUniformGain options # kaimingUniformFanOut options
    # C.constant (kaimingUniformDtype options)

-- | The same as 'Tenon.kaimingUniform', but normally distributed.
--
-- > kaimingNormal shape key
kaimingNormal :: Size shape => [shape] -> Tensor -> Tensor
kaimingNormal = kaimingNormalWith kaimingNormalOptions

-- | What 'kaimingNormalWith' lets you choose.
data KaimingNormalOptions = KaimingNormalOptions
  { kaimingNormalGain :: Double,
    kaimingNormalFanOut :: Bool,
    kaimingNormalDtype :: DType
  }

-- | The defaults:
--
-- > kaimingNormalGain = 1.4142135623730951
-- > kaimingNormalFanOut = False
-- > kaimingNormalDtype = F32
kaimingNormalOptions :: KaimingNormalOptions
kaimingNormalOptions = KaimingNormalOptions 1.4142135623730951 False F32

-- | 'kaimingNormal', with options.
kaimingNormalWith :: Size shape => KaimingNormalOptions -> [shape] -> Tensor -> Tensor
kaimingNormalWith options shape key =
  C.purely . C.recorded $ C.unowned tn_kaiming_normal # key ## C.dimensions shape
    # kaimingNormalGain options # kaimingNormalFanOut options
    # C.constant (kaimingNormalDtype options)

-- | Uniform values with a standard deviation of @gain@ over the root of the mean of the two fans.
--
-- > xavierUniform shape key
xavierUniform :: Size shape => [shape] -> Tensor -> Tensor
xavierUniform = xavierUniformWith 1 F32

-- | 'Tenon.xavierUniform' is this with @gain = 1@ and @dtype = F32@.
--
-- > xavierUniformWith gain dtype shape key
xavierUniformWith :: Size shape => Double -> DType -> [shape] -> Tensor -> Tensor
xavierUniformWith gain dtype shape key =
  C.purely . C.recorded $ C.unowned tn_xavier_uniform # key ## C.dimensions shape # gain
    # C.constant dtype

-- | The same as 'Tenon.xavierUniform', but normally distributed.
--
-- > xavierNormal shape key
xavierNormal :: Size shape => [shape] -> Tensor -> Tensor
xavierNormal = xavierNormalWith 1 F32

-- | 'Tenon.xavierNormal' is this with @gain = 1@ and @dtype = F32@.
--
-- > xavierNormalWith gain dtype shape key
xavierNormalWith :: Size shape => Double -> DType -> [shape] -> Tensor -> Tensor
xavierNormalWith gain dtype shape key =
  C.purely . C.recorded $ C.unowned tn_xavier_normal # key ## C.dimensions shape # gain
    # C.constant dtype

-- | Standard normal values, given that they lie between @low@ and @high@.
--
-- > truncatedNormal shape key
truncatedNormal :: Size shape => [shape] -> Tensor -> Tensor
truncatedNormal = truncatedNormalWith truncatedNormalOptions

-- | What 'truncatedNormalWith' lets you choose.
data TruncatedNormalOptions = TruncatedNormalOptions
  { truncatedNormalLow :: Double,
    truncatedNormalHigh :: Double,
    truncatedNormalDtype :: DType
  }

-- | The defaults:
--
-- > truncatedNormalLow = -2
-- > truncatedNormalHigh = 2
-- > truncatedNormalDtype = F32
truncatedNormalOptions :: TruncatedNormalOptions
truncatedNormalOptions = TruncatedNormalOptions (-2) 2 F32

-- | 'truncatedNormal', with options.
truncatedNormalWith :: Size shape => TruncatedNormalOptions -> [shape] -> Tensor -> Tensor
truncatedNormalWith options shape key =
  C.purely . C.recorded $ C.unowned tn_truncated_normal # key ## C.dimensions shape
    # truncatedNormalLow options # truncatedNormalHigh options
    # C.constant (truncatedNormalDtype options)

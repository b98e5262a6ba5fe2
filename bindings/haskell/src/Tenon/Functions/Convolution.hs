-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Convolution.
--
-- Ops on floats @x[batch, channels, spatial...]@ with 1 to 3 spatial axes; the batch axis may be
-- left out. A list has one entry, or one for each spatial axis, and @padding@ may instead have a
-- (low, high) pair for each.
module Tenon.Functions.Convolution
  ( conv,
    convWith,
    ConvOptions,
    convOptions,
    convStride,
    convPadding,
    convDilation,
    convGroups,
    convTranspose,
    convTransposeWith,
    ConvTransposeOptions,
    convTransposeOptions,
    convTransposeStride,
    convTransposePadding,
    convTransposeDilation,
    convTransposeGroups,
    convTransposeOutputPadding,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The cross-correlation of @x@, padded with zeros, and @weight[outputs, channels \/ groups,
-- taps...]@, plus @bias[outputs]@. With as many @groups@ as channels it is depthwise.
--
-- > conv x weight bias
conv :: Tensor -> Tensor -> Maybe Tensor -> Tensor
conv = convWith convOptions

-- | What 'convWith' lets you choose.
data ConvOptions = ConvOptions
  { convStride :: [Int],
    convPadding :: [Int],
    convDilation :: [Int],
    convGroups :: Int
  }

-- | The defaults:
--
-- > convStride = [1]
-- > convPadding = [0]
-- > convDilation = [1]
-- > convGroups = 1
convOptions :: ConvOptions
convOptions = ConvOptions [1] [0] [1] 1

-- | 'conv', with options.
convWith :: ConvOptions -> Tensor -> Tensor -> Maybe Tensor -> Tensor
convWith options x weight bias =
  C.purely . C.recorded $ C.unowned tn_conv # x # weight # bias ## convStride options
    ## convPadding options ## convDilation options # convGroups options

-- | The adjoint of 'Tenon.conv' with @weight[channels, outputs \/ groups, taps...]@, plus
-- @bias[outputs]@. @padding@ crops the result, and @outputPadding@ lengthens its high ends.
--
-- > convTranspose x weight bias
convTranspose :: Tensor -> Tensor -> Maybe Tensor -> Tensor
convTranspose = convTransposeWith convTransposeOptions

-- | What 'convTransposeWith' lets you choose.
data ConvTransposeOptions = ConvTransposeOptions
  { convTransposeStride :: [Int],
    convTransposePadding :: [Int],
    convTransposeDilation :: [Int],
    convTransposeGroups :: Int,
    convTransposeOutputPadding :: [Int]
  }

-- | The defaults:
--
-- > convTransposeStride = [1]
-- > convTransposePadding = [0]
-- > convTransposeDilation = [1]
-- > convTransposeGroups = 1
-- > convTransposeOutputPadding = [0]
convTransposeOptions :: ConvTransposeOptions
convTransposeOptions = ConvTransposeOptions [1] [0] [1] 1 [0]

-- | 'convTranspose', with options.
convTransposeWith :: ConvTransposeOptions -> Tensor -> Tensor -> Maybe Tensor -> Tensor
convTransposeWith options x weight bias =
  C.purely . C.recorded $ C.unowned tn_conv_transpose # x # weight # bias
    ## convTransposeStride options ## convTransposePadding options ## convTransposeDilation options
    # convTransposeGroups options ## convTransposeOutputPadding options

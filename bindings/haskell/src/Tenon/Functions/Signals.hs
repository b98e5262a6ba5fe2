-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Windows and filter banks.
--
-- A @periodic@ window, which suits 'Tenon.stft', is the symmetric one of @length + 1@ without its
-- last element. A window of length 1 is @[1]@. Below, @t@ goes from 0 to 1 across the symmetric
-- window.
module Tenon.Functions.Signals
  ( hannWindow,
    hannWindowWith,
    hammingWindow,
    hammingWindowWith,
    blackmanWindow,
    blackmanWindowWith,
    bartlettWindow,
    bartlettWindowWith,
    kaiserWindow,
    kaiserWindowWith,
    KaiserWindowOptions,
    kaiserWindowOptions,
    kaiserWindowPeriodic,
    kaiserWindowBeta,
    kaiserWindowDtype,
    melFilters,
    melFiltersWith,
    MelFiltersOptions,
    melFiltersOptions,
    melFiltersScale,
    melFiltersNormalized,
    melFiltersDtype,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | @0.5 - 0.5 cos(2 pi t)@.
--
-- > hannWindow device length
hannWindow :: Size length => Device -> length -> Tensor
hannWindow = hannWindowWith True F32

-- | 'Tenon.hannWindow' is this with @periodic = True@ and @dtype = F32@.
--
-- > hannWindowWith periodic dtype device length
hannWindowWith :: Size length => Bool -> DType -> Device -> length -> Tensor
hannWindowWith periodic dtype device length =
  C.purely . C.recorded $ C.call tn_hann_window # device # C.dimension length # periodic
    # C.constant dtype

-- | @0.54 - 0.46 cos(2 pi t)@.
--
-- > hammingWindow device length
hammingWindow :: Size length => Device -> length -> Tensor
hammingWindow = hammingWindowWith True F32

-- | 'Tenon.hammingWindow' is this with @periodic = True@ and @dtype = F32@.
--
-- > hammingWindowWith periodic dtype device length
hammingWindowWith :: Size length => Bool -> DType -> Device -> length -> Tensor
hammingWindowWith periodic dtype device length =
  C.purely . C.recorded $ C.call tn_hamming_window # device # C.dimension length # periodic
    # C.constant dtype

-- | @0.42 - 0.5 cos(2 pi t) + 0.08 cos(4 pi t)@.
--
-- > blackmanWindow device length
blackmanWindow :: Size length => Device -> length -> Tensor
blackmanWindow = blackmanWindowWith True F32

-- | 'Tenon.blackmanWindow' is this with @periodic = True@ and @dtype = F32@.
--
-- > blackmanWindowWith periodic dtype device length
blackmanWindowWith :: Size length => Bool -> DType -> Device -> length -> Tensor
blackmanWindowWith periodic dtype device length =
  C.purely . C.recorded $ C.call tn_blackman_window # device # C.dimension length # periodic
    # C.constant dtype

-- | @1 - abs(2 t - 1)@.
--
-- > bartlettWindow device length
bartlettWindow :: Size length => Device -> length -> Tensor
bartlettWindow = bartlettWindowWith True F32

-- | 'Tenon.bartlettWindow' is this with @periodic = True@ and @dtype = F32@.
--
-- > bartlettWindowWith periodic dtype device length
bartlettWindowWith :: Size length => Bool -> DType -> Device -> length -> Tensor
bartlettWindowWith periodic dtype device length =
  C.purely . C.recorded $ C.call tn_bartlett_window # device # C.dimension length # periodic
    # C.constant dtype

-- | @i0(beta sqrt(1 - (2 t - 1)^2)) \/ i0(beta)@.
--
-- > kaiserWindow device length
kaiserWindow :: Size length => Device -> length -> Tensor
kaiserWindow = kaiserWindowWith kaiserWindowOptions

-- | What 'kaiserWindowWith' lets you choose.
data KaiserWindowOptions = KaiserWindowOptions
  { kaiserWindowPeriodic :: Bool,
    kaiserWindowBeta :: Double,
    kaiserWindowDtype :: DType
  }

-- | The defaults:
--
-- > kaiserWindowPeriodic = True
-- > kaiserWindowBeta = 12
-- > kaiserWindowDtype = F32
kaiserWindowOptions :: KaiserWindowOptions
kaiserWindowOptions = KaiserWindowOptions True 12 F32

-- | 'kaiserWindow', with options.
kaiserWindowWith :: Size length => KaiserWindowOptions -> Device -> length -> Tensor
kaiserWindowWith options device length =
  C.purely . C.recorded $ C.call tn_kaiser_window # device # C.dimension length
    # kaiserWindowPeriodic options # kaiserWindowBeta options
    # C.constant (kaiserWindowDtype options)

-- | A matrix of @count@ triangular filters over the terms of an 'Tenon.rfft' of @length@ samples,
-- with a filter in each row. Their corners are evenly spaced in mels, from @low@ to @high@ hertz.
-- Each has height 1, or if @normalized@ area 1.
--
-- > melFilters device count length sampleRate low high
melFilters ::
  (Size count, Size length) => Device -> count -> length -> Double -> Double -> Double -> Tensor
melFilters = melFiltersWith melFiltersOptions

-- | What 'melFiltersWith' lets you choose.
data MelFiltersOptions = MelFiltersOptions
  { melFiltersScale :: MelScale,
    melFiltersNormalized :: Bool,
    melFiltersDtype :: DType
  }

-- | The defaults:
--
-- > melFiltersScale = MelScaleHtk
-- > melFiltersNormalized = False
-- > melFiltersDtype = F32
melFiltersOptions :: MelFiltersOptions
melFiltersOptions = MelFiltersOptions MelScaleHtk False F32

-- | 'melFilters', with options.
melFiltersWith ::
  (Size count, Size length) => MelFiltersOptions -> Device -> count -> length -> Double -> Double ->
  Double -> Tensor
melFiltersWith options device count length sampleRate low high =
  C.purely . C.recorded $ C.call tn_mel_filters # device # C.dimension count # C.dimension length
    # sampleRate # low # high # C.constant (melFiltersScale options) # melFiltersNormalized options
    # C.constant (melFiltersDtype options)

-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | All of "Tenon", with 'F64' wherever that has 'F32' for a default. Import it in its place:
--
-- > import qualified Tenon.F64 as T
module Tenon.F64
  ( module Tenon,
    zeros,
    ones,
    full,
    arangeFloat,
    linspace,
    eye,
    randomUniform,
    randomNormal,
    fftfreq,
    rfftfreq,
    hannWindow,
    hammingWindow,
    blackmanWindow,
    bartlettWindow,
    kaiserWindow,
    kaiserWindowOptions,
    melFilters,
    melFiltersOptions,
    rotaryAngles,
    kaimingUniform,
    kaimingUniformOptions,
    kaimingNormal,
    kaimingNormalOptions,
    xavierUniform,
    xavierNormal,
    truncatedNormal,
    truncatedNormalOptions,
  )
where

import Tenon hiding
  ( zeros,
    ones,
    full,
    arangeFloat,
    linspace,
    eye,
    randomUniform,
    randomNormal,
    fftfreq,
    rfftfreq,
    hannWindow,
    hammingWindow,
    blackmanWindow,
    bartlettWindow,
    kaiserWindow,
    kaiserWindowOptions,
    melFilters,
    melFiltersOptions,
    rotaryAngles,
    kaimingUniform,
    kaimingUniformOptions,
    kaimingNormal,
    kaimingNormalOptions,
    xavierUniform,
    xavierNormal,
    truncatedNormal,
    truncatedNormalOptions,
  )
import qualified Tenon as F32
import Tenon.Internal.Vocabulary

-- | 'F32.zeros', giving 'F64'.
zeros :: Size shape => Device -> [shape] -> Tensor
zeros = zerosWith F64

-- | 'F32.ones', giving 'F64'.
ones :: Size shape => Device -> [shape] -> Tensor
ones = onesWith F64

-- | 'F32.full', giving 'F64'.
full :: Size shape => Device -> [shape] -> Tensor -> Tensor
full = fullWith F64

-- | 'F32.arangeFloat', giving 'F64'.
arangeFloat :: Device -> Double -> Double -> Tensor
arangeFloat = arangeFloatWith 1 F64

-- | 'F32.linspace', giving 'F64'.
linspace :: Size count => Device -> Double -> Double -> count -> Tensor
linspace = linspaceWith F64

-- | 'F32.eye', giving 'F64'.
eye :: (Size rows, Size columns) => Device -> rows -> columns -> Tensor
eye = eyeWith F64

-- | 'F32.randomUniform', giving 'F64'.
randomUniform :: Size shape => [shape] -> Tensor -> Tensor
randomUniform = randomUniformWith F64

-- | 'F32.randomNormal', giving 'F64'.
randomNormal :: Size shape => [shape] -> Tensor -> Tensor
randomNormal = randomNormalWith F64

-- | 'F32.fftfreq', giving 'F64'.
fftfreq :: Size length => Device -> length -> Tensor
fftfreq = fftfreqWith 1 F64

-- | 'F32.rfftfreq', giving 'F64'.
rfftfreq :: Size length => Device -> length -> Tensor
rfftfreq = rfftfreqWith 1 F64

-- | 'F32.hannWindow', giving 'F64'.
hannWindow :: Size length => Device -> length -> Tensor
hannWindow = hannWindowWith True F64

-- | 'F32.hammingWindow', giving 'F64'.
hammingWindow :: Size length => Device -> length -> Tensor
hammingWindow = hammingWindowWith True F64

-- | 'F32.blackmanWindow', giving 'F64'.
blackmanWindow :: Size length => Device -> length -> Tensor
blackmanWindow = blackmanWindowWith True F64

-- | 'F32.bartlettWindow', giving 'F64'.
bartlettWindow :: Size length => Device -> length -> Tensor
bartlettWindow = bartlettWindowWith True F64

-- | 'F32.kaiserWindow', giving 'F64'.
kaiserWindow :: Size length => Device -> length -> Tensor
kaiserWindow = kaiserWindowWith kaiserWindowOptions

-- | 'F32.kaiserWindowOptions', with 'F64'.
kaiserWindowOptions :: KaiserWindowOptions
kaiserWindowOptions = F32.kaiserWindowOptions {kaiserWindowDtype = F64}

-- | 'F32.melFilters', giving 'F64'.
melFilters ::
  (Size count, Size length) => Device -> count -> length -> Double -> Double -> Double -> Tensor
melFilters = melFiltersWith melFiltersOptions

-- | 'F32.melFiltersOptions', with 'F64'.
melFiltersOptions :: MelFiltersOptions
melFiltersOptions = F32.melFiltersOptions {melFiltersDtype = F64}

-- | 'F32.rotaryAngles', giving 'F64'.
rotaryAngles :: Int -> Tensor -> Tensor
rotaryAngles = rotaryAnglesWith 10000 F64

-- | 'F32.kaimingUniform', giving 'F64'.
kaimingUniform :: Size shape => [shape] -> Tensor -> Tensor
kaimingUniform = kaimingUniformWith kaimingUniformOptions

-- | 'F32.kaimingUniformOptions', with 'F64'.
kaimingUniformOptions :: KaimingUniformOptions
kaimingUniformOptions = F32.kaimingUniformOptions {kaimingUniformDtype = F64}

-- | 'F32.kaimingNormal', giving 'F64'.
kaimingNormal :: Size shape => [shape] -> Tensor -> Tensor
kaimingNormal = kaimingNormalWith kaimingNormalOptions

-- | 'F32.kaimingNormalOptions', with 'F64'.
kaimingNormalOptions :: KaimingNormalOptions
kaimingNormalOptions = F32.kaimingNormalOptions {kaimingNormalDtype = F64}

-- | 'F32.xavierUniform', giving 'F64'.
xavierUniform :: Size shape => [shape] -> Tensor -> Tensor
xavierUniform = xavierUniformWith 1 F64

-- | 'F32.xavierNormal', giving 'F64'.
xavierNormal :: Size shape => [shape] -> Tensor -> Tensor
xavierNormal = xavierNormalWith 1 F64

-- | 'F32.truncatedNormal', giving 'F64'.
truncatedNormal :: Size shape => [shape] -> Tensor -> Tensor
truncatedNormal = truncatedNormalWith truncatedNormalOptions

-- | 'F32.truncatedNormalOptions', with 'F64'.
truncatedNormalOptions :: TruncatedNormalOptions
truncatedNormalOptions = F32.truncatedNormalOptions {truncatedNormalDtype = F64}

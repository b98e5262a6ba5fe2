-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Fourier transforms.
--
-- Discrete Fourier transforms of any length, with NumPy's conventions. A @length@ of -1 is the
-- operand's own, and any other crops the operand or pads it with zeros. Complex results are
-- complex128 for f64 and complex128, and otherwise complex64.
module Tenon.Functions.Fourier
  ( fft,
    fftWith,
    FftOptions,
    fftOptions,
    fftLength,
    fftAxis,
    fftNorm,
    ifft,
    ifftWith,
    IfftOptions,
    ifftOptions,
    ifftLength,
    ifftAxis,
    ifftNorm,
    rfft,
    rfftWith,
    RfftOptions,
    rfftOptions,
    rfftLength,
    rfftAxis,
    rfftNorm,
    irfft,
    irfftWith,
    IrfftOptions,
    irfftOptions,
    irfftLength,
    irfftAxis,
    irfftNorm,
    fftn,
    fftnWith,
    ifftn,
    ifftnWith,
    rfftn,
    rfftnWith,
    irfftn,
    irfftnWith,
    fftshift,
    ifftshift,
    fftfreq,
    fftfreqWith,
    rfftfreq,
    rfftfreqWith,
    stft,
    stftWith,
    StftOptions,
    stftOptions,
    stftCenter,
    stftNormalized,
    stftOnesided,
    istft,
    istftWith,
    IstftOptions,
    istftOptions,
    istftCenter,
    istftNormalized,
    istftOnesided,
    istftSamples,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The Fourier transform along @axis@.
--
-- > fft x
fft :: Tensor -> Tensor
fft = fftWith fftOptions

-- | What 'fftWith' lets you choose.
data FftOptions = FftOptions
  { fftLength :: Dim,
    fftAxis :: Int,
    fftNorm :: FftNorm
  }

-- | The defaults:
--
-- > fftLength = -1
-- > fftAxis = -1
-- > fftNorm = FftNormBackward
fftOptions :: FftOptions
fftOptions = FftOptions (-1) (-1) FftNormBackward

-- | 'fft', with options.
fftWith :: FftOptions -> Tensor -> Tensor
fftWith options x =
  C.purely . C.recorded $ C.unowned tn_fft # x # C.dimension (fftLength options) # fftAxis options
    # C.constant (fftNorm options)

-- | The inverse of 'Tenon.fft'.
--
-- > ifft x
ifft :: Tensor -> Tensor
ifft = ifftWith ifftOptions

-- | What 'ifftWith' lets you choose.
data IfftOptions = IfftOptions
  { ifftLength :: Dim,
    ifftAxis :: Int,
    ifftNorm :: FftNorm
  }

-- | The defaults:
--
-- > ifftLength = -1
-- > ifftAxis = -1
-- > ifftNorm = FftNormBackward
ifftOptions :: IfftOptions
ifftOptions = IfftOptions (-1) (-1) FftNormBackward

-- | 'ifft', with options.
ifftWith :: IfftOptions -> Tensor -> Tensor
ifftWith options x =
  C.purely . C.recorded $ C.unowned tn_ifft # x # C.dimension (ifftLength options)
    # ifftAxis options # C.constant (ifftNorm options)

-- | The first @length \/ 2 + 1@ terms of the 'Tenon.fft' of a real @x@. The others mirror those.
--
-- > rfft x
rfft :: Tensor -> Tensor
rfft = rfftWith rfftOptions

-- | What 'rfftWith' lets you choose.
data RfftOptions = RfftOptions
  { rfftLength :: Dim,
    rfftAxis :: Int,
    rfftNorm :: FftNorm
  }

-- | The defaults:
--
-- > rfftLength = -1
-- > rfftAxis = -1
-- > rfftNorm = FftNormBackward
rfftOptions :: RfftOptions
rfftOptions = RfftOptions (-1) (-1) FftNormBackward

-- | 'rfft', with options.
rfftWith :: RfftOptions -> Tensor -> Tensor
rfftWith options x =
  C.purely . C.recorded $ C.unowned tn_rfft # x # C.dimension (rfftLength options)
    # rfftAxis options # C.constant (rfftNorm options)

-- | The inverse of 'Tenon.rfft': @length@ real samples, or for -1 two for each term of @x@ after
-- the first. It ignores the imaginary parts that 'Tenon.rfft' gives as 0.
--
-- > irfft x
irfft :: Tensor -> Tensor
irfft = irfftWith irfftOptions

-- | What 'irfftWith' lets you choose.
data IrfftOptions = IrfftOptions
  { irfftLength :: Dim,
    irfftAxis :: Int,
    irfftNorm :: FftNorm
  }

-- | The defaults:
--
-- > irfftLength = -1
-- > irfftAxis = -1
-- > irfftNorm = FftNormBackward
irfftOptions :: IrfftOptions
irfftOptions = IrfftOptions (-1) (-1) FftNormBackward

-- | 'irfft', with options.
irfftWith :: IrfftOptions -> Tensor -> Tensor
irfftWith options x =
  C.purely . C.recorded $ C.unowned tn_irfft # x # C.dimension (irfftLength options)
    # irfftAxis options # C.constant (irfftNorm options)

-- | The 'Tenon.fft' along each of @axes@. @lengths@ has an entry for each, or is empty.
--
-- > fftn axes x
fftn :: [Int] -> Tensor -> Tensor
fftn = fftnWith ([] :: [Int]) FftNormBackward

-- | 'Tenon.fftn' is this with @lengths = []@ and @norm = FftNormBackward@.
--
-- > fftnWith lengths norm axes x
fftnWith :: Size lengths => [lengths] -> FftNorm -> [Int] -> Tensor -> Tensor
fftnWith lengths norm axes x =
  C.purely . C.recorded $ C.unowned tn_fftn # x ## axes ## C.dimensions lengths # C.constant norm

-- | The inverse of 'Tenon.fftn'.
--
-- > ifftn axes x
ifftn :: [Int] -> Tensor -> Tensor
ifftn = ifftnWith ([] :: [Int]) FftNormBackward

-- | 'Tenon.ifftn' is this with @lengths = []@ and @norm = FftNormBackward@.
--
-- > ifftnWith lengths norm axes x
ifftnWith :: Size lengths => [lengths] -> FftNorm -> [Int] -> Tensor -> Tensor
ifftnWith lengths norm axes x =
  C.purely . C.recorded $ C.unowned tn_ifftn # x ## axes ## C.dimensions lengths # C.constant norm

-- | The 'Tenon.rfft' along the last of @axes@, and then the 'Tenon.fft' along the others.
--
-- > rfftn axes x
rfftn :: [Int] -> Tensor -> Tensor
rfftn = rfftnWith ([] :: [Int]) FftNormBackward

-- | 'Tenon.rfftn' is this with @lengths = []@ and @norm = FftNormBackward@.
--
-- > rfftnWith lengths norm axes x
rfftnWith :: Size lengths => [lengths] -> FftNorm -> [Int] -> Tensor -> Tensor
rfftnWith lengths norm axes x =
  C.purely . C.recorded $ C.unowned tn_rfftn # x ## axes ## C.dimensions lengths # C.constant norm

-- | The inverse of 'Tenon.rfftn'.
--
-- > irfftn axes x
irfftn :: [Int] -> Tensor -> Tensor
irfftn = irfftnWith ([] :: [Int]) FftNormBackward

-- | 'Tenon.irfftn' is this with @lengths = []@ and @norm = FftNormBackward@.
--
-- > irfftnWith lengths norm axes x
irfftnWith :: Size lengths => [lengths] -> FftNorm -> [Int] -> Tensor -> Tensor
irfftnWith lengths norm axes x =
  C.purely . C.recorded $ C.unowned tn_irfftn # x ## axes ## C.dimensions lengths # C.constant norm

-- | Rolls each of @axes@ so that the term of frequency 0 is in the middle.
--
-- > fftshift axes x
fftshift :: [Int] -> Tensor -> Tensor
fftshift axes x = C.purely . C.recorded $ C.unowned tn_fftshift # x ## axes

-- | The inverse of 'Tenon.fftshift'.
--
-- > ifftshift axes x
ifftshift :: [Int] -> Tensor -> Tensor
ifftshift axes x = C.purely . C.recorded $ C.unowned tn_ifftshift # x ## axes

-- | The frequency of each term of an 'Tenon.fft', for samples that lie @spacing@ apart.
--
-- > fftfreq device length
fftfreq :: Size length => Device -> length -> Tensor
fftfreq = fftfreqWith 1 F32

-- | 'Tenon.fftfreq' is this with @spacing = 1@ and @dtype = F32@.
--
-- > fftfreqWith spacing dtype device length
fftfreqWith :: Size length => Double -> DType -> Device -> length -> Tensor
fftfreqWith spacing dtype device length =
  C.purely . C.recorded $ C.call tn_fftfreq # device # C.dimension length # spacing
    # C.constant dtype

-- | The same for the terms of an 'Tenon.rfft'.
--
-- > rfftfreq device length
rfftfreq :: Size length => Device -> length -> Tensor
rfftfreq = rfftfreqWith 1 F32

-- | 'Tenon.rfftfreq' is this with @spacing = 1@ and @dtype = F32@.
--
-- > rfftfreqWith spacing dtype device length
rfftfreqWith :: Size length => Double -> DType -> Device -> length -> Tensor
rfftfreqWith spacing dtype device length =
  C.purely . C.recorded $ C.call tn_rfftfreq # device # C.dimension length # spacing
    # C.constant dtype

-- | The short-time Fourier transform of @x[..., samples]@, as @[..., terms, frames]@. A frame has
-- @length@ samples, and one starts every @hop@. Each is multiplied by @window@, which zeros on
-- both sides bring to that length. With @center@, @x@ is first mirrored by half a frame at each
-- end. @normalized@ divides by the square root of @length@. With @onesided@, @x@ is real and the
-- terms are those of 'Tenon.rfft'.
--
-- > stft length hop x window
stft :: Int -> Int -> Tensor -> Maybe Tensor -> Tensor
stft = stftWith stftOptions

-- | What 'stftWith' lets you choose.
data StftOptions = StftOptions
  { stftCenter :: Bool,
    stftNormalized :: Bool,
    stftOnesided :: Bool
  }

-- | The defaults:
--
-- > stftCenter = True
-- > stftNormalized = False
-- > stftOnesided = True
stftOptions :: StftOptions
stftOptions = StftOptions True False True

-- | 'stft', with options.
stftWith :: StftOptions -> Int -> Int -> Tensor -> Maybe Tensor -> Tensor
stftWith options length hop x window =
  C.purely . C.recorded $ C.unowned tn_stft # x # window # length # hop # stftCenter options
    # stftNormalized options # stftOnesided options

-- | The inverse of 'Tenon.stft', by least squares: a real signal if @onesided@, and otherwise a
-- complex one. It is cropped or padded to @samples@, unless that is -1. A sample that no window
-- reaches is 0.
--
-- > istft length hop x window
istft :: Int -> Int -> Tensor -> Maybe Tensor -> Tensor
istft = istftWith istftOptions

-- | What 'istftWith' lets you choose.
data IstftOptions = IstftOptions
  { istftCenter :: Bool,
    istftNormalized :: Bool,
    istftOnesided :: Bool,
    istftSamples :: Dim
  }

-- | The defaults:
--
-- > istftCenter = True
-- > istftNormalized = False
-- > istftOnesided = True
-- > istftSamples = -1
istftOptions :: IstftOptions
istftOptions = IstftOptions True False True (-1)

-- | 'istft', with options.
istftWith :: IstftOptions -> Int -> Int -> Tensor -> Maybe Tensor -> Tensor
istftWith options length hop x window =
  C.purely . C.recorded $ C.unowned tn_istft # x # window # length # hop # istftCenter options
    # istftNormalized options # istftOnesided options # C.dimension (istftSamples options)

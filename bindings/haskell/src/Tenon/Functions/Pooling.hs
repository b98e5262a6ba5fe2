-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Pooling and resizing.
--
-- Ops on @x[batch, channels, spatial...]@. A list has one entry, or one for each spatial axis.
-- Pooling takes floats with 1 to 3 spatial axes; its @padding@ may instead have a (low, high)
-- pair for each, of at most half a window, and no @stride@ means the window's sizes.
module Tenon.Functions.Pooling
  ( maxPool,
    maxPoolWith,
    MaxPoolOptions,
    maxPoolOptions,
    maxPoolStride,
    maxPoolPadding,
    maxPoolDilation,
    maxPoolCeilMode,
    avgPool,
    avgPoolWith,
    AvgPoolOptions,
    avgPoolOptions,
    avgPoolStride,
    avgPoolPadding,
    avgPoolCeilMode,
    avgPoolCountIncludePad,
    avgPoolDivisor,
    adaptiveMaxPool,
    adaptiveAvgPool,
    resizeNearest,
    resizeNearestWith,
    resizeLinear,
    resizeLinearWith,
    resizeCubic,
    resizeCubicWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The largest element of each window, or NaN. The gradient goes to the first of those that tie.
-- With @ceilMode@, the last window may hang over the end.
--
-- > maxPool window x
maxPool :: [Int] -> Tensor -> Tensor
maxPool = maxPoolWith maxPoolOptions

-- | What 'maxPoolWith' lets you choose.
data MaxPoolOptions = MaxPoolOptions
  { maxPoolStride :: [Int],
    maxPoolPadding :: [Int],
    maxPoolDilation :: [Int],
    maxPoolCeilMode :: Bool
  }

-- | The defaults:
--
-- > maxPoolStride = []
-- > maxPoolPadding = [0]
-- > maxPoolDilation = [1]
-- > maxPoolCeilMode = False
maxPoolOptions :: MaxPoolOptions
maxPoolOptions = MaxPoolOptions [] [0] [1] False

-- | 'maxPool', with options.
maxPoolWith :: MaxPoolOptions -> [Int] -> Tensor -> Tensor
maxPoolWith options window x =
  C.purely . C.recorded $ C.unowned tn_max_pool # x ## window ## maxPoolStride options
    ## maxPoolPadding options ## maxPoolDilation options # maxPoolCeilMode options

-- | The mean of each window, in which padding counts as zeros if @countIncludePad@ is set. A
-- @divisor@ other than 0 replaces the count.
--
-- > avgPool window x
avgPool :: [Int] -> Tensor -> Tensor
avgPool = avgPoolWith avgPoolOptions

-- | What 'avgPoolWith' lets you choose.
data AvgPoolOptions = AvgPoolOptions
  { avgPoolStride :: [Int],
    avgPoolPadding :: [Int],
    avgPoolCeilMode :: Bool,
    avgPoolCountIncludePad :: Bool,
    avgPoolDivisor :: Int
  }

-- | The defaults:
--
-- > avgPoolStride = []
-- > avgPoolPadding = [0]
-- > avgPoolCeilMode = False
-- > avgPoolCountIncludePad = True
-- > avgPoolDivisor = 0
avgPoolOptions :: AvgPoolOptions
avgPoolOptions = AvgPoolOptions [] [0] False True 0

-- | 'avgPool', with options.
avgPoolWith :: AvgPoolOptions -> [Int] -> Tensor -> Tensor
avgPoolWith options window x =
  C.purely . C.recorded $ C.unowned tn_avg_pool # x ## window ## avgPoolStride options
    ## avgPoolPadding options # avgPoolCeilMode options # avgPoolCountIncludePad options
    # avgPoolDivisor options

-- | 'Tenon.maxPool', with windows chosen so that the spatial axes come out with @sizes@.
--
-- > adaptiveMaxPool sizes x
adaptiveMaxPool :: Size sizes => [sizes] -> Tensor -> Tensor
adaptiveMaxPool sizes x =
  C.purely . C.recorded $ C.unowned tn_adaptive_max_pool # x ## C.dimensions sizes

-- | 'Tenon.avgPool', with windows chosen so that the spatial axes come out with @sizes@.
--
-- > adaptiveAvgPool sizes x
adaptiveAvgPool :: Size sizes => [sizes] -> Tensor -> Tensor
adaptiveAvgPool sizes x =
  C.purely . C.recorded $ C.unowned tn_adaptive_avg_pool # x ## C.dimensions sizes

-- | Resamples the spatial axes to @sizes@. Element @i@ comes from @floor(i * scale)@, or with
-- @centered@ from @floor((i + 0.5) * scale)@, which is PyTorch's @nearest-exact@.
--
-- > resizeNearest sizes x
resizeNearest :: Size sizes => [sizes] -> Tensor -> Tensor
resizeNearest = resizeNearestWith False

-- | 'Tenon.resizeNearest' is this with @centered = False@.
--
-- > resizeNearestWith centered sizes x
resizeNearestWith :: Size sizes => Bool -> [sizes] -> Tensor -> Tensor
resizeNearestWith centered sizes x =
  C.purely . C.recorded $ C.unowned tn_resize_nearest # x ## C.dimensions sizes # centered

-- | Resamples the spatial axes to @sizes@, linearly along each: bilinearly for images. With
-- @alignCorners@, the first and last elements keep their places. With @antialias@ instead,
-- shrinking averages over the whole distance between results, so that no element is skipped.
--
-- > resizeLinear sizes x
resizeLinear :: Size sizes => [sizes] -> Tensor -> Tensor
resizeLinear = resizeLinearWith False False

-- | 'Tenon.resizeLinear' is this with @alignCorners = False@ and @antialias = False@.
--
-- > resizeLinearWith alignCorners antialias sizes x
resizeLinearWith :: Size sizes => Bool -> Bool -> [sizes] -> Tensor -> Tensor
resizeLinearWith alignCorners antialias sizes x =
  C.purely . C.recorded $ C.unowned tn_resize_linear # x ## C.dimensions sizes # alignCorners
    # antialias

-- | Resamples the spatial axes to @sizes@ by cubic convolution along each: bicubically for images.
-- Results may overshoot the range of @x@. The flags are those of 'Tenon.resizeLinear'. As in
-- PyTorch, the cubic's coefficient is -0.75, or with @antialias@ Pillow's -0.5.
--
-- > resizeCubic sizes x
resizeCubic :: Size sizes => [sizes] -> Tensor -> Tensor
resizeCubic = resizeCubicWith False False

-- | 'Tenon.resizeCubic' is this with @alignCorners = False@ and @antialias = False@.
--
-- > resizeCubicWith alignCorners antialias sizes x
resizeCubicWith :: Size sizes => Bool -> Bool -> [sizes] -> Tensor -> Tensor
resizeCubicWith alignCorners antialias sizes x =
  C.purely . C.recorded $ C.unowned tn_resize_cubic # x ## C.dimensions sizes # alignCorners
    # antialias

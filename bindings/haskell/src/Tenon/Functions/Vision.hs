-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Sampling and detection.
--
-- Ops that read images between their elements, and that work on boxes. A box is @(x1, y1, x2,
-- y2)@, where @x@ runs along the last axis of an image.
module Tenon.Functions.Vision
  ( gridSample,
    gridSampleWith,
    GridSampleOptions,
    gridSampleOptions,
    gridSampleMode,
    gridSamplePadding,
    gridSampleAlignCorners,
    roiAlign,
    roiAlignWith,
    RoiAlignOptions,
    roiAlignOptions,
    roiAlignSpatialScale,
    roiAlignSamplingRatio,
    roiAlignAligned,
    nms,
    nmsWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | Reads @x[batch, channels, spatial...]@ at the points of @grid[batch, sizes..., coordinates]@,
-- and gives @[batch, channels, sizes...]@ in the type of @x@. A point has a coordinate for each
-- spatial axis, the last axis first. -1 and 1 are the outer edges of the end elements, or with
-- @alignCorners@ their centres. @x@ is a float, unless the mode is @nearest@. A coordinate that
-- is NaN gives NaN, or 0 in a type that has none, and so does an infinite one under reflection.
--
-- > gridSample x grid
gridSample :: Tensor -> Tensor -> Tensor
gridSample = gridSampleWith gridSampleOptions

-- | What 'gridSampleWith' lets you choose.
data GridSampleOptions = GridSampleOptions
  { gridSampleMode :: Interpolation,
    gridSamplePadding :: GridPadding,
    gridSampleAlignCorners :: Bool
  }

-- | The defaults:
--
-- > gridSampleMode = InterpolationLinear
-- > gridSamplePadding = GridPaddingZeros
-- > gridSampleAlignCorners = False
gridSampleOptions :: GridSampleOptions
gridSampleOptions = GridSampleOptions InterpolationLinear GridPaddingZeros False

-- | 'gridSample', with options.
gridSampleWith :: GridSampleOptions -> Tensor -> Tensor -> Tensor
gridSampleWith options x grid =
  C.purely . C.recorded $ C.unowned tn_grid_sample # x # grid # C.constant (gridSampleMode options)
    # C.constant (gridSamplePadding options) # gridSampleAlignCorners options

-- | Divides each box into @sizes@ bins, and gives the means of bilinear samples of @x[batch,
-- channels, height, width]@ in each, as @[boxes, channels, sizes...]@. A row of @boxes@ is an
-- index into the batch and then a box, which is multiplied by @spatialScale@. With @aligned@ it
-- then moves back half an element; without, it is at least one element wide and high. A bin has
-- @samplingRatio@ samples along each axis. If that is 0 or -1 it has as many as the elements that
-- it spans, rounded up, and the amount of work is a size from data, as in
-- 'Tenon.dynamicTruncate'. A box that is not finite gives NaN. Only @x@ has a gradient.
--
-- > roiAlign sizes x boxes
roiAlign :: Size sizes => [sizes] -> Tensor -> Tensor -> Tensor
roiAlign = roiAlignWith roiAlignOptions

-- | What 'roiAlignWith' lets you choose.
data RoiAlignOptions = RoiAlignOptions
  { roiAlignSpatialScale :: Double,
    roiAlignSamplingRatio :: Int,
    roiAlignAligned :: Bool
  }

-- | The defaults:
--
-- > roiAlignSpatialScale = 1
-- > roiAlignSamplingRatio = -1
-- > roiAlignAligned = False
roiAlignOptions :: RoiAlignOptions
roiAlignOptions = RoiAlignOptions 1 (-1) False

-- | 'roiAlign', with options.
roiAlignWith :: Size sizes => RoiAlignOptions -> [sizes] -> Tensor -> Tensor -> Tensor
roiAlignWith options sizes x boxes =
  C.purely . C.handle . C.reading $ C.unowned tn_roi_align # x # boxes ## C.dimensions sizes
    # roiAlignSpatialScale options # roiAlignSamplingRatio options # roiAlignAligned options

-- | Non-maximum suppression. Goes through @boxes[count, 4]@ by descending @scores@, and keeps each
-- whose intersection over union with every box kept so far is at most @iouThreshold@. It stops at
-- @limit@ boxes, unless that is -1. The result has their i64 indices in that order, and its size
-- comes from data, as in 'Tenon.dynamicTruncate'. Of equal scores the first leads, and NaN is the
-- highest.
--
-- > nms iouThreshold boxes scores
nms :: Double -> Tensor -> Tensor -> Tensor
nms = nmsWith (-1)

-- | 'Tenon.nms' is this with @limit = -1@.
--
-- > nmsWith limit iouThreshold boxes scores
nmsWith :: Int -> Double -> Tensor -> Tensor -> Tensor
nmsWith limit iouThreshold boxes scores =
  C.purely . C.handle . C.reading $ C.unowned tn_nms # boxes # scores # iouThreshold # limit

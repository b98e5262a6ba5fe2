-- Generated from bindings/api; do not edit.
{-# LANGUAGE NoImplicitPrelude #-}

-- | Layers.
--
-- Parts of networks. The norms take @x[batch, channels, ...]@, and a @weight@ and a @bias@ with
-- an entry for each channel.
module Tenon.Functions.Layers where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | Normalises each channel with the statistics given, as in inference.
--
-- > batchNorm x mean variance
batchNorm :: Tensor -> Tensor -> Tensor -> Tensor
batchNorm = batchNormWith batchNormOptions

-- | What 'batchNormWith' lets you choose.
data BatchNormOptions = BatchNormOptions
  { batchNormWeight :: Maybe Tensor,
    batchNormBias :: Maybe Tensor,
    batchNormEpsilon :: Double
  }

-- | The defaults:
--
-- > batchNormWeight = Nothing
-- > batchNormBias = Nothing
-- > batchNormEpsilon = 1e-5
batchNormOptions :: BatchNormOptions
batchNormOptions = BatchNormOptions Nothing Nothing 1e-5

-- | 'batchNorm', with options.
batchNormWith :: BatchNormOptions -> Tensor -> Tensor -> Tensor -> Tensor
batchNormWith options x mean variance =
  C.purely . C.handle $ C.unowned tn_batch_norm # x # mean # variance # batchNormWeight options
    # batchNormBias options # batchNormEpsilon options

-- | Normalises each channel with the batch's own mean and variance. Each running statistic that is
-- given moves towards the batch's by the fraction @momentum@, when @updates@ is applied; the
-- running variance is unbiased.
--
-- > batchNormTrain x
batchNormTrain :: Tensor -> IO Tensor
batchNormTrain = batchNormTrainWith batchNormTrainOptions

-- | What 'batchNormTrainWith' lets you choose.
data BatchNormTrainOptions = BatchNormTrainOptions
  { batchNormTrainRunningMean :: Maybe Variable,
    batchNormTrainRunningVariance :: Maybe Variable,
    batchNormTrainWeight :: Maybe Tensor,
    batchNormTrainBias :: Maybe Tensor,
    batchNormTrainUpdates :: Maybe Updates,
    batchNormTrainMomentum :: Double,
    batchNormTrainEpsilon :: Double
  }

-- | The defaults:
--
-- > batchNormTrainRunningMean = Nothing
-- > batchNormTrainRunningVariance = Nothing
-- > batchNormTrainWeight = Nothing
-- > batchNormTrainBias = Nothing
-- > batchNormTrainUpdates = Nothing
-- > batchNormTrainMomentum = 0.1
-- > batchNormTrainEpsilon = 1e-5
batchNormTrainOptions :: BatchNormTrainOptions
batchNormTrainOptions = BatchNormTrainOptions Nothing Nothing Nothing Nothing Nothing 0.1 1e-5

-- | 'batchNormTrain', with options.
batchNormTrainWith :: BatchNormTrainOptions -> Tensor -> IO Tensor
batchNormTrainWith options x =
  C.handle $ C.unowned tn_batch_norm_train # x # batchNormTrainRunningMean options
    # batchNormTrainRunningVariance options # batchNormTrainWeight options
    # batchNormTrainBias options # batchNormTrainUpdates options # batchNormTrainMomentum options
    # batchNormTrainEpsilon options

-- | Normalises each of @groups@ groups of channels, in each item of the batch.
--
-- > groupNorm groups x
groupNorm :: Int -> Tensor -> Tensor
groupNorm = groupNormWith groupNormOptions

-- | What 'groupNormWith' lets you choose.
data GroupNormOptions = GroupNormOptions
  { groupNormWeight :: Maybe Tensor,
    groupNormBias :: Maybe Tensor,
    groupNormEpsilon :: Double
  }

-- | The defaults:
--
-- > groupNormWeight = Nothing
-- > groupNormBias = Nothing
-- > groupNormEpsilon = 1e-5
groupNormOptions :: GroupNormOptions
groupNormOptions = GroupNormOptions Nothing Nothing 1e-5

-- | 'groupNorm', with options.
groupNormWith :: GroupNormOptions -> Int -> Tensor -> Tensor
groupNormWith options groups x =
  C.purely . C.handle $ C.unowned tn_group_norm # x # groupNormWeight options
    # groupNormBias options # groups # groupNormEpsilon options

-- | Zeroes each element with @probability@, and scales the rest to keep the mean. Elements along
-- @sharedAxes@ are dropped together. In a program, take the key from 'Tenon.randomNext'.
--
-- > dropout x key
dropout :: Tensor -> Tensor -> Tensor
dropout = dropoutWith 0.5 []

-- | 'Tenon.dropout' is this with @probability = 0.5@ and @sharedAxes = []@.
--
-- > dropoutWith probability sharedAxes x key
dropoutWith :: Double -> [Int] -> Tensor -> Tensor -> Tensor
dropoutWith probability sharedAxes x key =
  C.purely . C.handle $ C.unowned tn_dropout # x # key # probability ## sharedAxes

-- | The angles for 'Tenon.rotaryEmbedding', along a new last axis of @size \/ 2@: entry @i@ is the
-- position times @base@ to the power @-2 * i \/ size@.
--
-- > rotaryAngles size positions
rotaryAngles :: Int -> Tensor -> Tensor
rotaryAngles = rotaryAnglesWith 10000 F32

-- | 'Tenon.rotaryAngles' is this with @base = 10000@ and @dtype = F32@.
--
-- > rotaryAnglesWith base dtype size positions
rotaryAnglesWith :: Double -> DType -> Int -> Tensor -> Tensor
rotaryAnglesWith base dtype size positions =
  C.purely . C.handle $ C.unowned tn_rotary_angles # positions # size # base # C.constant dtype

-- | Turns pairs of elements of the last axis of @x@ by @angles@, which broadcast to @x@ with that
-- axis halved. A pair is adjacent if @interleaved@, and otherwise half the axis apart.
--
-- > rotaryEmbedding x angles
rotaryEmbedding :: Tensor -> Tensor -> Tensor
rotaryEmbedding = rotaryEmbeddingWith False

-- | 'Tenon.rotaryEmbedding' is this with @interleaved = False@.
--
-- > rotaryEmbeddingWith interleaved x angles
rotaryEmbeddingWith :: Bool -> Tensor -> Tensor -> Tensor
rotaryEmbeddingWith interleaved x angles =
  C.purely . C.handle $ C.unowned tn_rotary_embedding # x # angles # interleaved

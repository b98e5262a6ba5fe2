-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Layers.
--
-- Parts of networks. The norms take @x[batch, channels, ...]@, and a @weight@ and a @bias@ with
-- an entry for each channel.
module Tenon.Functions.Layers
  ( batchNorm,
    batchNormWith,
    batchNormTrain,
    batchNormTrainWith,
    groupNorm,
    groupNormWith,
    dropout,
    dropoutWith,
    rotaryAngles,
    rotaryAnglesWith,
    rotaryEmbedding,
    rotaryEmbeddingWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | Normalises each channel with the statistics given, as in inference.
--
-- > batchNorm x mean variance weight bias
batchNorm :: Tensor -> Tensor -> Tensor -> Maybe Tensor -> Maybe Tensor -> Tensor
batchNorm = batchNormWith 1e-5

-- | 'Tenon.batchNorm' is this with @epsilon = 1e-5@.
--
-- > batchNormWith epsilon x mean variance weight bias
batchNormWith :: Double -> Tensor -> Tensor -> Tensor -> Maybe Tensor -> Maybe Tensor -> Tensor
batchNormWith epsilon x mean variance weight bias =
  C.purely . C.recorded $ C.unowned tn_batch_norm # x # mean # variance # weight # bias # epsilon

-- | Normalises each channel with the batch's own mean and variance. Each running statistic that is
-- given moves towards the batch's by the fraction @momentum@, when @updates@ is applied; the
-- running variance is unbiased. An empty batch moves neither.
--
-- > batchNormTrain x runningMean runningVariance weight bias updates
batchNormTrain ::
  Tensor -> Maybe Variable -> Maybe Variable -> Maybe Tensor -> Maybe Tensor -> Maybe Updates ->
  IO Tensor
batchNormTrain = batchNormTrainWith 0.1 1e-5

-- | 'Tenon.batchNormTrain' is this with @momentum = 0.1@ and @epsilon = 1e-5@.
--
-- > batchNormTrainWith momentum epsilon x runningMean runningVariance weight bias updates
batchNormTrainWith ::
  Double -> Double -> Tensor -> Maybe Variable -> Maybe Variable -> Maybe Tensor -> Maybe Tensor ->
  Maybe Updates -> IO Tensor
batchNormTrainWith momentum epsilon x runningMean runningVariance weight bias updates =
  C.recorded $ C.unowned tn_batch_norm_train # x # runningMean # runningVariance # weight # bias
    # updates # momentum # epsilon

-- | Normalises each of @groups@ groups of channels, in each item of the batch.
--
-- > groupNorm groups x weight bias
groupNorm :: Int -> Tensor -> Maybe Tensor -> Maybe Tensor -> Tensor
groupNorm = groupNormWith 1e-5

-- | 'Tenon.groupNorm' is this with @epsilon = 1e-5@.
--
-- > groupNormWith epsilon groups x weight bias
groupNormWith :: Double -> Int -> Tensor -> Maybe Tensor -> Maybe Tensor -> Tensor
groupNormWith epsilon groups x weight bias =
  C.purely . C.recorded $ C.unowned tn_group_norm # x # weight # bias # groups # epsilon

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
  C.purely . C.recorded $ C.unowned tn_dropout # x # key # probability ## sharedAxes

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
  C.purely . C.recorded $ C.unowned tn_rotary_angles # positions # size # base # C.constant dtype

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
  C.purely . C.recorded $ C.unowned tn_rotary_embedding # x # angles # interleaved

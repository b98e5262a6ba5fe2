-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Losses.
--
-- Measures of how far a prediction is from its target, as PyTorch defines them.
module Tenon.Functions.Losses
  ( crossEntropy,
    crossEntropyWith,
    CrossEntropyOptions,
    crossEntropyOptions,
    crossEntropyIgnoreIndex,
    crossEntropyReduction,
    crossEntropyLabelSmoothing,
    linearCrossEntropy,
    linearCrossEntropyWith,
    LinearCrossEntropyOptions,
    linearCrossEntropyOptions,
    linearCrossEntropyIgnoreIndex,
    linearCrossEntropyReduction,
    linearCrossEntropyLabelSmoothing,
    nllLoss,
    nllLossWith,
    mseLoss,
    mseLossWith,
    l1Loss,
    l1LossWith,
    smoothL1Loss,
    smoothL1LossWith,
    huberLoss,
    huberLossWith,
    binaryCrossEntropy,
    binaryCrossEntropyWith,
    binaryCrossEntropyWithLogits,
    binaryCrossEntropyWithLogitsWith,
    klDiv,
    klDivWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The negative 'Tenon.logSoftmax' of @input@ at the target's class. Classes lie along axis 1, or
-- along the only axis, and @weight@ has an element for each. An integer target lacks that axis;
-- positions where it is @ignoreIndex@ count for nothing, and any other class out of range fails
-- the evaluation. A float target holds probabilities. @labelSmoothing@ spreads that share of the
-- target over all classes.
--
-- > crossEntropy input target weight
crossEntropy :: Tensor -> Tensor -> Maybe Tensor -> Tensor
crossEntropy = crossEntropyWith crossEntropyOptions

-- | What 'crossEntropyWith' lets you choose.
data CrossEntropyOptions = CrossEntropyOptions
  { crossEntropyIgnoreIndex :: Int,
    crossEntropyReduction :: LossReduction,
    crossEntropyLabelSmoothing :: Double
  }

-- | The defaults:
--
-- > crossEntropyIgnoreIndex = -100
-- > crossEntropyReduction = ReductionMean
-- > crossEntropyLabelSmoothing = 0
crossEntropyOptions :: CrossEntropyOptions
crossEntropyOptions = CrossEntropyOptions (-100) ReductionMean 0

-- | 'crossEntropy', with options.
crossEntropyWith :: CrossEntropyOptions -> Tensor -> Tensor -> Maybe Tensor -> Tensor
crossEntropyWith options input target weight =
  C.purely . C.recorded $ C.unowned tn_cross_entropy # input # target # weight
    # crossEntropyIgnoreIndex options # C.constant (crossEntropyReduction options)
    # crossEntropyLabelSmoothing options

-- | The 'Tenon.crossEntropy' of @linear(x, weight, bias)@, whose last axis has the classes. It and
-- its gradient hold the logits of only one block of rows at a time. @target@ holds a class for
-- each row.
--
-- > linearCrossEntropy x weight bias target classWeight
linearCrossEntropy :: Tensor -> Tensor -> Maybe Tensor -> Tensor -> Maybe Tensor -> Tensor
linearCrossEntropy = linearCrossEntropyWith linearCrossEntropyOptions

-- | What 'linearCrossEntropyWith' lets you choose.
data LinearCrossEntropyOptions = LinearCrossEntropyOptions
  { linearCrossEntropyIgnoreIndex :: Int,
    linearCrossEntropyReduction :: LossReduction,
    linearCrossEntropyLabelSmoothing :: Double
  }

-- | The defaults:
--
-- > linearCrossEntropyIgnoreIndex = -100
-- > linearCrossEntropyReduction = ReductionMean
-- > linearCrossEntropyLabelSmoothing = 0
linearCrossEntropyOptions :: LinearCrossEntropyOptions
linearCrossEntropyOptions = LinearCrossEntropyOptions (-100) ReductionMean 0

-- | 'linearCrossEntropy', with options.
linearCrossEntropyWith ::
  LinearCrossEntropyOptions -> Tensor -> Tensor -> Maybe Tensor -> Tensor -> Maybe Tensor -> Tensor
linearCrossEntropyWith options x weight bias target classWeight =
  C.purely . C.recorded $ C.unowned tn_linear_cross_entropy # x # weight # bias # target
    # classWeight # linearCrossEntropyIgnoreIndex options
    # C.constant (linearCrossEntropyReduction options) # linearCrossEntropyLabelSmoothing options

-- | 'Tenon.crossEntropy' with integer classes, of an @input@ that has been through
-- 'Tenon.logSoftmax'.
--
-- > nllLoss input target weight
nllLoss :: Tensor -> Tensor -> Maybe Tensor -> Tensor
nllLoss = nllLossWith (-100) ReductionMean

-- | 'Tenon.nllLoss' is this with @ignoreIndex = -100@ and @reduction = ReductionMean@.
--
-- > nllLossWith ignoreIndex reduction input target weight
nllLossWith :: Int -> LossReduction -> Tensor -> Tensor -> Maybe Tensor -> Tensor
nllLossWith ignoreIndex reduction input target weight =
  C.purely . C.recorded $ C.unowned tn_nll_loss # input # target # weight # ignoreIndex
    # C.constant reduction

-- | The squared difference from @target@, which has the shape of @input@.
--
-- > mseLoss input target
mseLoss :: Tensor -> Tensor -> Tensor
mseLoss = mseLossWith ReductionMean

-- | 'Tenon.mseLoss' is this with @reduction = ReductionMean@.
--
-- > mseLossWith reduction input target
mseLossWith :: LossReduction -> Tensor -> Tensor -> Tensor
mseLossWith reduction input target =
  C.purely . C.recorded $ C.unowned tn_mse_loss # input # target # C.constant reduction

-- | The absolute difference from @target@, which has the shape of @input@.
--
-- > l1Loss input target
l1Loss :: Tensor -> Tensor -> Tensor
l1Loss = l1LossWith ReductionMean

-- | 'Tenon.l1Loss' is this with @reduction = ReductionMean@.
--
-- > l1LossWith reduction input target
l1LossWith :: LossReduction -> Tensor -> Tensor -> Tensor
l1LossWith reduction input target =
  C.purely . C.recorded $ C.unowned tn_l1_loss # input # target # C.constant reduction

-- | 'Tenon.huberLoss' with @beta@ as its delta, divided by @beta@. At 0 it is 'Tenon.l1Loss'.
--
-- > smoothL1Loss input target
smoothL1Loss :: Tensor -> Tensor -> Tensor
smoothL1Loss = smoothL1LossWith ReductionMean 1

-- | 'Tenon.smoothL1Loss' is this with @reduction = ReductionMean@ and @beta = 1@.
--
-- > smoothL1LossWith reduction beta input target
smoothL1LossWith :: LossReduction -> Double -> Tensor -> Tensor -> Tensor
smoothL1LossWith reduction beta input target =
  C.purely . C.recorded $ C.unowned tn_smooth_l1_loss # input # target # C.constant reduction # beta

-- | Half the squared difference while that is within @delta@, and a straight line beyond.
--
-- > huberLoss input target
huberLoss :: Tensor -> Tensor -> Tensor
huberLoss = huberLossWith ReductionMean 1

-- | 'Tenon.huberLoss' is this with @reduction = ReductionMean@ and @delta = 1@.
--
-- > huberLossWith reduction delta input target
huberLossWith :: LossReduction -> Double -> Tensor -> Tensor -> Tensor
huberLossWith reduction delta input target =
  C.purely . C.recorded $ C.unowned tn_huber_loss # input # target # C.constant reduction # delta

-- | The cross-entropy of the probabilities in @input@ against those in @target@, times any
-- @weight@. Each logarithm is at least -100.
--
-- > binaryCrossEntropy input target weight
binaryCrossEntropy :: Tensor -> Tensor -> Maybe Tensor -> Tensor
binaryCrossEntropy = binaryCrossEntropyWith ReductionMean

-- | 'Tenon.binaryCrossEntropy' is this with @reduction = ReductionMean@.
--
-- > binaryCrossEntropyWith reduction input target weight
binaryCrossEntropyWith :: LossReduction -> Tensor -> Tensor -> Maybe Tensor -> Tensor
binaryCrossEntropyWith reduction input target weight =
  C.purely . C.recorded $ C.unowned tn_binary_cross_entropy # input # target # weight
    # C.constant reduction

-- | 'Tenon.binaryCrossEntropy' of @sigmoid(input)@, computed without overflow. @positiveWeight@
-- scales the term of the positive class.
--
-- > binaryCrossEntropyWithLogits input target weight positiveWeight
binaryCrossEntropyWithLogits :: Tensor -> Tensor -> Maybe Tensor -> Maybe Tensor -> Tensor
binaryCrossEntropyWithLogits = binaryCrossEntropyWithLogitsWith ReductionMean

-- | 'Tenon.binaryCrossEntropyWithLogits' is this with @reduction = ReductionMean@.
--
-- > binaryCrossEntropyWithLogitsWith reduction input target weight positiveWeight
binaryCrossEntropyWithLogitsWith ::
  LossReduction -> Tensor -> Tensor -> Maybe Tensor -> Maybe Tensor -> Tensor
binaryCrossEntropyWithLogitsWith reduction input target weight positiveWeight =
  C.purely . C.recorded $ C.unowned tn_binary_cross_entropy_with_logits # input # target # weight
    # positiveWeight # C.constant reduction

-- | @target * (log(target) - input)@, where @input@ holds log probabilities. With @logTarget@, so
-- does @target@.
--
-- > klDiv input target
klDiv :: Tensor -> Tensor -> Tensor
klDiv = klDivWith ReductionMean False

-- | 'Tenon.klDiv' is this with @reduction = ReductionMean@ and @logTarget = False@.
--
-- > klDivWith reduction logTarget input target
klDivWith :: LossReduction -> Bool -> Tensor -> Tensor -> Tensor
klDivWith reduction logTarget input target =
  C.purely . C.recorded $ C.unowned tn_kl_div # input # target # C.constant reduction # logTarget

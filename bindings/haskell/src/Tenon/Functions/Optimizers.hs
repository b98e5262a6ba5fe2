-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Optimizers.
--
-- An optimizer updates variables from their gradients, by PyTorch's formulas. Its state exists
-- from its creation. Its @rate@ has rank 0; each step computes it afresh from any variables that
-- it comes from. A step leaves alone a variable that has no gradient.
module Tenon.Functions.Optimizers
  ( sgd,
    sgdWith,
    SgdOptions,
    sgdOptions,
    sgdMomentum,
    sgdDampening,
    sgdWeightDecay,
    sgdNesterov,
    adam,
    adamWith,
    AdamOptions,
    adamOptions,
    adamBeta1,
    adamBeta2,
    adamEpsilon,
    adamWeightDecay,
    adamAmsgrad,
    adamDecoupledWeightDecay,
    adamw,
    adamwWith,
    AdamwOptions,
    adamwOptions,
    adamwBeta1,
    adamwBeta2,
    adamwEpsilon,
    adamwWeightDecay,
    rmsprop,
    rmspropWith,
    RmspropOptions,
    rmspropOptions,
    rmspropAlpha,
    rmspropEpsilon,
    rmspropWeightDecay,
    rmspropMomentum,
    rmspropCentered,
    optimizerStep,
    optimizerStepWith,
    minimize,
    optimizerState,
    globalNorm,
    globalNormWith,
    clipByGlobalNorm,
    clipByGlobalNormWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | Stochastic gradient descent, with optional momentum.
--
-- > sgd variables rate
sgd :: [Variable] -> Tensor -> IO Optimizer
sgd = sgdWith sgdOptions

-- | What 'sgdWith' lets you choose.
data SgdOptions = SgdOptions
  { sgdMomentum :: Double,
    sgdDampening :: Double,
    sgdWeightDecay :: Double,
    sgdNesterov :: Bool
  }

-- | The defaults:
--
-- > sgdMomentum = 0
-- > sgdDampening = 0
-- > sgdWeightDecay = 0
-- > sgdNesterov = False
sgdOptions :: SgdOptions
sgdOptions = SgdOptions 0 0 0 False

-- | 'sgd', with options.
sgdWith :: SgdOptions -> [Variable] -> Tensor -> IO Optimizer
sgdWith options variables rate =
  C.handle . C.updating $ C.unowned tn_sgd ## variables # rate # sgdMomentum options
    # sgdDampening options # sgdWeightDecay options # sgdNesterov options

-- | Adam. The weight decay joins the gradient, unless it is decoupled as in 'Tenon.adamw'.
--
-- > adam variables rate
adam :: [Variable] -> Tensor -> IO Optimizer
adam = adamWith adamOptions

-- | What 'adamWith' lets you choose.
data AdamOptions = AdamOptions
  { adamBeta1 :: Double,
    adamBeta2 :: Double,
    adamEpsilon :: Double,
    adamWeightDecay :: Double,
    adamAmsgrad :: Bool,
    adamDecoupledWeightDecay :: Bool
  }

-- | The defaults:
--
-- > adamBeta1 = 0.9
-- > adamBeta2 = 0.999
-- > adamEpsilon = 1e-8
-- > adamWeightDecay = 0
-- > adamAmsgrad = False
-- > adamDecoupledWeightDecay = False
adamOptions :: AdamOptions
adamOptions = AdamOptions 0.9 0.999 1e-8 0 False False

-- | 'adam', with options.
adamWith :: AdamOptions -> [Variable] -> Tensor -> IO Optimizer
adamWith options variables rate =
  C.handle . C.updating $ C.unowned tn_adam ## variables # rate # adamBeta1 options
    # adamBeta2 options # adamEpsilon options # adamWeightDecay options # adamAmsgrad options
    # adamDecoupledWeightDecay options

-- | Adam, with weight decay that shrinks the variables directly.
--
-- > adamw variables rate
adamw :: [Variable] -> Tensor -> IO Optimizer
adamw = adamwWith adamwOptions

-- | What 'adamwWith' lets you choose.
data AdamwOptions = AdamwOptions
  { adamwBeta1 :: Double,
    adamwBeta2 :: Double,
    adamwEpsilon :: Double,
    adamwWeightDecay :: Double
  }

-- | The defaults:
--
-- > adamwBeta1 = 0.9
-- > adamwBeta2 = 0.999
-- > adamwEpsilon = 1e-8
-- > adamwWeightDecay = 0.01
adamwOptions :: AdamwOptions
adamwOptions = AdamwOptions 0.9 0.999 1e-8 0.01

-- | 'adamw', with options.
adamwWith :: AdamwOptions -> [Variable] -> Tensor -> IO Optimizer
adamwWith options variables rate =
  C.handle . C.updating $ C.unowned tn_adamw ## variables # rate # adamwBeta1 options
    # adamwBeta2 options # adamwEpsilon options # adamwWeightDecay options

-- | RMSprop, which divides the gradient by its recent root mean square.
--
-- > rmsprop variables rate
rmsprop :: [Variable] -> Tensor -> IO Optimizer
rmsprop = rmspropWith rmspropOptions

-- | What 'rmspropWith' lets you choose.
data RmspropOptions = RmspropOptions
  { rmspropAlpha :: Double,
    rmspropEpsilon :: Double,
    rmspropWeightDecay :: Double,
    rmspropMomentum :: Double,
    rmspropCentered :: Bool
  }

-- | The defaults:
--
-- > rmspropAlpha = 0.99
-- > rmspropEpsilon = 1e-8
-- > rmspropWeightDecay = 0
-- > rmspropMomentum = 0
-- > rmspropCentered = False
rmspropOptions :: RmspropOptions
rmspropOptions = RmspropOptions 0.99 1e-8 0 0 False

-- | 'rmsprop', with options.
rmspropWith :: RmspropOptions -> [Variable] -> Tensor -> IO Optimizer
rmspropWith options variables rate =
  C.handle . C.updating $ C.unowned tn_rmsprop ## variables # rate # rmspropAlpha options
    # rmspropEpsilon options # rmspropWeightDecay options # rmspropMomentum options
    # rmspropCentered options

-- | Adds one step to @updates@, or with no @updates@ takes it at once. There is a gradient for each
-- variable; or there are none, and it takes those that 'Tenon.backward' has added up.
--
-- > optimizerStep optimizer updates
optimizerStep :: Optimizer -> Maybe Updates -> IO ()
optimizerStep = optimizerStepWith []

-- | 'Tenon.optimizerStep' is this with @gradients = []@.
--
-- > optimizerStepWith gradients optimizer updates
optimizerStepWith :: [Tensor] -> Optimizer -> Maybe Updates -> IO ()
optimizerStepWith gradients optimizer updates =
  C.status . C.updating $ C.call tn_optimizer_step # optimizer ## gradients # updates

-- | 'Tenon.optimizerStep' with the gradients of @loss@. It leaves alone those that 'Tenon.backward'
-- has added up. A second step from one loss is refused.
--
-- > minimize optimizer loss updates
minimize :: Optimizer -> Tensor -> Maybe Updates -> IO ()
minimize optimizer loss updates =
  C.status . C.updating $ C.call tn_minimize # optimizer # loss # updates

-- | An optimizer's own variables: \"step\", and names such as \"0.exp_avg\" for its first
-- parameter. Saved and restored with the parameters, they let training resume exactly. In one
-- store with them, each parameter's state is restored by the parameter's name.
--
-- > optimizerState optimizer
optimizerState :: Optimizer -> IO Store
optimizerState optimizer = C.handle $ C.unowned tn_optimizer_state # optimizer

-- | The 'Tenon.vectorNorm' of all the tensors' elements together. Halves give f32.
--
-- > globalNorm tensors
globalNorm :: [Tensor] -> Tensor
globalNorm = globalNormWith 2

-- | 'Tenon.globalNorm' is this with @order = 2@.
--
-- > globalNormWith order tensors
globalNormWith :: Double -> [Tensor] -> Tensor
globalNormWith order tensors = C.purely . C.recorded $ C.unowned tn_global_norm ## tensors # order

-- | The tensors, all scaled by one factor of at most 1 so that their 'Tenon.globalNorm' is within
-- @maxNorm@.
--
-- > clipByGlobalNorm maxNorm tensors
clipByGlobalNorm :: Double -> [Tensor] -> [Tensor]
clipByGlobalNorm = clipByGlobalNormWith 2

-- | 'Tenon.clipByGlobalNorm' is this with @order = 2@.
--
-- > clipByGlobalNormWith order maxNorm tensors
clipByGlobalNormWith :: Double -> Double -> [Tensor] -> [Tensor]
clipByGlobalNormWith order maxNorm tensors =
  C.purely . C.handles (C.length tensors) $ \place -> C.unowned tn_clip_by_global_norm ## tensors
    # maxNorm # order # place 0

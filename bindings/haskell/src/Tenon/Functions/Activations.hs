-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Activations.
--
-- The nonlinear functions between a network's layers. All but 'Tenon.relu' turn bool and integers
-- into f32.
module Tenon.Functions.Activations
  ( relu,
    relu6,
    leakyRelu,
    leakyReluWith,
    elu,
    eluWith,
    selu,
    celu,
    celuWith,
    gelu,
    geluTanh,
    sigmoid,
    logSigmoid,
    silu,
    mish,
    softplus,
    softplusWith,
    softsign,
    hardtanh,
    hardtanhWith,
    hardsigmoid,
    hardswish,
    softmax,
    softmaxWith,
    logSoftmax,
    logSoftmaxWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | @x@ where it is positive, and 0 elsewhere. NaN stays.
--
-- > relu x
relu :: Tensor -> Tensor
relu x = C.purely . C.recorded $ C.unowned tn_relu # x

-- | 'Tenon.hardtanh' between 0 and 6.
--
-- > relu6 x
relu6 :: Tensor -> Tensor
relu6 x = C.purely . C.recorded $ C.unowned tn_relu6 # x

-- | @x@ where it is positive, and @x * negativeSlope@ elsewhere.
--
-- > leakyRelu x
leakyRelu :: Tensor -> Tensor
leakyRelu = leakyReluWith 0.01

-- | 'Tenon.leakyRelu' is this with @negativeSlope = 0.01@.
--
-- > leakyReluWith negativeSlope x
leakyReluWith :: Double -> Tensor -> Tensor
leakyReluWith negativeSlope x = C.purely . C.recorded $ C.unowned tn_leaky_relu # x # negativeSlope

-- | @x@ where it is positive, and @alpha * expm1(x)@ elsewhere.
--
-- > elu x
elu :: Tensor -> Tensor
elu = eluWith 1

-- | 'Tenon.elu' is this with @alpha = 1@.
--
-- > eluWith alpha x
eluWith :: Double -> Tensor -> Tensor
eluWith alpha x = C.purely . C.recorded $ C.unowned tn_elu # x # alpha

-- | 'Tenon.elu', with the alpha and the scale that make a network normalize itself.
--
-- > selu x
selu :: Tensor -> Tensor
selu x = C.purely . C.recorded $ C.unowned tn_selu # x

-- | @x@ where it is positive, and @alpha * expm1(x \/ alpha)@ elsewhere.
--
-- > celu x
celu :: Tensor -> Tensor
celu = celuWith 1

-- | 'Tenon.celu' is this with @alpha = 1@.
--
-- > celuWith alpha x
celuWith :: Double -> Tensor -> Tensor
celuWith alpha x = C.purely . C.recorded $ C.unowned tn_celu # x # alpha

-- | @x@ times the standard normal distribution function of @x@.
--
-- > gelu x
gelu :: Tensor -> Tensor
gelu x = C.purely . C.recorded $ C.unowned tn_gelu # x

-- | The approximation of 'Tenon.gelu' by tanh, which GPT-2 uses.
--
-- > geluTanh x
geluTanh :: Tensor -> Tensor
geluTanh x = C.purely . C.recorded $ C.unowned tn_gelu_tanh # x

-- | @1 \/ (1 + exp(-x))@.
--
-- > sigmoid x
sigmoid :: Tensor -> Tensor
sigmoid x = C.purely . C.recorded $ C.unowned tn_sigmoid # x

-- | The logarithm of 'Tenon.sigmoid', computed without overflow.
--
-- > logSigmoid x
logSigmoid :: Tensor -> Tensor
logSigmoid x = C.purely . C.recorded $ C.unowned tn_log_sigmoid # x

-- | @x * sigmoid(x)@.
--
-- > silu x
silu :: Tensor -> Tensor
silu x = C.purely . C.recorded $ C.unowned tn_silu # x

-- | @x * tanh(softplus(x))@.
--
-- > mish x
mish :: Tensor -> Tensor
mish x = C.purely . C.recorded $ C.unowned tn_mish # x

-- | @log(1 + exp(beta * x)) \/ beta@, or @x@ where @beta * x@ is above @threshold@.
--
-- > softplus x
softplus :: Tensor -> Tensor
softplus = softplusWith 1 20

-- | 'Tenon.softplus' is this with @beta = 1@ and @threshold = 20@.
--
-- > softplusWith beta threshold x
softplusWith :: Double -> Double -> Tensor -> Tensor
softplusWith beta threshold x = C.purely . C.recorded $ C.unowned tn_softplus # x # beta # threshold

-- | @x \/ (1 + abs(x))@.
--
-- > softsign x
softsign :: Tensor -> Tensor
softsign x = C.purely . C.recorded $ C.unowned tn_softsign # x

-- | @x@ clamped to the bounds, with a gradient of 0 at them.
--
-- > hardtanh x
hardtanh :: Tensor -> Tensor
hardtanh = hardtanhWith (-1) 1

-- | 'Tenon.hardtanh' is this with @min = -1@ and @max = 1@.
--
-- > hardtanhWith min max x
hardtanhWith :: Double -> Double -> Tensor -> Tensor
hardtanhWith min max x = C.purely . C.recorded $ C.unowned tn_hardtanh # x # min # max

-- | @relu6(x + 3) \/ 6@.
--
-- > hardsigmoid x
hardsigmoid :: Tensor -> Tensor
hardsigmoid x = C.purely . C.recorded $ C.unowned tn_hardsigmoid # x

-- | @x * hardsigmoid(x)@.
--
-- > hardswish x
hardswish :: Tensor -> Tensor
hardswish x = C.purely . C.recorded $ C.unowned tn_hardswish # x

-- | @exp(x)@, scaled to sum to 1 along @axis@, computed without overflow.
--
-- > softmax x
softmax :: Tensor -> Tensor
softmax = softmaxWith (-1)

-- | 'Tenon.softmax' is this with @axis = -1@.
--
-- > softmaxWith axis x
softmaxWith :: Int -> Tensor -> Tensor
softmaxWith axis x = C.purely . C.recorded $ C.unowned tn_softmax # x # axis

-- | The logarithm of 'Tenon.softmax', computed without overflow.
--
-- > logSoftmax x
logSoftmax :: Tensor -> Tensor
logSoftmax = logSoftmaxWith (-1)

-- | 'Tenon.logSoftmax' is this with @axis = -1@.
--
-- > logSoftmaxWith axis x
logSoftmaxWith :: Int -> Tensor -> Tensor
logSoftmaxWith axis x = C.purely . C.recorded $ C.unowned tn_log_softmax # x # axis

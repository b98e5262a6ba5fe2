-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Creation.
--
-- Tensors made from numbers alone. They take no memory until they are evaluated, and their sizes
-- may be symbolic.
module Tenon.Functions.Create
  ( zeros,
    zerosWith,
    ones,
    onesWith,
    full,
    fullWith,
    zerosLike,
    onesLike,
    fullLike,
    arange,
    arangeWith,
    arangeFloat,
    arangeFloatWith,
    linspace,
    linspaceWith,
    eye,
    eyeWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | A tensor of zeros.
--
-- > zeros device shape
zeros :: Size shape => Device -> [shape] -> Tensor
zeros = zerosWith F32

-- | 'Tenon.zeros' is this with @dtype = F32@.
--
-- > zerosWith dtype device shape
zerosWith :: Size shape => DType -> Device -> [shape] -> Tensor
zerosWith dtype device shape =
  C.purely . C.recorded $ C.call tn_zeros # device ## C.dimensions shape # C.constant dtype

-- | A tensor of ones.
--
-- > ones device shape
ones :: Size shape => Device -> [shape] -> Tensor
ones = onesWith F32

-- | 'Tenon.ones' is this with @dtype = F32@.
--
-- > onesWith dtype device shape
onesWith :: Size shape => DType -> Device -> [shape] -> Tensor
onesWith dtype device shape =
  C.purely . C.recorded $ C.call tn_ones # device ## C.dimensions shape # C.constant dtype

-- | @value@, cast to @dtype@ and broadcast to @shape@. One of rank 0 must be in an integer type's
-- range.
--
-- > full device shape value
full :: Size shape => Device -> [shape] -> Tensor -> Tensor
full = fullWith F32

-- | 'Tenon.full' is this with @dtype = F32@.
--
-- > fullWith dtype device shape value
fullWith :: Size shape => DType -> Device -> [shape] -> Tensor -> Tensor
fullWith dtype device shape value =
  C.purely . C.recorded $ C.call tn_full # device # value ## C.dimensions shape # C.constant dtype

-- | Zeros with the shape and type of @x@.
--
-- > zerosLike x
zerosLike :: Tensor -> Tensor
zerosLike x = C.purely . C.recorded $ C.unowned tn_zeros_like # x

-- | Ones with the shape and type of @x@.
--
-- > onesLike x
onesLike :: Tensor -> Tensor
onesLike x = C.purely . C.recorded $ C.unowned tn_ones_like # x

-- | @value@, with the shape and type of @x@.
--
-- > fullLike x value
fullLike :: Tensor -> Tensor -> Tensor
fullLike x value = C.purely . C.recorded $ C.unowned tn_full_like # x # value

-- | The integers @start@, @start + step@ and so on, short of @stop@. The bounds may be symbolic.
--
-- > arange device start stop
arange :: (Size start, Size stop) => Device -> start -> stop -> Tensor
arange = arangeWith 1 I64

-- | 'Tenon.arange' is this with @step = 1@ and @dtype = I64@.
--
-- > arangeWith step dtype device start stop
arangeWith :: (Size start, Size stop) => Int -> DType -> Device -> start -> stop -> Tensor
arangeWith step dtype device start stop =
  C.purely . C.recorded $ C.call tn_arange # device # C.dimension start # C.dimension stop # step
    # C.constant dtype

-- | The numbers @start@, @start + step@ and so on, short of @stop@, computed in f64.
--
-- > arangeFloat device start stop
arangeFloat :: Device -> Double -> Double -> Tensor
arangeFloat = arangeFloatWith 1 F32

-- | 'Tenon.arangeFloat' is this with @step = 1@ and @dtype = F32@.
--
-- > arangeFloatWith step dtype device start stop
arangeFloatWith :: Double -> DType -> Device -> Double -> Double -> Tensor
arangeFloatWith step dtype device start stop =
  C.purely . C.recorded $ C.call tn_arange_float # device # start # stop # step # C.constant dtype

-- | @count@ evenly spaced numbers from @start@ to @stop@, both included.
--
-- > linspace device start stop count
linspace :: Size count => Device -> Double -> Double -> count -> Tensor
linspace = linspaceWith F32

-- | 'Tenon.linspace' is this with @dtype = F32@.
--
-- > linspaceWith dtype device start stop count
linspaceWith :: Size count => DType -> Device -> Double -> Double -> count -> Tensor
linspaceWith dtype device start stop count =
  C.purely . C.recorded $ C.call tn_linspace # device # start # stop # C.dimension count
    # C.constant dtype

-- | A matrix with ones on its diagonal and zeros elsewhere.
--
-- > eye device rows columns
eye :: (Size rows, Size columns) => Device -> rows -> columns -> Tensor
eye = eyeWith F32

-- | 'Tenon.eye' is this with @dtype = F32@.
--
-- > eyeWith dtype device rows columns
eyeWith :: (Size rows, Size columns) => DType -> Device -> rows -> columns -> Tensor
eyeWith dtype device rows columns =
  C.purely . C.recorded $ C.call tn_eye # device # C.dimension rows # C.dimension columns
    # C.constant dtype

-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Roots, exponentials and trigonometry.
--
-- Elementwise functions of floats, and most of them of complex numbers. Bool and integers give
-- f32, and angles are in radians.
module Tenon.Functions.Transcendental
  ( rsqrt,
    hypot,
    exp2,
    expm1,
    log2,
    log10,
    log1p,
    logaddexp,
    atan2,
    erf,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | @1 \/ sqrt(x)@.
--
-- > rsqrt x
rsqrt :: Tensor -> Tensor
rsqrt x = C.purely . C.recorded $ C.unowned tn_rsqrt # x

-- | @sqrt(a * a + b * b)@, computed without overflow.
--
-- > hypot a b
hypot :: Tensor -> Tensor -> Tensor
hypot a b = C.purely . C.recorded $ C.unowned tn_hypot # a # b

-- | 2 to the power @x@.
--
-- > exp2 x
exp2 :: Tensor -> Tensor
exp2 x = C.purely . C.recorded $ C.unowned tn_exp2 # x

-- | @exp(x) - 1@, accurate near 0.
--
-- > expm1 x
expm1 :: Tensor -> Tensor
expm1 x = C.purely . C.recorded $ C.unowned tn_expm1 # x

-- | The logarithm to base 2.
--
-- > log2 x
log2 :: Tensor -> Tensor
log2 x = C.purely . C.recorded $ C.unowned tn_log2 # x

-- | The logarithm to base 10.
--
-- > log10 x
log10 :: Tensor -> Tensor
log10 x = C.purely . C.recorded $ C.unowned tn_log10 # x

-- | @log(1 + x)@, accurate near 0.
--
-- > log1p x
log1p :: Tensor -> Tensor
log1p x = C.purely . C.recorded $ C.unowned tn_log1p # x

-- | @log(exp(a) + exp(b))@, computed without overflow.
--
-- > logaddexp a b
logaddexp :: Tensor -> Tensor -> Tensor
logaddexp a b = C.purely . C.recorded $ C.unowned tn_logaddexp # a # b

-- | The angle of the point (@b@, @a@), from -pi to pi.
--
-- > atan2 a b
atan2 :: Tensor -> Tensor -> Tensor
atan2 a b = C.purely . C.recorded $ C.unowned tn_atan2 # a # b

-- | The error function.
--
-- > erf x
erf :: Tensor -> Tensor
erf x = C.purely . C.recorded $ C.unowned tn_erf # x

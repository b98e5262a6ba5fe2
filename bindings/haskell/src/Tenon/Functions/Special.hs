-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Special functions.
--
-- Elementwise functions of real numbers. Bool and integers give f32.
module Tenon.Functions.Special
  ( lgamma,
    digamma,
    erfc,
    erfinv,
    i0,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The logarithm of the gamma function's magnitude.
--
-- > lgamma x
lgamma :: Tensor -> Tensor
lgamma x = C.purely . C.recorded $ C.unowned tn_lgamma # x

-- | The derivative of 'Tenon.lgamma'.
--
-- > digamma x
digamma :: Tensor -> Tensor
digamma x = C.purely . C.recorded $ C.unowned tn_digamma # x

-- | @1 - erf(x)@, accurate where that is tiny.
--
-- > erfc x
erfc :: Tensor -> Tensor
erfc x = C.purely . C.recorded $ C.unowned tn_erfc # x

-- | The inverse of 'Tenon.erf'.
--
-- > erfinv x
erfinv :: Tensor -> Tensor
erfinv x = C.purely . C.recorded $ C.unowned tn_erfinv # x

-- | The modified Bessel function of the first kind, of order 0.
--
-- > i0 x
i0 :: Tensor -> Tensor
i0 x = C.purely . C.recorded $ C.unowned tn_i0 # x

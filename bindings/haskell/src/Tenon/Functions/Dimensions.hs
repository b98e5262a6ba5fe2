-- Generated from bindings/api; do not edit.
{-# LANGUAGE NoImplicitPrelude #-}

-- | Symbolic sizes.
--
-- A dimension is an integer: a size, or the number of an expression over named symbols. Shapes,
-- slice bounds and pad widths accept both, and a program binds the symbols each time it runs.
module Tenon.Functions.Dimensions
  ( symbol,
    dimAdd,
    dimSub,
    dimMul,
    dimFloorDivide,
    dimMin,
    dimMax,
    dimValue,
    dynamicTruncate,
    dynamicTruncateWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The dimension that stands for @name@. One name is one symbol, on every device.
--
-- > symbol name
symbol :: String -> Int
symbol name = C.purely . C.integerOutput $ C.call tn_symbol # name

-- | The dimension @a + b@.
--
-- > dimAdd a b
dimAdd :: Int -> Int -> Int
dimAdd a b = C.purely . C.integerOutput $ C.call tn_dim_add # a # b

-- | The dimension @a - b@.
--
-- > dimSub a b
dimSub :: Int -> Int -> Int
dimSub a b = C.purely . C.integerOutput $ C.call tn_dim_sub # a # b

-- | The dimension @a * b@.
--
-- > dimMul a b
dimMul :: Int -> Int -> Int
dimMul a b = C.purely . C.integerOutput $ C.call tn_dim_mul # a # b

-- | The dimension @a \/ b@, rounded down.
--
-- > dimFloorDivide a b
dimFloorDivide :: Int -> Int -> Int
dimFloorDivide a b = C.purely . C.integerOutput $ C.call tn_dim_floor_divide # a # b

-- | The smaller of two dimensions.
--
-- > dimMin a b
dimMin :: Int -> Int -> Int
dimMin a b = C.purely . C.integerOutput $ C.call tn_dim_min # a # b

-- | The larger of two dimensions.
--
-- > dimMax a b
dimMax :: Int -> Int -> Int
dimMax a b = C.purely . C.integerOutput $ C.call tn_dim_max # a # b

-- | A dimension as a weak integer scalar.
--
-- > dimValue device dim
dimValue :: Device -> Int -> Tensor
dimValue device dim = C.purely . C.handle $ C.call tn_dim_value # device # dim

-- | The prefix of @x@ along @axis@ whose length is the scalar @size@, rounded and clamped. NaN is
-- an error. The size is computed now or, if only a program can know it, first at each run, and is
-- then symbolic. 'Tenon.padToMatch' is its adjoint.
--
-- > dynamicTruncate x size
dynamicTruncate :: Tensor -> Tensor -> Tensor
dynamicTruncate = dynamicTruncateWith 0

-- | 'Tenon.dynamicTruncate' is this with @axis = 0@.
--
-- > dynamicTruncateWith axis x size
dynamicTruncateWith :: Int -> Tensor -> Tensor -> Tensor
dynamicTruncateWith axis x size =
  C.purely . C.handle $ C.unowned tn_dynamic_truncate # x # size # axis

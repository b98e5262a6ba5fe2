-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Symbolic sizes.
--
-- A dimension is an integer: a size, or the number of an expression over named symbols. Shapes,
-- slice bounds and pad widths accept both, and a program binds the symbols each time it runs.
-- Such a number is only a name: integer arithmetic on it gives a value that every function
-- refuses.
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
symbol :: String -> Dim
symbol name = C.purely . C.dimensionOutput $ C.call tn_symbol # name

-- | The dimension @a + b@.
--
-- > dimAdd a b
dimAdd :: Size size => size -> size -> size
dimAdd a b = C.purely . C.dimensionOutput $ C.call tn_dim_add # C.dimension a # C.dimension b

-- | The dimension @a - b@.
--
-- > dimSub a b
dimSub :: Size size => size -> size -> size
dimSub a b = C.purely . C.dimensionOutput $ C.call tn_dim_sub # C.dimension a # C.dimension b

-- | The dimension @a * b@.
--
-- > dimMul a b
dimMul :: Size size => size -> size -> size
dimMul a b = C.purely . C.dimensionOutput $ C.call tn_dim_mul # C.dimension a # C.dimension b

-- | The dimension @a \/ b@, rounded down.
--
-- > dimFloorDivide a b
dimFloorDivide :: Size size => size -> size -> size
dimFloorDivide a b =
  C.purely . C.dimensionOutput $ C.call tn_dim_floor_divide # C.dimension a # C.dimension b

-- | The smaller of two dimensions.
--
-- > dimMin a b
dimMin :: Size size => size -> size -> size
dimMin a b = C.purely . C.dimensionOutput $ C.call tn_dim_min # C.dimension a # C.dimension b

-- | The larger of two dimensions.
--
-- > dimMax a b
dimMax :: Size size => size -> size -> size
dimMax a b = C.purely . C.dimensionOutput $ C.call tn_dim_max # C.dimension a # C.dimension b

-- | A dimension as a weak integer scalar. With no owner it belongs to no device, and works on any.
--
-- > dimValue device dim
dimValue :: Size dim => Device -> dim -> Tensor
dimValue device dim = C.purely . C.recorded $ C.call tn_dim_value # device # C.dimension dim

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
  C.purely . C.handle . C.reading $ C.unowned tn_dynamic_truncate # x # size # axis

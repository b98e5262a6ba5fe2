-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Comparisons and logic.
--
-- Elementwise ops that give or take truth values and bits. Anything but 0 is true, and NaN is
-- neither equal to, above nor below anything.
module Tenon.Functions.Logic
  ( eq,
    ne,
    lt,
    le,
    gt,
    ge,
    where',
    isnan,
    isinf,
    isfinite,
    signbit,
    logicalNot,
    logicalAnd,
    logicalOr,
    logicalXor,
    bitwiseNot,
    bitwiseAnd,
    bitwiseOr,
    bitwiseXor,
    bitwiseLeftShift,
    bitwiseRightShift,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | Whether @a@ equals @b@.
--
-- > eq a b
eq :: Tensor -> Tensor -> Tensor
eq a b = C.purely . C.recorded $ C.unowned tn_eq # a # b

-- | Whether @a@ differs from @b@.
--
-- > ne a b
ne :: Tensor -> Tensor -> Tensor
ne a b = C.purely . C.recorded $ C.unowned tn_ne # a # b

-- | Whether @a@ is less than @b@.
--
-- > lt a b
lt :: Tensor -> Tensor -> Tensor
lt a b = C.purely . C.recorded $ C.unowned tn_lt # a # b

-- | Whether @a@ is at most @b@.
--
-- > le a b
le :: Tensor -> Tensor -> Tensor
le a b = C.purely . C.recorded $ C.unowned tn_le # a # b

-- | Whether @a@ is greater than @b@.
--
-- > gt a b
gt :: Tensor -> Tensor -> Tensor
gt a b = C.purely . C.recorded $ C.unowned tn_gt # a # b

-- | Whether @a@ is at least @b@.
--
-- > ge a b
ge :: Tensor -> Tensor -> Tensor
ge a b = C.purely . C.recorded $ C.unowned tn_ge # a # b

-- | @a@ where @condition@ is true, and @b@ elsewhere.
--
-- > where' condition a b
where' :: Tensor -> Tensor -> Tensor -> Tensor
where' condition a b = C.purely . C.recorded $ C.unowned tn_where # condition # a # b

-- | Whether @x@, or either of its parts, is NaN.
--
-- > isnan x
isnan :: Tensor -> Tensor
isnan x = C.purely . C.recorded $ C.unowned tn_isnan # x

-- | Whether @x@, or either of its parts, is infinite.
--
-- > isinf x
isinf :: Tensor -> Tensor
isinf x = C.purely . C.recorded $ C.unowned tn_isinf # x

-- | Whether @x@ is neither infinite nor NaN.
--
-- > isfinite x
isfinite :: Tensor -> Tensor
isfinite x = C.purely . C.recorded $ C.unowned tn_isfinite # x

-- | Whether @x@ has its sign bit set, as -0.0 does.
--
-- > signbit x
signbit :: Tensor -> Tensor
signbit x = C.purely . C.recorded $ C.unowned tn_signbit # x

-- | Whether @x@ is false.
--
-- > logicalNot x
logicalNot :: Tensor -> Tensor
logicalNot x = C.purely . C.recorded $ C.unowned tn_logical_not # x

-- | Whether both are true.
--
-- > logicalAnd a b
logicalAnd :: Tensor -> Tensor -> Tensor
logicalAnd a b = C.purely . C.recorded $ C.unowned tn_logical_and # a # b

-- | Whether either is true.
--
-- > logicalOr a b
logicalOr :: Tensor -> Tensor -> Tensor
logicalOr a b = C.purely . C.recorded $ C.unowned tn_logical_or # a # b

-- | Whether exactly one is true.
--
-- > logicalXor a b
logicalXor :: Tensor -> Tensor -> Tensor
logicalXor a b = C.purely . C.recorded $ C.unowned tn_logical_xor # a # b

-- | @x@ with every bit flipped.
--
-- > bitwiseNot x
bitwiseNot :: Tensor -> Tensor
bitwiseNot x = C.purely . C.recorded $ C.unowned tn_bitwise_not # x

-- | The bits that both have.
--
-- > bitwiseAnd a b
bitwiseAnd :: Tensor -> Tensor -> Tensor
bitwiseAnd a b = C.purely . C.recorded $ C.unowned tn_bitwise_and # a # b

-- | The bits that either has.
--
-- > bitwiseOr a b
bitwiseOr :: Tensor -> Tensor -> Tensor
bitwiseOr a b = C.purely . C.recorded $ C.unowned tn_bitwise_or # a # b

-- | The bits that exactly one has.
--
-- > bitwiseXor a b
bitwiseXor :: Tensor -> Tensor -> Tensor
bitwiseXor a b = C.purely . C.recorded $ C.unowned tn_bitwise_xor # a # b

-- | @a@ shifted left by @b@ bits. A count that is negative or past the width shifts every bit out.
--
-- > bitwiseLeftShift a b
bitwiseLeftShift :: Tensor -> Tensor -> Tensor
bitwiseLeftShift a b = C.purely . C.recorded $ C.unowned tn_bitwise_left_shift # a # b

-- | @a@ shifted right by @b@ bits, keeping its sign. A count that is negative or past the width
-- shifts every bit out.
--
-- > bitwiseRightShift a b
bitwiseRightShift :: Tensor -> Tensor -> Tensor
bitwiseRightShift a b = C.purely . C.recorded $ C.unowned tn_bitwise_right_shift # a # b

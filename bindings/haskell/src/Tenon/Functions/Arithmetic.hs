-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Arithmetic.
--
-- Elementwise ops. Operands broadcast as in NumPy, and their types promote as in PyTorch.
module Tenon.Functions.Arithmetic
  ( cast,
    floorDivide,
    remainder,
    fmod,
    copysign,
    square,
    maximum,
    minimum,
    clamp,
    lerp,
    floor,
    ceil,
    round,
    trunc,
    complex,
    real,
    imag,
    conj,
    angle,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | @x@ as another type. Integers wrap, a float saturates to an integer with NaN giving 0, and a
-- complex number gives its real part.
--
-- > cast dtype x
cast :: DType -> Tensor -> Tensor
cast dtype x = C.purely . C.recorded $ C.unowned tn_cast # x # C.constant dtype

-- | @a \/ b@, rounded down. An integer divided by 0 gives 0.
--
-- > floorDivide a b
floorDivide :: Tensor -> Tensor -> Tensor
floorDivide a b = C.purely . C.recorded $ C.unowned tn_floor_divide # a # b

-- | What 'Tenon.floorDivide' leaves over, which has the sign of @b@.
--
-- > remainder a b
remainder :: Tensor -> Tensor -> Tensor
remainder a b = C.purely . C.recorded $ C.unowned tn_remainder # a # b

-- | What a division that rounds toward 0 leaves over, which has the sign of @a@.
--
-- > fmod a b
fmod :: Tensor -> Tensor -> Tensor
fmod a b = C.purely . C.recorded $ C.unowned tn_fmod # a # b

-- | The magnitude of one operand with the sign bit of the other.
--
-- > copysign magnitude sign
copysign :: Tensor -> Tensor -> Tensor
copysign magnitude sign = C.purely . C.recorded $ C.unowned tn_copysign # magnitude # sign

-- | @x * x@.
--
-- > square x
square :: Tensor -> Tensor
square x = C.purely . C.recorded $ C.unowned tn_square # x

-- | The larger of @a@ and @b@, or NaN if either is. A tie shares the gradient.
--
-- > maximum a b
maximum :: Tensor -> Tensor -> Tensor
maximum a b = C.purely . C.recorded $ C.unowned tn_maximum # a # b

-- | The smaller of @a@ and @b@, or NaN if either is. A tie shares the gradient.
--
-- > minimum a b
minimum :: Tensor -> Tensor -> Tensor
minimum a b = C.purely . C.recorded $ C.unowned tn_minimum # a # b

-- | @x@, raised to @min@ and then lowered to @max@. One of the bounds may be absent.
--
-- > clamp x min max
clamp :: Tensor -> Maybe Tensor -> Maybe Tensor -> Tensor
clamp x min max = C.purely . C.recorded $ C.unowned tn_clamp # x # min # max

-- | @start + weight * (end - start)@, exact at both ends.
--
-- > lerp start end weight
lerp :: Tensor -> Tensor -> Tensor -> Tensor
lerp start end weight = C.purely . C.recorded $ C.unowned tn_lerp # start # end # weight

-- | The nearest whole number that is not above @x@.
--
-- > floor x
floor :: Tensor -> Tensor
floor x = C.purely . C.recorded $ C.unowned tn_floor # x

-- | The nearest whole number that is not below @x@.
--
-- > ceil x
ceil :: Tensor -> Tensor
ceil x = C.purely . C.recorded $ C.unowned tn_ceil # x

-- | The nearest whole number, with ties going to the even one.
--
-- > round x
round :: Tensor -> Tensor
round x = C.purely . C.recorded $ C.unowned tn_round # x

-- | @x@ without its fraction.
--
-- > trunc x
trunc :: Tensor -> Tensor
trunc x = C.purely . C.recorded $ C.unowned tn_trunc # x

-- | The complex number with these parts.
--
-- > complex real' imag'
complex :: Tensor -> Tensor -> Tensor
complex real' imag' = C.purely . C.recorded $ C.unowned tn_complex # real' # imag'

-- | The real part of @x@.
--
-- > real x
real :: Tensor -> Tensor
real x = C.purely . C.recorded $ C.unowned tn_real # x

-- | The imaginary part of @x@, which is 0 if @x@ is real.
--
-- > imag x
imag :: Tensor -> Tensor
imag x = C.purely . C.recorded $ C.unowned tn_imag # x

-- | The complex conjugate of @x@.
--
-- > conj x
conj :: Tensor -> Tensor
conj x = C.purely . C.recorded $ C.unowned tn_conj # x

-- | The argument of @x@, in radians from -pi to pi.
--
-- > angle x
angle :: Tensor -> Tensor
angle x = C.purely . C.recorded $ C.unowned tn_angle # x

{-# LANGUAGE AllowAmbiguousTypes #-}
{-# LANGUAGE DataKinds #-}
{-# LANGUAGE DerivingStrategies #-}
{-# LANGUAGE GeneralizedNewtypeDeriving #-}
{-# LANGUAGE RoleAnnotations #-}
{-# LANGUAGE ScopedTypeVariables #-}
{-# LANGUAGE TypeApplications #-}
{-# LANGUAGE TypeFamilies #-}
{-# LANGUAGE TypeOperators #-}
-- The constraints that check shapes give no evidence that the code uses.
{-# OPTIONS_GHC -Wno-redundant-constraints #-}

-- | Tensors whose shapes are in their types, so that a mismatch does not compile:
--
-- > layer :: Tensor '[32, 784] -> Tensor '[784, 10] -> Tensor '[10] -> Tensor '[32, 10]
-- > layer x w b = relu (x `matmul` w `add` b)
--
-- 'checked' and 'dynamic' lead to and from "Tenon", and so to every other op.
module Tenon.Typed
  ( Tensor,
    module Tenon.Typed.Shape,

    -- * To and from dynamic shapes
    checked,
    dynamic,
    via,

    -- * Making and reading
    fromList,
    fromVector,
    zeros,
    ones,
    randomNormal,
    toList,
    item,

    -- * Ops
    matmul,
    linear,
    add,
    sub,
    mul,
    transpose,
    reshape,
    concatenate,
    sum,
    mean,
    sumAll,
    meanAll,
    relu,
    gelu,
    sigmoid,
    softmax,
    mseLoss,
    crossEntropy,
    grad,
  )
where

import Control.DeepSeq (NFData)
import Control.Exception (throw)
import Data.Proxy (Proxy (..))
import Data.Vector.Storable (Vector)
import GHC.TypeLits
import Tenon (Device, Element)
import qualified Tenon as T
import Tenon.Typed.Shape
import Prelude hiding (sum)

-- | Arithmetic takes two tensors of one shape, or a tensor and a literal. 'add', 'sub' and 'mul'
-- broadcast.
newtype Tensor (shape :: [Nat]) = Tensor T.Tensor
  deriving newtype (Show, Num, Fractional, Floating, NFData)

type role Tensor nominal

-- | Gives a tensor the shape that its context asks for, or throws 'T.ShapeMismatch'.
checked :: forall shape. KnownShape shape => T.Tensor -> Tensor shape
checked x
  | T.shape x == wanted = Tensor x
  | otherwise = throw (T.TenonError T.ShapeMismatch complaint)
  where
    wanted = shapeVal @shape
    complaint = "checked: x is " ++ show (T.shape x) ++ ", but the type says " ++ show wanted

-- | Forgets the shape. A literal is a scalar whatever its type says, and has no device on which to
-- fill a shape, so this throws for one unless the shape is @'[]@.
dynamic :: forall shape. KnownShape shape => Tensor shape -> T.Tensor
dynamic (Tensor x)
  | T.rank x == length wanted = x
  | otherwise = T.broadcastTo wanted x
  where
    wanted = shapeVal @shape

-- | Any op of "Tenon", with the shape of its result 'checked': @via (T.cumsum 0)@.
via :: (KnownShape a, KnownShape b) => (T.Tensor -> T.Tensor) -> Tensor a -> Tensor b
via op = checked . op . dynamic

fromList :: forall shape a. (KnownShape shape, Element a) => Device -> [a] -> Tensor shape
fromList device = Tensor . T.fromList device (shapeVal @shape)

fromVector :: forall shape a. (KnownShape shape, Element a) => Device -> Vector a -> Tensor shape
fromVector device = Tensor . T.fromVector device (shapeVal @shape)

zeros, ones :: forall shape. KnownShape shape => Device -> Tensor shape
zeros device = Tensor (T.zeros device (shapeVal @shape))
ones device = Tensor (T.ones device (shapeVal @shape))

-- | Draws from the standard normal distribution, with a key such as 'T.randomKey' gives.
randomNormal :: forall shape. KnownShape shape => T.Tensor -> Tensor shape
randomNormal = Tensor . T.randomNormal (shapeVal @shape)

toList :: (KnownShape shape, Element a) => Tensor shape -> [a]
toList = T.toList . dynamic

item :: Element a => Tensor '[] -> a
item = T.item . dynamic

infixl 7 `matmul`, `mul`

infixl 6 `add`, `sub`

-- | The matrix product, over any leading axes, which broadcast.
matmul :: MatMul a b ~ c => Tensor a -> Tensor b -> Tensor c
matmul (Tensor a) (Tensor b) = Tensor (T.matmul a b)

-- | @x@ times the transpose of a weight, plus a bias.
linear :: Tensor '[batch, from] -> Tensor '[to, from] -> Tensor '[to] -> Tensor '[batch, to]
linear (Tensor x) (Tensor weight) (Tensor bias) = Tensor (T.linear x weight (Just bias))

add, sub, mul :: (KnownShape c, Broadcast a b ~ c) => Tensor a -> Tensor b -> Tensor c
add = broadcasting (+)
sub = broadcasting (-)
mul = broadcasting (*)

-- The result has fewer elements than its type says only if an operand is a literal.
broadcasting ::
  forall a b c.
  KnownShape c =>
  (T.Tensor -> T.Tensor -> T.Tensor) ->
  Tensor a ->
  Tensor b ->
  Tensor c
broadcasting op (Tensor a) (Tensor b) = Tensor (T.broadcastTo (shapeVal @c) (op a b))

transpose :: Tensor '[rows, columns] -> Tensor '[columns, rows]
transpose (Tensor x) = Tensor (T.transpose x)

reshape :: forall to from. (KnownShape to, Count from ~ Count to) => Tensor from -> Tensor to
reshape (Tensor x) = Tensor (T.reshape (shapeVal @to) x)

-- | Joins two tensors along their first axis.
concatenate :: Tensor (m : rest) -> Tensor (n : rest) -> Tensor (m + n : rest)
concatenate (Tensor a) (Tensor b) = Tensor (T.concatenate [a, b])

-- | Reduces the axis that a type application names: @sum \@0 x@.
sum, mean :: forall axis a b. (KnownNat axis, Without axis a ~ b) => Tensor a -> Tensor b
sum (Tensor x) = Tensor (T.sum [fromInteger (natVal (Proxy @axis))] x)
mean (Tensor x) = Tensor (T.mean [fromInteger (natVal (Proxy @axis))] x)

sumAll, meanAll :: KnownShape shape => Tensor shape -> Tensor '[]
sumAll = via T.sumAll
meanAll = via T.meanAll

relu, gelu, sigmoid :: Tensor shape -> Tensor shape
relu (Tensor x) = Tensor (T.relu x)
gelu (Tensor x) = Tensor (T.gelu x)
sigmoid (Tensor x) = Tensor (T.sigmoid x)

-- | Over the last axis.
softmax :: KnownShape shape => Tensor shape -> Tensor shape
softmax = via T.softmax

mseLoss :: Tensor shape -> Tensor shape -> Tensor '[]
mseLoss (Tensor input) (Tensor target) = Tensor (T.mseLoss input target)

-- | Of logits, and the class of each row.
crossEntropy :: Tensor '[batch, classes] -> Tensor '[batch] -> Tensor '[]
crossEntropy (Tensor logits) (Tensor target) = Tensor (T.crossEntropy logits target Nothing)

-- | A gradient has the shape of the argument.
grad :: (Tensor shape -> Tensor '[]) -> Tensor shape -> Tensor shape
grad f (Tensor x) = Tensor (T.grad (dynamic . f . Tensor) x)

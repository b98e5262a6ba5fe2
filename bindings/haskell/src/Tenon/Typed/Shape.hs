{-# LANGUAGE AllowAmbiguousTypes #-}
{-# LANGUAGE DataKinds #-}
{-# LANGUAGE ScopedTypeVariables #-}
{-# LANGUAGE TypeApplications #-}
{-# LANGUAGE TypeFamilies #-}
{-# LANGUAGE TypeOperators #-}
{-# LANGUAGE UndecidableInstances #-}
{-# LANGUAGE NoStarIsType #-}

-- | The library's rules for shapes, as types.
module Tenon.Typed.Shape (KnownShape (..), Broadcast, MatMul, Without, Count) where

import Data.Proxy (Proxy (..))
import GHC.TypeLits

-- | Shapes whose sizes are at hand when the program runs.
class KnownShape (shape :: [Nat]) where
  shapeVal :: [Int]

instance KnownShape '[] where
  shapeVal = []

instance (KnownNat size, KnownShape rest) => KnownShape (size : rest) where
  shapeVal = fromInteger (natVal (Proxy @size)) : shapeVal @rest

-- | The shape to which two others broadcast.
type family Broadcast (a :: [Nat]) (b :: [Nat]) :: [Nat] where
  Broadcast a a = a
  Broadcast a b = BroadcastOnto '[] (Reverse '[] a) (Reverse '[] b)

-- The shapes come last axis first.
type family BroadcastOnto (done :: [Nat]) (a :: [Nat]) (b :: [Nat]) :: [Nat] where
  BroadcastOnto done a '[] = Reverse done a
  BroadcastOnto done '[] b = Reverse done b
  BroadcastOnto done (n : a) (n : b) = BroadcastOnto (n : done) a b
  BroadcastOnto done (n : a) (1 : b) = BroadcastOnto (n : done) a b
  BroadcastOnto done (1 : a) (n : b) = BroadcastOnto (n : done) a b
  BroadcastOnto _ (m : _) (n : _) =
    TypeError
      ('Text "sizes do not broadcast: " ':<>: 'ShowType m ':<>: 'Text " and " ':<>: 'ShowType n)

-- | The shape of a matrix product. Each operand has two axes or more.
type MatMul a b = Product (Reverse '[] a) (Reverse '[] b)

type family Product (a :: [Nat]) (b :: [Nat]) :: [Nat] where
  Product (inner : rows : a) (columns : inner : b) = BroadcastOnto '[rows, columns] a b
  Product a b =
    TypeError
      ( 'Text "matmul: cannot multiply " ':<>: 'ShowType (Reverse '[] a)
          ':<>: 'Text " by "
          ':<>: 'ShowType (Reverse '[] b)
      )

-- | A shape less one axis.
type family Without (axis :: Nat) (shape :: [Nat]) :: [Nat] where
  Without _ '[] = TypeError ('Text "the shape has no such axis")
  Without 0 (_ : rest) = rest
  Without axis (size : rest) = size : Without (axis - 1) rest

-- | The number of elements.
type family Count (shape :: [Nat]) :: Nat where
  Count '[] = 1
  Count (size : rest) = size * Count rest

type family Reverse (onto :: [Nat]) (list :: [Nat]) :: [Nat] where
  Reverse onto '[] = onto
  Reverse onto (first : rest) = Reverse (first : onto) rest

{-# LANGUAGE FlexibleContexts #-}
{-# LANGUAGE FlexibleInstances #-}
{-# LANGUAGE TupleSections #-}
{-# LANGUAGE UndecidableInstances #-}

-- | Values that hold tensors, as closures take and give them.
module Tenon.Structure (Tensors (..), Layout (..), leaves, withLeaves) where

import Data.Foldable (toList)
import Data.Functor (void)
import Data.Functor.Const (Const (..))
import Data.Monoid (Endo (..))
import Tenon.Internal.Tensor (Tensor)

-- | A tensor, @()@, or a pair, a triple or any 'Traversable' of such values.
class Tensors a where
  traverseTensors :: Applicative f => (Tensor -> f Tensor) -> a -> f a

instance Tensors Tensor where
  traverseTensors = id

instance Tensors () where
  traverseTensors _ = pure

instance {-# OVERLAPPABLE #-} (Traversable t, Tensors a) => Tensors (t a) where
  traverseTensors = traverse . traverseTensors

-- Being incoherent keeps the tuples from holding up code that is written for any 'Traversable'.
instance {-# INCOHERENT #-} (Tensors a, Tensors b) => Tensors (a, b) where
  traverseTensors f (a, b) = (,) <$> traverseTensors f a <*> traverseTensors f b

instance {-# INCOHERENT #-} (Tensors a, Tensors b, Tensors c) => Tensors (a, b, c) where
  traverseTensors f (a, b, c) =
    (,,) <$> traverseTensors f a <*> traverseTensors f b <*> traverseTensors f c

-- | What 'Tenon.jit' takes. A 'Traversable' needs 'Eq' for it.
class Tensors a => Layout a where
  -- | Whether two values are equal in all but their tensors.
  isAlike :: a -> a -> Bool

instance Layout Tensor where
  isAlike _ _ = True

instance Layout () where
  isAlike _ _ = True

instance {-# OVERLAPPABLE #-} (Traversable t, Eq (t ()), Layout a) => Layout (t a) where
  isAlike a b = void a == void b && and (zipWith isAlike (toList a) (toList b))

instance {-# INCOHERENT #-} (Layout a, Layout b) => Layout (a, b) where
  isAlike (a, b) (x, y) = isAlike a x && isAlike b y

instance {-# INCOHERENT #-} (Layout a, Layout b, Layout c) => Layout (a, b, c) where
  isAlike (a, b, c) (x, y, z) = isAlike a x && isAlike b y && isAlike c z

-- | The tensors, in order.
leaves :: Tensors a => a -> [Tensor]
leaves value = appEndo (getConst (traverseTensors (Const . Endo . (:)) value)) []

-- | Puts the first of some tensors in the places of a value's own.
withLeaves :: Tensors a => a -> [Tensor] -> a
withLeaves value = snd . supply (traverseTensors (Supplied . next) value)
  where
    next _ (x : rest) = (rest, x)
    next old [] = ([], old)

newtype Supplied a = Supplied {supply :: [Tensor] -> ([Tensor], a)}

instance Functor Supplied where
  fmap f (Supplied use) = Supplied (fmap f . use)

instance Applicative Supplied where
  pure value = Supplied (, value)
  Supplied first <*> Supplied second = Supplied $ \given -> case first given of
    (rest, f) -> f <$> second rest

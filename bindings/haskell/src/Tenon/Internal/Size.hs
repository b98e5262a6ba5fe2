{-# LANGUAGE FlexibleInstances #-}
{-# LANGUAGE TypeFamilies #-}
{-# LANGUAGE UndecidableInstances #-}

-- | What ops take for a dimension.
module Tenon.Internal.Size (Size (..)) where

-- | 'Int', or 'Tenon.Dim' for a size that may be symbolic. A size whose type nothing else decides,
-- as in the shape @[2, 3]@, is an 'Int'.
class Size a where
  -- | The number that stands for it in C.
  toNumber :: a -> Int

  fromNumber :: Int -> a

-- It matches an undecided type too, and then decides it.
instance {-# OVERLAPPABLE #-} a ~ Int => Size a where
  toNumber = id
  fromNumber = id

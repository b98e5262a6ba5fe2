-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Selection by value.
--
-- Ops whose results have a size that depends on the data. As with 'Tenon.dynamicTruncate', that
-- size is computed now or, if only a program can know it, at each run, and is then symbolic.
module Tenon.Functions.Selection
  ( nonzero,
    maskedSelect,
    unique,
    uniqueWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The indices of the elements that are not 0, in row-major order, as @i64[count, rank]@. NaN is
-- not 0.
--
-- > nonzero x
nonzero :: Tensor -> Tensor
nonzero x = C.purely . C.handle . C.reading $ C.unowned tn_nonzero # x

-- | A vector of the elements of @x@ where the bool @mask@ is true, in row-major order. The two
-- broadcast.
--
-- > maskedSelect x mask
maskedSelect :: Tensor -> Tensor -> Tensor
maskedSelect x mask = C.purely . C.handle . C.reading $ C.unowned tn_masked_select # x # mask

-- | The distinct elements of @x@ or, if @axes@ holds an axis, its distinct slices along that one.
-- They ascend, or without @sorted@ come in order of first appearance. @inverse@ has each
-- element's or slice's index among @values@, and @counts@ says how often each occurs. Both are
-- i64. Each NaN is distinct. A value's gradient goes to its first appearance.
--
-- > unique x
unique :: Tensor -> (Tensor, Tensor, Tensor)
unique = uniqueWith [] True

-- | 'Tenon.unique' is this with @axes = []@ and @sorted = True@.
--
-- > uniqueWith axes sorted x
uniqueWith :: [Int] -> Bool -> Tensor -> (Tensor, Tensor, Tensor)
uniqueWith axes sorted x = C.purely $ do
  [values, inverse, counts] <- C.handles 3 $ \place ->
    C.reading $ C.unowned tn_unique # x ## axes # sorted # place 0 # place 1 # place 2
  C.pure (values, inverse, counts)

-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Scans and sorts.
--
-- Running totals and orderings along one axis. Scans of bool and integers give i64, but u64
-- stays. Sorts are stable, and NaN is the largest value.
module Tenon.Functions.Scans
  ( cumsum,
    cumprod,
    linearRecurrence,
    sort,
    sortWith,
    argsort,
    argsortWith,
    topK,
    topKWith,
    searchsorted,
    searchsortedWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The running sum along @axis@.
--
-- > cumsum axis x
cumsum :: Int -> Tensor -> Tensor
cumsum axis x = C.purely . C.recorded $ C.unowned tn_cumsum # x # axis

-- | The running product along @axis@.
--
-- > cumprod axis x
cumprod :: Int -> Tensor -> Tensor
cumprod axis x = C.purely . C.recorded $ C.unowned tn_cumprod # x # axis

-- | @y[i] = factors[i] * y[i - 1] + x[i]@ along @axis@, from @y[0] = x[0]@. The operands broadcast.
--
-- > linearRecurrence axis x factors
linearRecurrence :: Int -> Tensor -> Tensor -> Tensor
linearRecurrence axis x factors =
  C.purely . C.recorded $ C.unowned tn_linear_recurrence # x # factors # axis

-- | The elements along @axis@, in order.
--
-- > sort x
sort :: Tensor -> Tensor
sort = sortWith (-1) False

-- | 'Tenon.sort' is this with @axis = -1@ and @descending = False@.
--
-- > sortWith axis descending x
sortWith :: Int -> Bool -> Tensor -> Tensor
sortWith axis descending x = C.purely . C.recorded $ C.unowned tn_sort # x # axis # descending

-- | The i64 indices that would sort @x@ along @axis@.
--
-- > argsort x
argsort :: Tensor -> Tensor
argsort = argsortWith (-1) False

-- | 'Tenon.argsort' is this with @axis = -1@ and @descending = False@.
--
-- > argsortWith axis descending x
argsortWith :: Int -> Bool -> Tensor -> Tensor
argsortWith axis descending x = C.purely . C.recorded $ C.unowned tn_argsort # x # axis # descending

-- | The @k@ largest or smallest elements along @axis@, in order, and their i64 indices.
--
-- > topK k x
topK :: Size k => k -> Tensor -> (Tensor, Tensor)
topK = topKWith (-1) True

-- | 'Tenon.topK' is this with @axis = -1@ and @largest = True@.
--
-- > topKWith axis largest k x
topKWith :: Size k => Int -> Bool -> k -> Tensor -> (Tensor, Tensor)
topKWith axis largest k x = C.purely $ do
  [values, indices] <- C.handles 2 $ \place ->
    C.unowned tn_top_k # x # C.dimension k # axis # largest # place 0 # place 1
  C.pure (values, indices)

-- | For each of @values@, the i64 index at which it would be inserted into the ascending last axis
-- of @sequence@: before its equals, or with @right@ after them. A vector serves values of any
-- shape. Otherwise the two differ only in their last axis.
--
-- > searchsorted sequence values
searchsorted :: Tensor -> Tensor -> Tensor
searchsorted = searchsortedWith False

-- | 'Tenon.searchsorted' is this with @right = False@.
--
-- > searchsortedWith right sequence values
searchsortedWith :: Bool -> Tensor -> Tensor -> Tensor
searchsortedWith right sequence values =
  C.purely . C.recorded $ C.unowned tn_searchsorted # sequence # values # right

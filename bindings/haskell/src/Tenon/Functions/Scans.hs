-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Scans and sorts.
--
-- Running totals and orderings along one axis. Sums and products of bool and integers give i64,
-- but u64 stays. Sorts are stable, and NaN is the largest value.
module Tenon.Functions.Scans
  ( cumsum,
    cumprod,
    cummax,
    cummin,
    logcumsumexp,
    linearRecurrence,
    sort,
    sortWith,
    argsort,
    argsortWith,
    topK,
    topKWith,
    median,
    medianWith,
    quantile,
    quantileWith,
    QuantileOptions,
    quantileOptions,
    quantileAxis,
    quantileKeepdims,
    quantileMethod,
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

-- | The running maximum along @axis@, and the i64 index at which it last stood. NaN wins.
--
-- > cummax axis x
cummax :: Int -> Tensor -> (Tensor, Tensor)
cummax axis x = C.purely $ do
  [values, indices] <- C.handles 2 $ \place -> C.unowned tn_cummax # x # axis # place 0 # place 1
  C.pure (values, indices)

-- | The same for the running minimum. NaN wins here too.
--
-- > cummin axis x
cummin :: Int -> Tensor -> (Tensor, Tensor)
cummin axis x = C.purely $ do
  [values, indices] <- C.handles 2 $ \place -> C.unowned tn_cummin # x # axis # place 0 # place 1
  C.pure (values, indices)

-- | @log(cumsum(exp(x)))@ along @axis@, computed without overflow. Bool and integers give f32.
--
-- > logcumsumexp axis x
logcumsumexp :: Int -> Tensor -> Tensor
logcumsumexp axis x = C.purely . C.recorded $ C.unowned tn_logcumsumexp # x # axis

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

-- | The middle element along @axis@, or the lower of two, and its i64 index. A line that holds NaN
-- gives its first.
--
-- > median x
median :: Tensor -> (Tensor, Tensor)
median = medianWith (-1) False

-- | 'Tenon.median' is this with @axis = -1@ and @keepdims = False@.
--
-- > medianWith axis keepdims x
medianWith :: Int -> Bool -> Tensor -> (Tensor, Tensor)
medianWith axis keepdims x = C.purely $ do
  [values, indices] <- C.handles 2 $ \place ->
    C.unowned tn_median # x # axis # keepdims # place 0 # place 1
  C.pure (values, indices)

-- | The value that lies each @fraction@ of the way through the sorted elements along @axis@. The
-- result has the axes of @fraction@, and then those of @x@ that remain. A line that holds NaN
-- gives NaN, and bool and integers give f32.
--
-- > quantile x fraction
quantile :: Tensor -> Tensor -> Tensor
quantile = quantileWith quantileOptions

-- | What 'quantileWith' lets you choose.
data QuantileOptions = QuantileOptions
  { quantileAxis :: Int,
    quantileKeepdims :: Bool,
    quantileMethod :: QuantileMethod
  }

-- | The defaults:
--
-- > quantileAxis = -1
-- > quantileKeepdims = False
-- > quantileMethod = QuantileMethodLinear
quantileOptions :: QuantileOptions
quantileOptions = QuantileOptions (-1) False QuantileMethodLinear

-- | 'quantile', with options.
quantileWith :: QuantileOptions -> Tensor -> Tensor -> Tensor
quantileWith options x fraction =
  C.purely . C.recorded $ C.unowned tn_quantile # x # fraction # quantileAxis options
    # quantileKeepdims options # C.constant (quantileMethod options)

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

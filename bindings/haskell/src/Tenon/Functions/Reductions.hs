-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Reductions.
--
-- Ops that combine the elements along some axes. An empty list of axes reduces nothing. With
-- @keepdims@ the reduced axes stay, with size 1. Halves accumulate in f32.
module Tenon.Functions.Reductions
  ( sum,
    sumWith,
    sumAll,
    prod,
    prodWith,
    prodAll,
    mean,
    meanWith,
    meanAll,
    amax,
    amaxWith,
    amaxAll,
    amin,
    aminWith,
    aminAll,
    any,
    anyWith,
    anyAll,
    all,
    allWith,
    allAll,
    logsumexp,
    logsumexpWith,
    var,
    varWith,
    std,
    stdWith,
    vectorNorm,
    vectorNormWith,
    argmax,
    argmaxWith,
    argmin,
    argminWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The sum along @axes@. Bool and integers give i64, but u64 stays.
--
-- > sum axes x
sum :: [Int] -> Tensor -> Tensor
sum = sumWith False

-- | 'Tenon.sum' is this with @keepdims = False@.
--
-- > sumWith keepdims axes x
sumWith :: Bool -> [Int] -> Tensor -> Tensor
sumWith keepdims axes x = C.purely . C.recorded $ C.unowned tn_sum # x ## axes # keepdims

-- | The 'Tenon.sum' of all the elements.
--
-- > sumAll x
sumAll :: Tensor -> Tensor
sumAll x = C.purely . C.recorded $ C.unowned tn_sum_all # x

-- | The product along @axes@. Bool and integers give i64, but u64 stays.
--
-- > prod axes x
prod :: [Int] -> Tensor -> Tensor
prod = prodWith False

-- | 'Tenon.prod' is this with @keepdims = False@.
--
-- > prodWith keepdims axes x
prodWith :: Bool -> [Int] -> Tensor -> Tensor
prodWith keepdims axes x = C.purely . C.recorded $ C.unowned tn_prod # x ## axes # keepdims

-- | The 'Tenon.prod' of all the elements.
--
-- > prodAll x
prodAll :: Tensor -> Tensor
prodAll x = C.purely . C.recorded $ C.unowned tn_prod_all # x

-- | The mean along @axes@. Bool and integers give f32.
--
-- > mean axes x
mean :: [Int] -> Tensor -> Tensor
mean = meanWith False

-- | 'Tenon.mean' is this with @keepdims = False@.
--
-- > meanWith keepdims axes x
meanWith :: Bool -> [Int] -> Tensor -> Tensor
meanWith keepdims axes x = C.purely . C.recorded $ C.unowned tn_mean # x ## axes # keepdims

-- | The 'Tenon.mean' of all the elements.
--
-- > meanAll x
meanAll :: Tensor -> Tensor
meanAll x = C.purely . C.recorded $ C.unowned tn_mean_all # x

-- | The largest element along @axes@, or NaN if there is one. Ties share the gradient.
--
-- > amax axes x
amax :: [Int] -> Tensor -> Tensor
amax = amaxWith False

-- | 'Tenon.amax' is this with @keepdims = False@.
--
-- > amaxWith keepdims axes x
amaxWith :: Bool -> [Int] -> Tensor -> Tensor
amaxWith keepdims axes x = C.purely . C.recorded $ C.unowned tn_amax # x ## axes # keepdims

-- | The 'Tenon.amax' of all the elements.
--
-- > amaxAll x
amaxAll :: Tensor -> Tensor
amaxAll x = C.purely . C.recorded $ C.unowned tn_amax_all # x

-- | The smallest element along @axes@, or NaN if there is one. Ties share the gradient.
--
-- > amin axes x
amin :: [Int] -> Tensor -> Tensor
amin = aminWith False

-- | 'Tenon.amin' is this with @keepdims = False@.
--
-- > aminWith keepdims axes x
aminWith :: Bool -> [Int] -> Tensor -> Tensor
aminWith keepdims axes x = C.purely . C.recorded $ C.unowned tn_amin # x ## axes # keepdims

-- | The 'Tenon.amin' of all the elements.
--
-- > aminAll x
aminAll :: Tensor -> Tensor
aminAll x = C.purely . C.recorded $ C.unowned tn_amin_all # x

-- | Whether any element along @axes@ is true.
--
-- > any axes x
any :: [Int] -> Tensor -> Tensor
any = anyWith False

-- | 'Tenon.any' is this with @keepdims = False@.
--
-- > anyWith keepdims axes x
anyWith :: Bool -> [Int] -> Tensor -> Tensor
anyWith keepdims axes x = C.purely . C.recorded $ C.unowned tn_any # x ## axes # keepdims

-- | Whether any element at all is true.
--
-- > anyAll x
anyAll :: Tensor -> Tensor
anyAll x = C.purely . C.recorded $ C.unowned tn_any_all # x

-- | Whether every element along @axes@ is true.
--
-- > all axes x
all :: [Int] -> Tensor -> Tensor
all = allWith False

-- | 'Tenon.all' is this with @keepdims = False@.
--
-- > allWith keepdims axes x
allWith :: Bool -> [Int] -> Tensor -> Tensor
allWith keepdims axes x = C.purely . C.recorded $ C.unowned tn_all # x ## axes # keepdims

-- | Whether every element of the tensor is true.
--
-- > allAll x
allAll :: Tensor -> Tensor
allAll x = C.purely . C.recorded $ C.unowned tn_all_all # x

-- | @log(sum(exp(x)))@ along @axes@, computed without overflow.
--
-- > logsumexp axes x
logsumexp :: [Int] -> Tensor -> Tensor
logsumexp = logsumexpWith False

-- | 'Tenon.logsumexp' is this with @keepdims = False@.
--
-- > logsumexpWith keepdims axes x
logsumexpWith :: Bool -> [Int] -> Tensor -> Tensor
logsumexpWith keepdims axes x =
  C.purely . C.recorded $ C.unowned tn_logsumexp # x ## axes # keepdims

-- | The sum of squared distances from the mean along @axes@, divided by their count less
-- @correction@.
--
-- > var axes x
var :: [Int] -> Tensor -> Tensor
var = varWith 1 False

-- | 'Tenon.var' is this with @correction = 1@ and @keepdims = False@.
--
-- > varWith correction keepdims axes x
varWith :: Double -> Bool -> [Int] -> Tensor -> Tensor
varWith correction keepdims axes x =
  C.purely . C.recorded $ C.unowned tn_var # x ## axes # correction # keepdims

-- | The square root of 'Tenon.var'.
--
-- > std axes x
std :: [Int] -> Tensor -> Tensor
std = stdWith 1 False

-- | 'Tenon.std' is this with @correction = 1@ and @keepdims = False@.
--
-- > stdWith correction keepdims axes x
stdWith :: Double -> Bool -> [Int] -> Tensor -> Tensor
stdWith correction keepdims axes x =
  C.purely . C.recorded $ C.unowned tn_std # x ## axes # correction # keepdims

-- | @sum(abs(x) ^ order) ^ (1 \/ order)@ along @axes@. An infinite order gives an extreme
-- magnitude, and 0 counts the elements that are not 0.
--
-- > vectorNorm axes x
vectorNorm :: [Int] -> Tensor -> Tensor
vectorNorm = vectorNormWith 2 False

-- | 'Tenon.vectorNorm' is this with @order = 2@ and @keepdims = False@.
--
-- > vectorNormWith order keepdims axes x
vectorNormWith :: Double -> Bool -> [Int] -> Tensor -> Tensor
vectorNormWith order keepdims axes x =
  C.purely . C.recorded $ C.unowned tn_vector_norm # x ## axes # order # keepdims

-- | The i64 index of the first largest element along @axis@, or of the first NaN.
--
-- > argmax x
argmax :: Tensor -> Tensor
argmax = argmaxWith (-1) False

-- | 'Tenon.argmax' is this with @axis = -1@ and @keepdims = False@.
--
-- > argmaxWith axis keepdims x
argmaxWith :: Int -> Bool -> Tensor -> Tensor
argmaxWith axis keepdims x = C.purely . C.recorded $ C.unowned tn_argmax # x # axis # keepdims

-- | The i64 index of the first smallest element along @axis@, or of the first NaN.
--
-- > argmin x
argmin :: Tensor -> Tensor
argmin = argminWith (-1) False

-- | 'Tenon.argmin' is this with @axis = -1@ and @keepdims = False@.
--
-- > argminWith axis keepdims x
argminWith :: Int -> Bool -> Tensor -> Tensor
argminWith axis keepdims x = C.purely . C.recorded $ C.unowned tn_argmin # x # axis # keepdims

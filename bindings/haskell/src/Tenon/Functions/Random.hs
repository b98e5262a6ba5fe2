-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Random numbers.
--
-- Each result is a pure function of a key, which is a u64[2] tensor, so each draw needs a key of
-- its own. The generator is Philox 4x32-10.
module Tenon.Functions.Random
  ( randomKey,
    randomAdvance,
    randomNext,
    randomSplit,
    randomFoldIn,
    randomBits,
    randomBitsWith,
    randomUniform,
    randomUniformWith,
    randomNormal,
    randomNormalWith,
    randomIntegers,
    randomIntegersWith,
    randomBernoulli,
    randomGamma,
    randomPermutation,
    randomCategorical,
    randomCategoricalWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The key for a seed.
--
-- > randomKey device seed
randomKey :: Device -> Int -> Tensor
randomKey device seed = C.purely . C.recorded $ C.call tn_random_key # device # seed

-- | The next key in a sequence.
--
-- > randomAdvance key
randomAdvance :: Tensor -> Tensor
randomAdvance key = C.purely . C.recorded $ C.unowned tn_random_advance # key

-- | The key that @state@ holds. Adds the next key to @updates@, so that a program draws afresh on
-- each run. Each further call with the same @updates@ gives the key after.
--
-- > randomNext state updates
randomNext :: Variable -> Updates -> IO Tensor
randomNext state updates = C.recorded $ C.unowned tn_random_next # state # updates

-- | @count@ new keys, as the rows of a matrix.
--
-- > randomSplit count key
randomSplit :: Size count => count -> Tensor -> Tensor
randomSplit count key = C.purely . C.recorded $ C.unowned tn_random_split # key # C.dimension count

-- | A new key for each value of @data@, an integer of rank 0.
--
-- > randomFoldIn key data'
randomFoldIn :: Tensor -> Tensor -> Tensor
randomFoldIn key data' = C.purely . C.recorded $ C.unowned tn_random_fold_in # key # data'

-- | Integers whose bits are all random.
--
-- > randomBits shape key
randomBits :: Size shape => [shape] -> Tensor -> Tensor
randomBits = randomBitsWith U32

-- | 'Tenon.randomBits' is this with @dtype = U32@.
--
-- > randomBitsWith dtype shape key
randomBitsWith :: Size shape => DType -> [shape] -> Tensor -> Tensor
randomBitsWith dtype shape key =
  C.purely . C.recorded $ C.unowned tn_random_bits # key ## C.dimensions shape # C.constant dtype

-- | Floats from 0 up to, but not including, 1.
--
-- > randomUniform shape key
randomUniform :: Size shape => [shape] -> Tensor -> Tensor
randomUniform = randomUniformWith F32

-- | 'Tenon.randomUniform' is this with @dtype = F32@.
--
-- > randomUniformWith dtype shape key
randomUniformWith :: Size shape => DType -> [shape] -> Tensor -> Tensor
randomUniformWith dtype shape key =
  C.purely . C.recorded $ C.unowned tn_random_uniform # key ## C.dimensions shape # C.constant dtype

-- | Normally distributed floats, with mean 0 and variance 1.
--
-- > randomNormal shape key
randomNormal :: Size shape => [shape] -> Tensor -> Tensor
randomNormal = randomNormalWith F32

-- | 'Tenon.randomNormal' is this with @dtype = F32@.
--
-- > randomNormalWith dtype shape key
randomNormalWith :: Size shape => DType -> [shape] -> Tensor -> Tensor
randomNormalWith dtype shape key =
  C.purely . C.recorded $ C.unowned tn_random_normal # key ## C.dimensions shape # C.constant dtype

-- | Integers from @low@ up to, but not including, @high@. Each is 64 random bits modulo the range,
-- so no probability is off by more than 2^-64.
--
-- > randomIntegers shape low high key
randomIntegers :: Size shape => [shape] -> Int -> Int -> Tensor -> Tensor
randomIntegers = randomIntegersWith I64

-- | 'Tenon.randomIntegers' is this with @dtype = I64@.
--
-- > randomIntegersWith dtype shape low high key
randomIntegersWith :: Size shape => DType -> [shape] -> Int -> Int -> Tensor -> Tensor
randomIntegersWith dtype shape low high key =
  C.purely . C.recorded $ C.unowned tn_random_integers # key ## C.dimensions shape # low # high
    # C.constant dtype

-- | Bools that are true with @probability@, which broadcasts to @shape@.
--
-- > randomBernoulli shape key probability
randomBernoulli :: Size shape => [shape] -> Tensor -> Tensor -> Tensor
randomBernoulli shape key probability =
  C.purely . C.recorded $ C.unowned tn_random_bernoulli # key # probability ## C.dimensions shape

-- | Floats from the gamma distribution of rate 1, in the type of @concentration@, which broadcasts
-- to @shape@. Its gradient moves each draw so as to keep its quantile.
--
-- > randomGamma shape key concentration
randomGamma :: Size shape => [shape] -> Tensor -> Tensor -> Tensor
randomGamma shape key concentration =
  C.purely . C.recorded $ C.unowned tn_random_gamma # key # concentration ## C.dimensions shape

-- | The i64 numbers below @count@, shuffled.
--
-- > randomPermutation count key
randomPermutation :: Size count => count -> Tensor -> Tensor
randomPermutation count key =
  C.purely . C.recorded $ C.unowned tn_random_permutation # key # C.dimension count

-- | i64 indices along @axis@, which the result lacks, drawn with the probabilities
-- @softmax(logits)@.
--
-- > randomCategorical key logits
randomCategorical :: Tensor -> Tensor -> Tensor
randomCategorical = randomCategoricalWith (-1)

-- | 'Tenon.randomCategorical' is this with @axis = -1@.
--
-- > randomCategoricalWith axis key logits
randomCategoricalWith :: Int -> Tensor -> Tensor -> Tensor
randomCategoricalWith axis key logits =
  C.purely . C.recorded $ C.unowned tn_random_categorical # key # logits # axis

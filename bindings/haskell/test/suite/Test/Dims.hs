-- | Symbolic sizes.
module Test.Dims (tests) where

import Harness
import Tenon (Code (..), Dim)
import qualified Tenon as T

tests :: [Test]
tests =
  [ test "arithmetic on a Dim gives the size of each run" $ \cpu -> do
      let n = T.symbol "length"
      x <- T.placeholder cpu T.F32 [1, n]
      T.dims x === [1, n]
      let outputs = [T.narrow 1 1 (n - 1) x, x / T.fromDim n, T.ones cpu [min 7 (3 * n) `div` 2]]
      program <- T.compile [x] outputs Nothing
      results <- T.run program [floats cpu [1, 4] [4, 8, 12, 16]]
      map T.toList results === [[8, 12, 16], [1, 2, 3, 4], [1, 1, 1 :: Int]]
      show [n - 1, 2] === "[(length - 1),2]",
    test "a plain Dim is an integer" $ \_ -> do
      let results :: Integral a => [a]
          results = [op a b | op <- [div, mod, quot, rem, max], a <- [-7, 7], b <- [-2, 2]]
      map toInteger (results :: [Dim]) === results,
    test "a symbolic Dim has no value to compare or convert" $ \_ -> do
      throws InvalidArgument "length has a value only" (pure (T.symbol "length" < 3))
      throws InvalidArgument "fromDim" (pure (fromIntegral (T.symbol "length") :: T.Tensor))
  ]

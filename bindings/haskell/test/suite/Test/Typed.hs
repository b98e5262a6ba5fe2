{-# LANGUAGE DataKinds #-}
{-# LANGUAGE TypeApplications #-}

-- | Shapes in types.
module Test.Typed (tests) where

import Control.Exception (TypeError (..), evaluate, try)
import Data.List (isInfixOf)
import Harness
import Tenon (Code (..))
import qualified Tenon as T
import Tenon.Typed
import Test.IllTyped
import Prelude hiding (sum)

tests :: [Test]
tests =
  [ test "a typed layer computes" $ \cpu -> do
      let x = fromList @'[1, 2] @Float cpu [1, 2]
          w = fromList @'[2, 3] @Float cpu [1, 2, 3, -4, 5, 6]
      dynamic (relu (x `matmul` w `add` ones @'[3] cpu) * 2) `near` [0, 26, 32]
      dynamic (linear x (transpose w) (zeros cpu)) `near` [-7, 12, 15],
    test "the shape in a result's type is the one that it has" $ \cpu -> do
      agrees (ones @'[7, 1, 2, 3] cpu `matmul` ones @'[4, 3, 5] cpu) [7, 4, 2, 5]
      agrees (ones @'[3, 1] cpu `mul` ones @'[2, 1, 4] cpu) [2, 3, 4]
      agrees (sum @1 (ones @'[2, 3, 4] cpu)) [2, 4]
      agrees (concatenate (ones @'[2, 3] cpu) (ones @'[1, 3] cpu)) [3, 3]
      agrees (reshape @'[3, 2] (ones @'[6] cpu)) [3, 2],
    test "a typed gradient has its argument's shape" $ \cpu ->
      dynamic (grad (`mseLoss` zeros cpu) (fromList @'[2] @Float cpu [1, 2])) `near` [1, 2],
    test "checked refuses another shape" $ \cpu ->
      throws ShapeMismatch "the type says [3]" (pure (checked @'[3] (T.ones cpu [2]))),
    test "a literal is not summed as if it had one element" $ \_ ->
      throws InvalidArgument "needs a device" (pure (sumAll (1 :: Tensor '[2, 3]))),
    test "a wrong matmul does not compile" $ \cpu -> do
      refused "matmul: cannot multiply '[2, 3] by '[4, 5]" (innerSizesDiffer cpu)
      refused "Couldn't match type" (wrongProduct cpu),
    test "nor does a wrong broadcast, reshape or coercion" $ \cpu -> do
      refused "sizes do not broadcast: 3 and 2" (noBroadcast cpu)
      refused "Couldn't match type" (wrongCount cpu)
      refused "Couldn't match type" (coerced cpu)
  ]

agrees :: KnownShape shape => Tensor shape -> [Int] -> IO ()
agrees x wanted = T.shape (dynamic (checked (dynamic x) `asTypeOf` x)) === wanted

refused :: String -> Tensor shape -> IO ()
refused text x = do
  outcome <- try (evaluate x)
  case outcome of
    Left (TypeError message) -> expect message (text `isInfixOf` message)
    Right _ -> error "it compiled"

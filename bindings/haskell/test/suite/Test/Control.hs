{-# LANGUAGE DeriveTraversable #-}

-- | Loops, branches, batching and recomputation.
module Test.Control (tests) where

import Control.Exception (evaluate)
import Harness
import Tenon (Code (..), Tensor)
import qualified Tenon as T
import Tenon.Operators

data Pair a = Pair a a
  deriving (Functor, Foldable, Traversable)

tests :: [Test]
tests =
  [ test "vmap maps over a record, and gives any structure" $ \cpu -> do
      let rows = floats cpu [2, 2] [1, 2, 3, 4]
          (dots, constants) = T.vmap (\(Pair a b) -> (T.sumAll (a * b), [7])) (Pair rows (rows + 1))
      dots `near` [8, 32]
      T.concatenate constants `near` [7, 7],
    test "vmap of grad gives a gradient for each example" $ \cpu ->
      T.vmap (\x -> T.grad (\w -> w * w * x) (T.full cpu [] 3)) (floats cpu [2] [1, 2])
        `near` [6, 12],
    test "scan carries a literal state in either direction" $ \cpu -> do
      let xs = floats cpu [3] [1, 2, 3]
          step total x = (total + x, total :: Tensor)
          (final, before) = T.scan step 0.0 xs
      (T.dtype final, T.isWeak final) === (T.F32, False)
      final `near` [6]
      before `near` [0, 1, 3]
      snd (T.scanReverse step 0.0 xs) `near` [5, 3, 0],
    test "what a closure captures gets gradients" $ \cpu -> do
      let one = T.ones cpu []
          cube w = fst (T.scanN 3 (\x -> (x * w, ())) one)
          slope f = T.grad f (T.full cpu [] 2)
      T.stack [slope cube, slope (T.grad cube)] `near` [12, 12]
      slope (\w -> T.sumAll (T.vmap (* w) (floats cpu [2] [1, 2]))) `near` [3]
      slope (\w -> T.recompute (\x -> x * w * w) one) `near` [4]
      slope (\w -> T.cond (w >. 0) (\() -> w * w) (const w) ()) `near` [4],
    test "a state that changes is refused" $ \cpu -> do
      let x = T.ones cpu [2]
          loop step = pure . fst . T.scanN 2 (\state -> (step state, x))
      throws TypeMismatch "f64[2]" (loop (T.cast T.F64) x)
      throws ShapeMismatch "must keep its type" (pure (T.whileLoop (const 0) T.sumAll x))
      throws InvalidArgument "has 2 tensors, but the body gives 1" (loop (take 1) [x, x]),
    test "literals alone have no device to loop on" $ \_ ->
      throws InvalidArgument "no argument is on a device" (pure (T.whileLoop (<. 9) (+ 1) 0)),
    test "a branch may give a literal, and only the one taken runs" $ \cpu -> do
      let table = floats cpu [2] [5, 6]
          fetch i = T.cond (i <. 2) (T.sumAll . T.indexSelect table . T.reshape [1]) (const 0) i
      T.stack [fetch (T.fullWith T.I64 cpu [] i) | i <- [1, 9]] `near` [6, 0],
    test "a branch nests in a loop, and that in vmap" $ \cpu -> do
      let collatz n = T.cond (T.bitwiseAnd n 1) (\m -> 3 * m + 1) (`T.bitwiseRightShift` 1) n
          steps n = snd (T.whileLoop ((>. 1) . fst) (\(m, k) -> (collatz m, k + 1)) (n, 0))
      T.vmap steps (T.fromList cpu [3] [1, 6, 7 :: Int]) `near` [0, 8, 16],
    test "a loop's length may be symbolic" $ \cpu -> do
      xs <- T.placeholder cpu T.F32 [T.symbol "length"]
      total <- T.compile [xs] [fst (T.scan (\s x -> (s + x, ())) 0.0 xs)] Nothing
      T.run total [floats cpu [3] [1, 2, 3]] >>= mapM_ (`near` [6]),
    test "an argument's draw is not the closure's own" $ \cpu -> do
      let noise () = T.randomUniform [3] (T.randomKey cpu 1)
      T.vmap (* 2) (noise ()) - 2 * noise () `near` [0, 0, 0],
    test "nor is a capture's, though the closure is the first to force it" $ \cpu -> do
      let noise = T.randomUniform [] (T.randomKey cpu 2)
          total = fst (T.scanN 3 (\x -> (x + noise, ())) (T.zeros cpu []))
      _ <- evaluate total
      total - 3 * noise `near` [0],
    test "jacobian and hessian take closures" $ \cpu -> do
      let v = floats cpu [2] [1, 2]
      T.jacobian (\x -> x * T.sumAll x) v `near` [4, 1, 2, 5]
      T.hessian (T.square . T.sumAll . T.square) v `near` [28, 16, 16, 52]
  ]

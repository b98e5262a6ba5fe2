{-# LANGUAGE DeriveTraversable #-}

-- | Derivatives of pure functions.
module Test.Gradients (tests) where

import Harness
import Tenon (Code (..), grad)
import qualified Tenon as T

data Line a = Line {slope :: a, offset :: a} deriving (Functor, Foldable, Traversable)

tests :: [Test]
tests =
  [ test "grad differentiates a function" $ \cpu -> do
      let (value, gradient) = T.valueAndGrad (\x -> T.sumAll (x * x)) (floats cpu [2] [1, 3])
      value `near` [10]
      gradient `near` [2, 6],
    test "grad nests" $ \cpu ->
      T.stack [f (T.full cpu [] 2) | f <- take 5 (iterate grad (^ (4 :: Int)))]
        `near` [16, 32, 48, 48, 24],
    -- Siskind and Pearlmutter's case of perturbation confusion, which gives 2 when it is confused.
    test "an inner grad does not take an outer argument for its own" $ \cpu -> do
      let one = T.full cpu [] 1
      grad (\x -> x * grad (x +) one) one `near` [1]
      grad (\x -> x * grad (x +) x) one `near` [1]
      grad (\x -> x * grad (x *) one) one `near` [2],
    test "a function may close over the tensor at which it is differentiated" $ \cpu -> do
      let x = T.full cpu [] 3
      grad (* x) x `near` [3]
      T.stack (T.grads product [x, x, x]) `near` [9, 9, 9],
    test "grads follows the structure of its argument" $ \cpu -> do
      let loss line = T.square (slope line * 2 + offset line)
          gradient = T.grads loss (T.full cpu [] <$> Line 3 1)
      slope gradient `near` [28]
      offset gradient `near` [14],
    test "a constant function has a gradient of zeros" $ \cpu ->
      grad (const 0.5) (T.ones cpu [2]) `near` [0, 0],
    test "pullback and pushforward apply the Jacobian from each side" $ \cpu -> do
      let (x, along) = (floats cpu [3] [1, 2, 3], floats cpu [3] [1, 0, 0])
      snd (T.pullback (T.cumsum 0) x along) `near` [1, 0, 0]
      snd (T.pushforward (T.cumsum 0) x along) `near` [1, 1, 1],
    test "pure descent converges" $ \cpu -> do
      let step x = x - 0.1 * grad (\w -> T.sumAll (T.square (w - 4))) x
      iterate step (T.zeros cpu [2]) !! 100 `near` [4, 4],
    test "grad refuses a literal, and a result of many elements" $ \cpu -> do
      throws InvalidArgument "literal" (pure (grad sin 1))
      throws ShapeMismatch "f32[2]" (pure (grad sin (T.ones cpu [2])))
  ]

{-# LANGUAGE DeriveTraversable #-}

-- | Functions that are compiled on first use.
module Test.Jit (tests) where

import Control.Exception (evaluate)
import Control.Monad (forM_)
import Data.IORef
import Harness
import System.IO.Unsafe (unsafePerformIO)
import Tenon (Code (..), Tensor)
import qualified Tenon as T

data Power a = Power Int a
  deriving (Eq, Functor, Foldable, Traversable)

tests :: [Test]
tests =
  [ test "jit calls its function only to compile, for each device, math mode and type" $ \cpu -> do
      calls <- newIORef 0
      double <- evaluate (T.jit (counted calls (* 2)))
      -- Compiling calls it on the arguments, and then on placeholders.
      let compiled wanted = readIORef calls >>= (=== 2 * wanted)
      forM_ [1, 2, 3] $ \x -> double (floats cpu [1] [x]) `near` [2 * realToFrac x]
      compiled 1
      double (floats cpu [2] [1, 2]) `near` [2, 4]
      double (doubles cpu [1] [4]) `near` [8]
      T.withMath cpu T.MathTf32 (double (floats cpu [1] [5]) `near` [10])
      T.withDevice "cpu" $ \other -> double (floats other [1] [6]) `near` [12]
      compiled 5
      T.grad (T.sumAll . sin) (floats cpu [1] [0]) `near` [1]
      double (floats cpu [1] [7]) `near` [14]
      compiled 5,
    test "jit compiles beside variables and watches that it does not use" $ \cpu -> do
      calls <- newIORef 0
      double <- evaluate (T.jit (counted calls (* 2)))
      _ <- T.newVariable (T.ones cpu [])
      watched <- T.watch (T.ones cpu [])
      forM_ [1 .. 5] $ \x -> double (floats cpu [1] [x]) `near` [2 * realToFrac x]
      T.unwatch watched
      readIORef calls >>= (=== 2),
    test "jit keeps the value that its function read from a variable" $ \cpu ->
      forM_ [False, True] $ \trainable -> do
        weight <- T.newVariableWith trainable (T.full cpu [] 3)
        old <- T.readVariable weight
        scale <- evaluate (T.jit (* old))
        scale (floats cpu [1] [2]) `near` [6]
        T.assign weight (T.full cpu [] 5)
        scale (floats cpu [1] [4]) `near` [12],
    test "jit tells apart arguments that differ in more than tensors" $ \cpu -> do
      let raise = T.jit (\(Power n x) -> x ^ n)
      T.stack [raise (Power n (T.full cpu [] 2)) | n <- [2, 3, 2]] `near` [4, 8, 4],
    test "jit takes and gives literals" $ \cpu -> do
      let (y, constant) = T.jit (\(x, k) -> (x * k, 3)) (floats cpu [1] [4], 0.5)
      y `near` [2]
      constant `near` [3]
      T.jit (+ 1) 2 `near` [3],
    test "jit keeps the gradients of arguments and of captures" $ \cpu -> do
      let square = T.jit (\x -> x * x)
          three = T.full cpu [] 3
      square three `near` [9]
      T.grad square three `near` [6]
      T.grad (\w -> T.jit (* w) three) (T.ones cpu []) `near` [3]
      weight <- T.newVariable three
      T.backward . square =<< T.readVariable weight
      T.gradOf weight >>= (`near` [6])
      value <- T.readVariable weight
      T.backward (T.jit (* value) three)
      T.gradOf weight >>= (`near` [9]),
    test "jit nests in vmap, scan and itself" $ \cpu -> do
      let square = T.jit (\x -> x * x)
          xs = floats cpu [2] [2, 3]
      T.vmap square xs `near` [4, 9]
      T.vmap (\x -> T.jit (* x) (T.full cpu [] 2)) xs `near` [4, 6]
      fst (T.scanN 2 (\x -> (square x, ())) xs) `near` [16, 81]
      T.jit (square . square) xs `near` [16, 81],
    test "jit throws what its function does" $ \cpu ->
      throws ShapeMismatch "matmul" (pure (T.jit (\x -> T.matmul x x) (T.ones cpu [2, 3])))
  ]

counted :: IORef Int -> (Tensor -> Tensor) -> Tensor -> Tensor
counted calls f x = unsafePerformIO (f x <$ modifyIORef' calls (+ 1))
{-# NOINLINE counted #-}

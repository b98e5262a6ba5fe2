{-# LANGUAGE DataKinds #-}

-- | A program of release 0.1, which every later release must build and run unchanged. It resumes
-- training from the checkpoint that its argument names. The losses are PyTorch's, in f64.
module Main (main) where

import Control.Exception (evaluate, try)
import Control.Monad (forM, replicateM_, unless)
import qualified Data.Vector.Storable as Vector
import System.Environment (getArgs)
import System.Exit (die)
import Tenon (Device, Tensor)
import qualified Tenon as T
import qualified Tenon.Custom as Custom
import Tenon.Operators ((@@))
import qualified Tenon.Typed as Typed

same :: (Eq a, Show a) => a -> a -> IO ()
same found wanted =
  unless (found == wanted) . die $ "found " ++ show found ++ ", wanted " ++ show wanted

expect :: Tensor -> Double -> IO ()
expect x wanted = unless (abs (T.item x - wanted) < 1e-5) (same (T.item x) wanted)

parameters :: [(String, [Int])]
parameters =
  [("hidden.weight", [8, 2]), ("hidden.bias", [8]), ("output.weight", [1, 8]), ("output.bias", [1])]

resume :: Device -> FilePath -> IO ()
resume cpu path = do
  store <- T.newStore cpu
  variables <- forM parameters $ \(name, shape) -> do
    variable <- T.newVariable (T.zeros cpu shape)
    variable <$ T.storePutVariable store name variable
  adamw <- T.adamwWith T.adamwOptions {T.adamwWeightDecay = 0.01} variables 0.05
  state <- T.optimizerState adamw
  T.storeMerge store state "optimizer."
  checkpoint <- T.storeLoad cpu path
  T.storeMetadata checkpoint "release" >>= (`same` "0.1")
  T.storeRestore store checkpoint

  [inputs, targets] <- mapM (T.storeGet checkpoint) ["inputs", "targets"]
  let loss x = do
        [w1, b1, w2, b2] <- mapM T.readVariable variables
        pure (T.mseLoss (T.linear (tanh (T.linear x w1 (Just b1))) w2 (Just b2)) targets)
  loss inputs >>= (`expect` 0.2995852)

  -- Five steps op by op, then five as a program.
  replicateM_ 5 (loss inputs >>= \value -> T.minimize adamw value Nothing)
  x <- T.placeholder cpu T.F32 [4, 2]
  updates <- T.newUpdates cpu
  before <- loss x
  T.minimize adamw before (Just updates)
  step <- T.compile [x] [before] (Just updates)
  replicateM_ 5 (T.run step [inputs] >>= (`same` 1) . length)
  loss inputs >>= (`expect` 0.1407824)

doubleOp :: Custom.Op
doubleOp = (Custom.op "double" id kernel) {Custom.reverseRule = Just rule}
  where
    kernel inputs outputs = do
      ([x], [y]) <- (,) <$> mapM Custom.input inputs <*> mapM Custom.output outputs
      Vector.copy y (Vector.map (* 2) x :: Vector.Vector Float)
    rule _ _ _ = map (Just . (* 2))

useTheRest :: Device -> IO ()
useTheRest cpu = do
  let x = T.fromList cpu [2, 3] [1, 2, 3, 4, 5, 6 :: Float]
      bytes = Vector.fromList [7, 8 :: Int]
  same (T.shape x, T.dtype x) ([2, 3], T.F32)
  same (T.toList (T.sumWith False [1] (2 * x - 1))) [9, 27 :: Int]
  outcome <- try (evaluate (T.relu (x @@ x)))
  same (either (Just . T.errorCode) (const Nothing) outcome) (Just T.ShapeMismatch)
  same (T.viewVector (T.wrapVector cpu [2] bytes)) bytes
  expect (T.grad (T.grad (\y -> y * y * y)) (T.amaxAll x)) 36
  let typed = Typed.checked x :: Typed.Tensor '[2, 3]
  same (Typed.toList (typed `Typed.matmul` Typed.transpose typed)) [14, 32, 32, 77 :: Int]

  double <- Custom.register cpu doubleOp
  let norm y = T.sumAll (T.square (T.stack (Custom.apply double mempty [y])))
  expect (T.sumAll (T.grad norm x)) (8 * 21)

main :: IO ()
main = do
  [path] <- getArgs
  T.withDevice "cpu" $ \cpu -> resume cpu path >> useTheRest cpu
  putStrLn "resumed"

-- | ONNX models.
module Test.Models (tests) where

import Harness
import Tenon (Code (..), DType (F32), Device, Port (..), Program)
import qualified Tenon as T

load :: Device -> String -> IO Program
load cpu name = T.programLoad cpu ("../../tests/onnx_ops/" ++ name)

tests :: [Test]
tests =
  [ test "a model lists its ports" $ \cpu -> do
      model <- load cpu "affine.onnx"
      let rows = [T.symbol "batch", 2]
          port name = Port name (Just F32) . Just
      T.programInputs model >>= (=== [port "x" rows, port "shift" [2]])
      T.programOutputs model >>= (=== [port "y" rows, port "total" []])
      load cpu "any_rank.onnx" >>= T.programInputs >>= (=== [Port "x" Nothing Nothing]),
    test "a model runs by position and by name" $ \cpu -> do
      model <- load cpu "affine.onnx"
      let (x, shift) = (floats cpu [1, 2] [1, 1], floats cpu [2] [10, 20])
      ordered <- T.run model [x, shift]
      map T.toList ordered === [[14, 26], [40 :: Float]]
      named <- T.runNamed model [("shift", shift), ("x", x)]
      map (fmap T.toList) named === [("y", [14, 26]), ("total", [40 :: Float])],
    test "a model answers a wrong name with the right ones" $ \cpu -> do
      model <- load cpu "affine.onnx"
      let x = floats cpu [1, 2] [1, 1]
          refuses names fault =
            throws InvalidArgument (fault ++ "; the model takes [\"x\",\"shift\"]") $
              T.runNamed model [(name, x) | name <- names]
      refuses ["x"] "\"shift\" is missing"
      refuses ["x", "shift", "x"] "\"x\" is repeated"
      refuses ["x", "bias"] "\"bias\" is unknown"
      compiled <- T.compile [] [x] Nothing
      throws InvalidArgument "has no names" (T.runNamed compiled [])
  ]

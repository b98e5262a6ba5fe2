-- | Every test. The arguments, if any, choose those whose names contain one of them.
module Suite (main) where

import Harness (runTests)
import qualified Test.Control
import qualified Test.Custom
import qualified Test.Dims
import qualified Test.Gradients
import qualified Test.Jit
import qualified Test.Lifetimes
import qualified Test.Models
import qualified Test.Tensors
import qualified Test.Threads
import qualified Test.Training
import qualified Test.Typed

main :: IO ()
main =
  runTests . concat $
    [ Test.Tensors.tests,
      Test.Dims.tests,
      Test.Gradients.tests,
      Test.Control.tests,
      Test.Jit.tests,
      Test.Models.tests,
      Test.Training.tests,
      Test.Typed.tests,
      Test.Threads.tests,
      Test.Custom.tests,
      Test.Lifetimes.tests
    ]

-- | A program's inputs and outputs, and running a model by their names.
module Tenon.Ports (Port (..), programInputs, programOutputs, runNamed) where

import Control.Exception (evaluate, throwIO, try)
import Control.Monad (forM, forM_, unless, when, zipWithM)
import Tenon.Enums (Code (..), DType)
import Tenon.Functions.Programs
import Tenon.Handles (Program)
import Tenon.Internal.Dim (Dim)
import Tenon.Internal.Error (TenonError (..), failWith)
import Tenon.Internal.Tensor (Tensor, dims, dtype)
import Tenon.Program (run)

-- | One input or output of a program.
data Port = Port
  { -- | The name in a model's file. It is empty for a compiled program.
    portName :: String,
    -- | The type of the elements, unless the file leaves the rank open.
    portDType :: Maybe DType,
    -- | The dimensions, unless the file leaves the rank open.
    portDims :: Maybe [Dim]
  }
  deriving (Eq, Show)

-- | What a run takes, in order.
programInputs :: Program -> IO [Port]
programInputs program = inputNames program >>= zipWithM (port . programInput program) [0 ..]

-- | What a run gives, in order.
programOutputs :: Program -> IO [Port]
programOutputs program = outputNames program >>= zipWithM (port . programOutput program) [0 ..]

-- | 'run' with a model's inputs and outputs by name. The inputs may come in any order.
--
-- > runNamed program inputs
runNamed :: Program -> [(String, Tensor)] -> IO [(String, Tensor)]
runNamed program inputs = do
  wanted <- inputNames program
  results <- outputNames program
  when (any null results) $
    failWith InvalidArgument "run: a compiled program has no names, so run it by position"
  let refuse name fault =
        failWith InvalidArgument $
          "run: the input " ++ show name ++ " is " ++ fault ++ "; the model takes " ++ show wanted
  forM_ inputs $ \(name, _) -> unless (name `elem` wanted) (refuse name "unknown")
  ordered <- forM wanted $ \name -> case [x | (given, x) <- inputs, given == name] of
    [x] -> pure x
    [] -> refuse name "missing"
    _ -> refuse name "repeated"
  zip results <$> run program ordered

inputNames, outputNames :: Program -> IO [String]
inputNames program = programInputCount program >>= upTo (programInputName program)
outputNames program = programOutputCount program >>= upTo (programOutputName program)

upTo :: (Int -> IO a) -> Int -> IO [a]
upTo each count = mapM each [0 .. count - 1]

port :: IO Tensor -> String -> IO Port
port declared name = try (declared >>= describe) >>= either untyped pure
  where
    describe like = Port name . Just <$> evaluate (dtype like) <*> (Just <$> evaluate (dims like))
    untyped failure
      | errorCode failure == Unsupported = pure (Port name Nothing Nothing)
      | otherwise = throwIO failure

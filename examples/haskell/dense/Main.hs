-- | Times a compiled dense layer, relu(x W) from 8 to 8, and prints the microseconds a run.
module Main (main) where

import Control.Monad (replicateM, replicateM_)
import Data.List (sort)
import GHC.Clock (getMonotonicTime)
import qualified Tenon as T
import Tenon.Operators ((@@))

rounds, runs :: Int
rounds = 15
runs = 10000

main :: IO ()
main = T.withDevice "cpu" $ \cpu -> do
  let x = T.ones cpu [1, 8]
      weight = T.ones cpu [8, 8]
  T.eval [x, weight]
  input <- T.placeholder cpu T.F32 [1, 8]
  program <- T.compile [input] [T.relu (input @@ weight)] Nothing
  times <- replicateM rounds $ do
    start <- getMonotonicTime
    replicateM_ runs (T.run program [x] >>= mapM_ T.release)
    subtract start <$> getMonotonicTime
  print (sort times !! (rounds `div` 2) * 1e6 / fromIntegral runs)

-- | Ranks that each hold one point fit one line. It is for mpirun to start.
module Main (main) where

import Control.Monad (foldM, unless)
import System.Exit (die)
import qualified Tenon as T
import qualified Tenon.Mpi as Mpi

main :: IO ()
main = T.withDevice "cpu" $ \cpu -> do
  Mpi.init
  rank <- Mpi.rank
  size <- Mpi.size
  -- Each rank alone would find a slope equal to its own number.
  let loss slope = T.square (slope - fromIntegral rank)
      step slope _ = (slope -) . (0.25 *) <$> Mpi.allReduceWith Mpi.Mean (T.grad loss slope)
  slope <- foldM step (T.zeros cpu []) [1 .. 40 :: Int]
  slopes <- T.toList <$> Mpi.allGather (T.reshape [1] slope)
  let isRight each = each == head slopes && abs (2 * each - fromIntegral (size - 1)) < (1e-5 :: Float)
  unless (length slopes == size && all isRight slopes) (die ("the slopes are " ++ show slopes))
  Mpi.finalize

{-# LANGUAGE DeriveTraversable #-}

-- | Hamiltonian Monte Carlo. Several chains sample a correlated Gaussian, whose moments are known,
-- and all of their work is one compiled program.
module Main (main) where

import Control.Monad (zipWithM_)
import Tenon (Tensor)
import qualified Tenon as T
import Tenon.Operators ((<.), (@@))
import Text.Printf (printf)

chainCount, warmUpCount, sampleCount, leapfrogCount :: Int
chainCount = 16
warmUpCount = 200
sampleCount = 25000
leapfrogCount = 10

meanX, meanY, deviationX, deviationY, correlation :: Fractional a => a
meanX = 1
meanY = -2
deviationX = 1
deviationY = 2
correlation = 0.8

-- | Minus the logarithm of the target's density, up to a constant.
energy :: Tensor -> Tensor
energy point = (x * x - 2 * correlation * x * y + y * y) / (2 * (1 - correlation * correlation))
  where
    x = (T.select 0 0 point - meanX) / deviationX
    y = (T.select 0 1 point - meanY) / deviationY

-- | A position and a momentum.
data Phase a = Phase a a
  deriving (Functor, Foldable, Traversable)

hamiltonian :: Phase Tensor -> Tensor
hamiltonian (Phase position momentum) = energy position + T.sumAll (T.square momentum) / 2

leapfrog :: Tensor -> Phase Tensor -> Phase Tensor
leapfrog size = kick . drift . kick
  where
    kick (Phase position momentum) = Phase position (momentum - size / 2 * T.grad energy position)
    drift (Phase position momentum) = Phase (position + size * momentum) momentum

-- | A position, and the key of the chain's next draws.
data Chain a = Chain a a
  deriving (Eq, Functor, Foldable, Traversable)

-- | One proposal. It gives the chain's new position, and whether that is the proposed one.
transition :: Chain Tensor -> (Chain Tensor, (Tensor, Tensor))
transition (Chain position key) = (Chain next (subkey 0), (next, isAccepted))
  where
    subkey i = T.select 0 (i :: Int) (T.randomSplit 4 key)
    start = Phase position (T.randomNormal [2] (subkey 1))
    -- A path of one fixed length could come back to its start every time.
    size = 0.3 + 0.4 * T.randomUniform [] (subkey 2)
    (end@(Phase proposal _), ()) = T.scanN leapfrogCount (\phase -> (leapfrog size phase, ())) start
    isAccepted = log (T.randomUniform [] (subkey 3)) <. hamiltonian start - hamiltonian end
    next = T.where' isAccepted proposal position

-- | Each chain's samples after it has warmed up, and which of its proposals it accepted.
sample :: Chain Tensor -> (Tensor, Tensor)
sample = T.jit . T.vmap $ snd . advance sampleCount . fst . advance warmUpCount
  where
    advance count = T.scanN count transition

main :: IO ()
main = T.withDevice "cpu" $ \cpu -> do
  let keys = T.randomSplit chainCount (T.randomKey cpu 0)
      (positions, accepted) = sample (Chain (T.zeros cpu [chainCount, 2]) keys)
      points = T.reshape [-1, 2] positions
      mean = T.mean [0] points
      centred = points - mean
      covariance = T.transpose centred @@ centred / fromIntegral (chainCount * sampleCount - 1)
      estimates = T.toList mean ++ [T.toList covariance !! i | i <- [0, 3, 1]]
  printf "%d chains of %d samples\n" chainCount sampleCount
  printf "acceptance rate: %.3f\n" (T.item (T.meanAll (T.cast T.F32 accepted)) :: Double)
  printf "%-14s %9s %7s\n" "" "estimated" "true"
  zipWithM_ (\(name, true) found -> printf "%-14s %9.3f %7.3f\n" name found true) moments estimates
  printf "largest error: %.3f\n" (maximum (zipWith (\a b -> abs (snd a - b)) moments estimates))

moments :: [(String, Double)]
moments =
  [ ("mean of x", meanX),
    ("mean of y", meanY),
    ("variance of x", deviationX * deviationX),
    ("variance of y", deviationY * deviationY),
    ("covariance", correlation * deviationX * deviationY)
  ]

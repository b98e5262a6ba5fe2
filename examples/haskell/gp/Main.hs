-- | A Gaussian process. It fits its kernel and its noise to some observations by their marginal
-- likelihood, and plots what it then predicts.
--
-- > gp [FILE.svg]
module Main (main) where

import Control.Monad (replicateM_)
import Plot
import System.Environment (getArgs)
import System.Exit (die)
import Tenon.F64 (Device, Tensor)
import qualified Tenon.F64 as T
import Tenon.Operators ((@@))
import Text.Printf (printf)

count :: Int
count = 60

truth :: Floating a => a -> a
truth t = 0.6 * sin (13 * t) * exp (-t)

trueNoise :: Fractional a => a
trueNoise = 0.08

-- | Times and values, as columns. None lies between 0.5 and 0.7, where the fit is then unsure.
observe :: Device -> (Tensor, Tensor)
observe cpu = (t, truth t + trueNoise * errors)
  where
    -- Detached, these are data, and no program draws them again.
    errors = T.detach (T.randomNormal [count, 1] (T.randomKey cpu 2))
    drawn = 0.8 * T.detach (T.randomUniform [count, 1] (T.randomKey cpu 1))
    t = T.where' (drawn `T.lt` 0.5) drawn (drawn + 0.2)

-- | The parameters are one vector of logarithms, which keeps these three positive.
amplitude, lengthScale, noise :: Tensor -> Tensor
amplitude = exp . T.select 0 (0 :: Int)
lengthScale = exp . T.select 0 (1 :: Int)
noise = exp . T.select 0 (2 :: Int)

-- | The covariance between the values at two columns of times.
kernel :: Tensor -> Tensor -> Tensor -> Tensor
kernel parameters s t = T.square (amplitude parameters) * exp (-T.square distance / 2)
  where
    distance = (s - T.transpose t) / lengthScale parameters

-- | The Cholesky factor of the observations' covariance.
factor :: Device -> Tensor -> Tensor -> Tensor
factor cpu parameters t =
  T.cholesky (kernel parameters t t + T.square (noise parameters) * T.eye cpu count count)

-- | Solves with a factor, which makes correlated values independent.
whiten :: Tensor -> Tensor -> Tensor
whiten = T.solveTriangular False

-- | Minus the logarithm of the marginal likelihood.
surprise :: Device -> (Tensor, Tensor) -> Tensor -> Tensor
surprise cpu (t, u) parameters =
  T.sumAll (T.square (whiten lower u)) / 2
    + T.sumAll (log (T.extractDiag lower))
    + fromIntegral count * log (2 * pi) / 2
  where
    lower = factor cpu parameters t

-- | A step is one program, which holds the factorisation, its gradient, and Adam.
fit :: Device -> (Tensor, Tensor) -> IO Tensor
fit cpu observations = do
  parameters <- T.newVariable (log (T.fromList cpu [3] [1, 0.3, 0.3 :: Double]))
  adam <- T.adam [parameters] 0.05
  loss <- surprise cpu observations <$> T.readVariable parameters
  updates <- T.newUpdates cpu
  T.minimize adam loss (Just updates)
  step <- T.compile [] [] (Just updates)
  replicateM_ 400 (T.run step [])
  T.readVariable parameters

-- | The mean and the standard deviation of the function at some times.
predict :: Device -> (Tensor, Tensor) -> Tensor -> Tensor -> (Tensor, Tensor)
predict cpu (t, u) parameters times = (T.transpose shared @@ whiten lower u, sqrt variance)
  where
    lower = factor cpu parameters t
    shared = whiten lower (kernel parameters t times)
    variance = T.square (amplitude parameters) - T.sum [0] (T.square shared)

run :: FilePath -> Device -> IO ()
run file cpu = do
  let observations@(t, u) = observe cpu
      times = T.unsqueeze 1 (T.linspace cpu 0 1 201)
  parameters <- fit cpu observations
  let (mean, deviation) = predict cpu observations parameters times
      along = zip (T.toList times) . T.toList
      edge width = along (T.flatten mean + width * deviation)
      fitted get = T.item (get parameters) :: Double
      worst = maximum [abs (y - truth x) | (x, y) <- along mean]
  writeFile file . plot (printf "A Gaussian process, fitted to %d observations" count) $
    [ Curve "95% band" (Area "#f6d9d5") (edge 1.96 ++ reverse (edge (-1.96))),
      Curve "truth" (Line "stroke='#7f8fa0' stroke-dasharray='7 4'") (along (truth times)),
      Curve "mean" (Line "stroke='#c0392b' stroke-width='2'") (along mean),
      Curve "observed" (Dots "#22303c") (zip (T.toList t) (T.toList u))
    ]
  printf "log marginal likelihood: %.3f\n" (-fitted (surprise cpu observations))
  printf "amplitude: %.3f\nlength scale: %.3f\n" (fitted amplitude) (fitted lengthScale)
  printf "noise: %.3f, where the true one is %.3f\n" (fitted noise) (trueNoise :: Double)
  printf "largest error: %.3f\nplot: %s\n" worst file

main :: IO ()
main = do
  arguments <- getArgs
  case arguments of
    [] -> T.withDevice "cpu" (run "gp.svg")
    [file] | take 1 file /= "-" -> T.withDevice "cpu" (run file)
    _ -> die "usage: gp [FILE.svg]"

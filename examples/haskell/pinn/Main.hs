-- | A physics-informed network. It learns the motion of a damped spring from the equation alone,
--
-- > u'' + 2 d u' + w^2 u = 0,  u(0) = 1,  u'(0) = 0,
--
-- and never sees the solution, beside which it is then plotted.
--
-- > pinn [FILE.svg]
module Main (main) where

import Control.Monad (forM, forM_)
import Plot
import Progress (withProgress)
import System.Environment (getArgs)
import System.Exit (die)
import Tenon (Device, Tensor, Variable)
import qualified Tenon as T
import Tenon.Operators ((@@))
import Text.Printf (printf)

damping, frequency :: Num a => a
damping = 2
frequency = 20

exact :: Double -> Double
exact t = exp (-damping * t) * (cos (w * t) + damping / w * sin (w * t))
  where
    w = sqrt (frequency * frequency - damping * damping)

-- | Each time is a row that meets no other, so the gradient of the sum is each row's derivative.
derivative :: (Tensor -> Tensor) -> Tensor -> Tensor
derivative u = T.grad (T.sumAll . u)

-- | How far a function is from satisfying the equation, in the units of the function.
residual :: (Tensor -> Tensor) -> Tensor -> Tensor
residual u t = u t + (2 * damping * u' t + derivative u' t) / (frequency * frequency)
  where
    u' = derivative u

-- | The network, in a form that meets both initial conditions whatever its weights are.
solution :: [(Tensor, Tensor)] -> Tensor -> Tensor
solution layers t = 1 + T.square (tanh (8 * t)) * network (frequency * (t - 0.5)) layers
  where
    network x [] = x
    network x ((weight, bias) : rest) = network (activate rest (x @@ weight + bias)) rest
    activate rest = if null rest then id else sin

initialise :: Device -> IO [(Variable, Variable)]
initialise cpu = forM (zip3 [0 ..] widths (drop 1 widths)) $ \(layer, from, to) -> do
  let draw shape number = T.randomNormal shape (T.randomKey cpu (2 * layer + number))
  weight <- T.newVariable (draw [from, to] 0 * 0.5 / sqrt (fromIntegral from))
  bias <- T.newVariable (draw [to] 1)
  pure (weight, bias)
  where
    widths = [1, 32, 32, 1]

current :: [(Variable, Variable)] -> IO (Tensor -> Tensor)
current = fmap solution . mapM (\(w, b) -> (,) <$> T.readVariable w <*> T.readVariable b)

-- | Evenly spaced times from 0 to 1, as a column.
times :: Device -> Int -> Tensor
times cpu count = T.unsqueeze 1 (T.linspace cpu 0 1 count)

-- | A step is one program, which holds the network, its two derivatives by time, the gradient of
-- all three by the weights, and Adam.
train :: Device -> [(Variable, Variable)] -> IO ()
train cpu layers = do
  rate <- T.newVariableWith False (T.zeros cpu [])
  adam <- T.adam (concat [[w, b] | (w, b) <- layers]) =<< T.readVariable rate
  u <- current layers
  let loss = T.meanAll (T.square (residual u (times cpu 128)))
  updates <- T.newUpdates cpu
  T.minimize adam loss (Just updates)
  program <- T.compile [] [loss] (Just updates)
  withProgress "training" steps $ \report -> forM_ [1 .. steps] $ \step -> do
    T.assign rate (T.scalar (0.005 * (1 + cos (pi * fromIntegral step / fromIntegral steps))))
    [value] <- T.run program []
    report step (printf "loss %.2e %5.1f s" (T.item value :: Double))
  where
    steps = 4000

solve :: FilePath -> Device -> IO ()
solve file cpu = do
  layers <- initialise cpu
  train cpu layers
  u <- current layers
  -- Few of these times are among those of training.
  let t = times cpu 401
      found = zip (T.toList t) (T.toList (u t))
      worst = maximum [abs (y - exact x) | (x, y) <- found]
  writeFile file . plot (printf "u'' + 4 u' + 400 u = 0: the largest error is %.1e" worst) $
    [ Curve "exact" (Line "stroke='#b8c4d0' stroke-width='7'") [(x, exact x) | (x, _) <- found],
      Curve "network" (Line "stroke='#c0392b' stroke-width='2' stroke-dasharray='7 4'") found
    ]
  printf "largest error: %.6f\nplot: %s\n" worst file

main :: IO ()
main = do
  arguments <- getArgs
  case arguments of
    [] -> T.withDevice "cpu" (solve "pinn.svg")
    [file] | take 1 file /= "-" -> T.withDevice "cpu" (solve file)
    _ -> die "usage: pinn [FILE.svg]"

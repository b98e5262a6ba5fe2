-- | Trains a 784-256-128-10 network on Fashion-MNIST.
--
-- > fashion FOLDER
--
-- Every random number comes from Tenon, so the demos in other languages end with the same bits.
module Main (main) where

import Control.Monad (foldM_, forM, forM_, unless)
import Data.Bits (xor)
import Data.List (foldl', intersperse)
import qualified Data.Vector.Storable as Vector
import Data.Word (Word32)
import Idx (readIdx)
import Progress (withProgress)
import System.Environment (getArgs)
import System.Exit (die)
import Tenon (Device, Program, Tensor, Variable)
import qualified Tenon as T
import Tenon.Operators ((==.))
import Text.Printf (printf)

pixels, batch, epochs, weightSeed, shuffleSeed :: Int
pixels = 28 * 28
batch = 128
epochs = 5
weightSeed = 1
shuffleSeed = 2

data Dataset = Dataset {count :: Int, images :: Tensor, labels :: Tensor}

-- | Each layer's weight and bias.
type Network a = [(a, a)]

parameters :: Network a -> [a]
parameters network = concat [[weight, bias] | (weight, bias) <- network]

load :: Device -> FilePath -> String -> IO Dataset
load cpu folder part = do
  let (imagesFile, labelsFile) = (part ++ "-images-idx3-ubyte", part ++ "-labels-idx1-ubyte")
  (n, imageBytes) <- readIdx folder imagesFile pixels
  (labelCount, labelBytes) <- readIdx folder labelsFile 1
  unless (n == labelCount && n >= batch) . die $
    printf "error: %s and %s must hold the same number of items" imagesFile labelsFile
      ++ printf ", at least %d" batch
  pure (Dataset n (T.wrapVector cpu [n, pixels] imageBytes) (T.wrapVector cpu [n] labelBytes))

-- | The key for a numbered draw. A key always gives the same numbers.
key :: Device -> Int -> Int -> Tensor
key cpu seed draw = T.randomFoldIn (T.randomKey cpu seed) (fromIntegral draw)

-- | He's initialisation, which keeps the activations' size steady from one relu to the next.
initialise :: Device -> IO (Network Variable)
initialise cpu = forM (zip3 [0 ..] widths (drop 1 widths)) $ \(layer, from, to) -> do
  let normal = T.randomNormal [to, from] (key cpu weightSeed layer)
  weight <- T.newVariable (normal * T.scalar (sqrt (2 / fromIntegral from)))
  bias <- T.newVariable (T.zeros cpu [to])
  pure (weight, bias)
  where
    widths = [pixels, 256, 128, 10]

current :: Network Variable -> IO (Network Tensor)
current = mapM (\(weight, bias) -> (,) <$> T.readVariable weight <*> T.readVariable bias)

logits :: Network Tensor -> Tensor -> Tensor
logits network bytes = foldl' (flip ($)) (T.cast T.F32 bytes / 255.0) (intersperse T.relu layers)
  where
    layers = [\x -> T.linear x weight (Just bias) | (weight, bias) <- network]

-- | One program for the whole step. It takes a batch's row numbers, updates the network and gives
-- the loss.
compileStep :: Device -> Network Variable -> Dataset -> IO Program
compileStep cpu network dataset = do
  adamw <- T.adamw (parameters network) 1e-3
  rows <- T.placeholder cpu T.I64 [batch]
  weights <- current network
  let pick field = T.indexSelect (field dataset) rows
      loss = T.crossEntropy (logits weights (pick images)) (pick labels) Nothing
  updates <- T.newUpdates cpu
  T.minimize adamw loss (Just updates)
  T.compile [rows] [loss] (Just updates)

-- | The few images that do not fill a last batch wait for another epoch.
trainEpoch :: Device -> Program -> Int -> Int -> IO ()
trainEpoch cpu step n epoch = withProgress (printf "epoch %d/%d" epoch epochs) steps $ \report ->
  flip (`foldM_` 0) [1 .. steps] $ \before done -> do
    [loss] <- T.run step [T.fromVector cpu [batch] (Vector.slice ((done - 1) * batch) batch order)]
    let total = before + T.item loss :: Double
        rate seconds = fromIntegral (done * batch) / seconds
    report done (printf "loss %.4f %7.0f images/s" (total / fromIntegral done) . rate)
    pure $! total
  where
    steps = n `div` batch
    order = T.toVector (T.randomPermutation n (key cpu shuffleSeed epoch)) :: Vector.Vector Int

-- | FNV-1a over the parameters' 32-bit words.
checksum :: Network Tensor -> Word32
checksum = foldl' (Vector.foldl' mix) 2166136261 . map bits . parameters
  where
    mix hash word = (hash `xor` word) * 16777619
    bits x = Vector.unsafeCast (T.toVector x :: Vector.Vector Float)

accuracy :: Network Tensor -> Dataset -> Double
accuracy network dataset = 100 * T.item (T.sumAll right) / fromIntegral (count dataset)
  where
    right = T.argmax (logits network (images dataset)) ==. labels dataset

train :: FilePath -> Device -> IO ()
train folder cpu = do
  training <- load cpu folder "train"
  test <- load cpu folder "t10k"
  network <- initialise cpu
  step <- compileStep cpu network training
  forM_ [1 .. epochs] (trainEpoch cpu step (count training))
  weights <- current network
  printf "weights checksum: %08x\n" (checksum weights)
  printf "test accuracy: %.1f%%\n" (accuracy weights test)

main :: IO ()
main = do
  arguments <- getArgs
  case arguments of
    [folder] -> T.withDevice "cpu" (train folder)
    _ -> die "usage: fashion FOLDER, which holds Fashion-MNIST's four files"

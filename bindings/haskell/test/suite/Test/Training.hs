-- | Variables, optimizers, programs and stores, from one thread and from many.
module Test.Training (tests) where

import Control.Concurrent
import Control.Exception (SomeException, bracket, evaluate, throwIO, try)
import Control.Monad (forM, replicateM_, (>=>))
import qualified Data.ByteString as Bytes
import Harness
import System.Directory (getTemporaryDirectory, removeFile)
import System.Environment (lookupEnv)
import System.IO (hClose, openTempFile)
import Tenon (Code (..), DType (F32))
import qualified Tenon as T

tests :: [Test]
tests =
  [ test "each read of a variable gives the value that it has then" $ \cpu -> do
      variable <- T.newVariable (T.zeros cpu [1])
      before <- T.readVariable variable
      T.assign variable (before + 1)
      after <- T.readVariable variable
      T.concatenate [before, after] `near` [0, 1],
    test "backward adds to a variable's gradient until it is zeroed" $ \cpu -> do
      variable <- T.newVariable (floats cpu [2] [1, 2])
      replicateM_ 2 (T.backward . T.sumAll . T.square =<< T.readVariable variable)
      T.gradOf variable >>= (`near` [4, 8])
      T.zeroGrad [variable]
      T.gradOf variable >>= (`near` [0, 0]),
    test "an optimizer takes its options from a record" $ \cpu -> do
      variable <- T.newVariable (T.ones cpu [])
      optimizer <- T.sgdWith T.sgdOptions {T.sgdMomentum = 0.5} [variable] 0.1
      replicateM_ 2 $ T.readVariable variable >>= \w -> T.minimize optimizer w Nothing
      T.readVariable variable >>= (`near` [1 - 0.1 - 0.15]),
    test "a program trains on batches of any size" $ \cpu -> do
      weight <- T.newVariable (T.zeros cpu [])
      optimizer <- T.sgd [weight] 0.05
      updates <- T.newUpdates cpu
      x <- T.placeholder cpu F32 [T.symbol "batch"]
      w <- T.readVariable weight
      let loss = T.mseLoss (w * x) (3 * x)
      T.minimize optimizer loss (Just updates)
      step <- T.compile [x] [loss] (Just updates)
      [first] <- T.run step [floats cpu [1] [2]]
      first `near` [36]
      replicateM_ 50 (T.run step [floats cpu [3] [1, 2, 3]])
      T.readVariable weight >>= (`near` [3])
      throws InvalidArgument "run" (T.run step []),
    test "a run that fails says why, and leaves no handle" $ \cpu -> do
      x <- T.placeholder cpu F32 [2]
      program <- T.compile [x] [x] Nothing
      wrong <- evaluate (T.ones cpu [3])
      before <- T.getStat cpu T.StatLiveHandles
      throws ShapeMismatch "run" (T.run program [wrong])
      T.collect cpu
      T.getStat cpu T.StatLiveHandles >>= expect "a handle was left" . (<= before)
      T.release program
      throws StaleHandle "run" (T.run program [wrong])
      T.release x,
    test "a CUDA device fits a line" $ \cpu -> withCuda $ \gpu -> do
      let x = T.copyTo gpu (floats cpu [3, 1] [1, 2, 3])
      slope <- T.newVariable (T.zeros gpu [1, 1])
      optimizer <- T.sgd [slope] 0.1
      replicateM_ 10 $ do
        w <- T.readVariable slope
        T.minimize optimizer (T.mseLoss (T.matmul x w) (3 * x)) Nothing
      T.readVariable slope >>= (`near` [3]) . T.copyTo cpu,
    test "two placeholders of one shape are distinct" $ \cpu -> do
      a <- T.placeholder cpu F32 []
      b <- T.placeholder cpu F32 []
      program <- T.compile [a, b] [a - b, b] Nothing
      results <- T.run program [T.full cpu [] 5, T.full cpu [] 2]
      T.stack results `near` [3, 2],
    test "a store saves a variable, and restores it by name" $ \cpu ->
      withTemporaryFile $ \path -> do
        weight <- T.newVariable (floats cpu [2] [1, 2])
        store <- T.newStore cpu
        T.storePutVariable store "größe" weight
        T.storeSave store path
        T.assign weight 0
        checkpoint <- T.storeLoad cpu path
        T.storeName checkpoint 0 >>= (=== "größe")
        T.storeRestore store checkpoint
        T.readVariable weight >>= (`near` [1, 2])
        fromMemory <- T.storeLoadMemory cpu =<< Bytes.readFile path
        T.storeGet fromMemory "größe" >>= (`near` [1, 2])
        throws FileError (path ++ ".absent") (T.storeLoad cpu (path ++ ".absent")),
    test "threads share a device, a lazy tensor and a program" $ \cpu -> do
      counter <- T.newVariableWith False (T.zeros cpu [])
      updates <- T.newUpdates cpu
      T.updatesAdd updates counter . (+ 1) =<< T.readVariable counter
      count <- T.compile [] [] (Just updates)
      let shared = T.sumAll (T.ones cpu [100])
      inThreads 16 $ \thread -> replicateM_ 50 $ do
        _ <- T.run count []
        T.grad (\x -> x * x * shared) (T.full cpu [] (fromIntegral thread))
          `near` [200 * fromIntegral thread]
        yield
      T.readVariable counter >>= (`near` [800])
  ]

withCuda :: (T.Device -> IO ()) -> IO ()
withCuda use = do
  count <- T.cudaDeviceCount
  driver <- lookupEnv "TENON_CUDA_DRIVER"
  if count == 0 && null driver
    then putStrLn "skipped a test: there is no CUDA device"
    else T.withDevice "cuda" use

withTemporaryFile :: (FilePath -> IO ()) -> IO ()
withTemporaryFile use = do
  folder <- getTemporaryDirectory
  bracket (openTempFile folder "tenon.safetensors") (removeFile . fst) $ \(path, file) ->
    hClose file >> use path

inThreads :: Int -> (Int -> IO ()) -> IO ()
inThreads count work = do
  outcomes <- forM [1 .. count] $ \thread -> do
    outcome <- newEmptyMVar :: IO (MVar (Either SomeException ()))
    outcome <$ forkIO (try (work thread) >>= putMVar outcome)
  mapM_ (takeMVar >=> either throwIO pure) outcomes

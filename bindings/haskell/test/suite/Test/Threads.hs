-- | Several Haskell threads on one device, with and without @-threaded@.
module Test.Threads (tests) where

import Control.Concurrent
import Control.Exception (SomeException, evaluate, onException, throwIO, try)
import Control.Monad (foldM, forM, forM_, replicateM_, when, zipWithM_, (>=>))
import Data.IORef
import qualified Data.Vector.Storable as Vector
import Harness
import Tenon (Code (..), Tensor)
import qualified Tenon as T
import qualified Tenon.Custom as Custom
import Tenon.Raw (tn_neg, tn_release)

tests :: [Test]
tests =
  [ test "two threads are in one kernel at once" $ \cpu -> do
      arrivals <- newIORef (0 :: Int)
      both <- newEmptyMVar
      double <- Custom.register cpu . doubling $ do
        count <- atomicModifyIORef' arrivals (\old -> (old + 1, old + 1))
        when (count == 2) (putMVar both ())
        readMVar both
      let use x = on double (floats cpu [1] [x]) `near` [2 * realToFrac x]
      together [use x `onException` tryPutMVar both () | x <- [1, 2]],
    test "a kernel may poll for another thread's" $ \cpu -> do
      arrivals <- newIORef (0 :: Int)
      let poll = readIORef arrivals >>= \count -> when (count < 2) (yield >> poll)
      double <- Custom.register cpu . doubling $
        atomicModifyIORef' arrivals (\old -> (old + 1, ())) >> poll
      together [on double (floats cpu [1] [x]) `near` [2 * realToFrac x] | x <- [1, 2]],
    test "hundreds of threads share a kernel that yields or sleeps" $ \cpu ->
      forM_ [yield, pause] $ \action -> do
        double <- Custom.register cpu (doubling action)
        together [on double (floats cpu [1] [x]) `near` [2 * realToFrac x] | x <- [1 .. 200]],
    test "threads take turns to update a variable through a custom op" $ \cpu -> do
      double <- Custom.register cpu (doubling pause)
      total <- T.newVariable (floats cpu [1] [1])
      updates <- T.newUpdates cpu
      T.updatesAdd updates total . on double =<< T.readVariable total
      step <- T.compile [] [] (Just updates)
      together (replicate 2 (replicateM_ 3 (T.run step [])))
      T.readVariable total >>= (`near` [64]),
    test "a kernel that calls itself is stopped" $ \cpu -> do
      self <- newEmptyMVar
      let use custom = Custom.perform custom mempty [floats cpu [1] [1]] >>= T.eval
      double <- Custom.register cpu (doubling (readMVar self >>= use))
      putMVar self double
      throws CallbackFailed "re-entered" (use double),
    test "ordered ops of two threads do not overlap" $ \cpu -> do
      events <- newIORef ""
      let note event = atomicModifyIORef' events (\old -> (old ++ event, ()))
          noting = doubling (note "(" >> pause >> note ")")
      double <- Custom.register cpu noting {Custom.ordered = True}
      together . replicate 2 . replicateM_ 2 $
        Custom.perform double mempty [floats cpu [1] [1]] >>= mapM_ (`near` [2])
      readIORef events >>= (=== "()()()()"),
    test "a long chain is computed, but never in an unsafe call" $ \cpu -> do
      T.setOption cpu T.OptionPendingNodes 4
      let x = floats cpu [2] [1, 2]
          launches = T.getStat cpu T.StatKernelLaunches
      T.withRaw x $ \raw -> foldM (\y _ -> tn_neg 0 y) raw [1 .. 10 :: Int] >>= tn_release
      launches >>= (=== 0)
      forM_ [negate, (+ 1), T.relu, fst . T.topK 2] $ \op -> do
        before <- launches
        _ <- evaluate (iterate op x !! 10)
        launches >>= expect "nothing was computed" . (> before)
  ]

-- | Blocks, which lets other threads start their calls.
pause :: IO ()
pause = threadDelay 200

-- | An op whose kernel first runs an action.
doubling :: IO () -> Custom.Op
doubling action = Custom.op "double" id $ \inputs outputs -> action >> zipWithM_ fill inputs outputs
  where
    fill x y = do
      to <- Custom.output y
      Vector.copy to . Vector.map (* (2 :: Float)) =<< Custom.input x

on :: Custom.Custom -> Tensor -> Tensor
on custom x = head (Custom.apply custom mempty [x])

-- | Runs each action in a thread of its own, and throws the first exception.
together :: [IO ()] -> IO ()
together actions = do
  outcomes <- forM actions $ \action -> do
    outcome <- newEmptyMVar
    outcome <$ forkIO (try action >>= putMVar outcome)
  forM_ outcomes (takeMVar >=> either (throwIO :: SomeException -> IO ()) pure)

-- | What the garbage collector releases, and when.
module Test.Lifetimes (tests) where

import Control.Exception (evaluate)
import Control.Monad (foldM, forM_)
import qualified Data.Vector.Storable as Vector
import Foreign
import Harness
import System.Mem (performMajorGC)
import Tenon (Code (..), Device, Tensor)
import qualified Tenon as T
import Tenon.Raw (constant, tn_error_code)
import Unsafe.Coerce (unsafeCoerce)

tests :: [Test]
tests =
  [ test "withDevice forces its result before the device closes" $ \_ -> do
      elements <- T.withDevice "cpu" $ \cpu -> pure [T.toList (floats cpu [2] [1, 2] * 2)]
      elements === [[2, 4 :: Float]],
    test "a tensor that outlives its device is stale, and its finalizer is harmless" $ \cpu -> do
      witness <- evaluate (T.ones cpu [1])
      orphan <- T.withDevice "cpu" $ \other -> pure (floats other [2, 2] [1, 2, 3, 4])
      orphan `alsoReleases` witness
      collect cpu
      isStale witness >>= (=== False)
      throws StaleHandle "add" (pure (orphan + 1))
      throws StaleHandle "rank" (pure (T.shape orphan))
      collect cpu
      isStale witness >>= (=== True),
    test "a view outlives its tensor and its device" $ \cpu -> do
      view <- T.withDevice "cpu" $ \other -> pure (T.viewVector (T.arange other 0 100000))
      collect cpu
      view === Vector.enumFromN (0 :: Int) 100000,
    test "a tensor keeps the vector that it wraps alive" $ \cpu -> do
      x <- evaluate (T.wrapVector cpu [100000] (Vector.replicate 100000 (1 :: Float)))
      collect cpu
      forM_ [2 .. 9] $ \value -> evaluate (Vector.replicate 100000 (value :: Float))
      T.sumAll x `near` [100000],
    test "an explicit release frees at once, and may be repeated" $ \cpu -> do
      variable <- T.newVariable (T.ones cpu [1])
      T.release variable >> T.release variable
      throws StaleHandle "read" (T.readVariable variable),
    test "the collector releases every handle, those of errors included" $ \cpu -> do
      forM_ [1 .. 100] $ \size -> do
        T.eval (T.split [size, 1] (T.ones cpu [size + 1] * 2))
        throws ShapeMismatch "" (pure (T.split [size, 2] (T.ones cpu [size])))
      collect cpu
      T.getStat cpu T.StatLiveHandles >>= (=== 0),
    test "a loop of pure ops that never reads keeps few handles" $ \cpu -> do
      x <- foldM (\y _ -> evaluate (y + 1)) (T.zeros cpu [4]) [1 .. 100000 :: Int]
      handles <- T.getStat cpu T.StatLiveHandles
      expect (show handles ++ " handles are live") (handles < 20000)
      x `near` replicate 4 100000,
    test "garbage is collected before it reaches the memory limit" $ \cpu -> do
      T.setOption cpu T.OptionMemoryLimit 24000000
      churn cpu 100,
    test "a program's outputs are collected before they reach the memory limit" $ \cpu -> do
      T.setOption cpu T.OptionMemoryLimit 24000000
      input <- T.placeholder cpu T.F32 [1048576]
      program <- T.compile [input] [input + 1] Nothing
      [x] <- foldM (\inputs _ -> T.run program inputs) [T.zeros cpu [1048576]] [1 .. 100 :: Int]
      T.amaxAll x `near` [100],
    test "20,000 steps that each make 4 MB stay under 500 MB resident" $ \cpu -> do
      churn cpu 20000
      status <- map words . lines <$> readFile "/proc/self/status"
      let peak = sum [read kilobytes | ["VmHWM:", kilobytes, "kB"] <- status] :: Int
      expect ("the peak is " ++ show peak ++ " kB") (peak > 4000 && peak * 1024 < 500000000)
  ]

-- | Each step computes 4 MB from the last step's, and nothing is released by hand.
churn :: Device -> Int -> IO ()
churn cpu steps = do
  let step y _ = let next = y + 1 in next <$ T.eval [next]
  x <- foldM step (T.zeros cpu [1048576]) [1 .. steps]
  T.amaxAll x `near` [fromIntegral steps]

-- The second collection runs any finalizers that the first has put off.
collect :: Device -> IO ()
collect cpu = performMajorGC >> performMajorGC >> T.collect cpu

foreign import ccall "&tn_release_later" releaseEnvironment :: FinalizerEnvPtr () ()

-- | Adds a finalizer to those of a tensor's foreign pointer, which all run together.
alsoReleases :: Tensor -> Tensor -> IO ()
alsoReleases x witness = T.withRaw witness $ \raw ->
  addForeignPtrFinalizerEnv releaseEnvironment (wordPtrToPtr (fromIntegral raw)) (unsafeCoerce x)

isStale :: Tensor -> IO Bool
isStale x = (== constant StaleHandle) <$> T.withRaw x tn_error_code

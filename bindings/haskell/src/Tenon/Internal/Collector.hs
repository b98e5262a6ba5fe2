-- | The garbage collector cannot see the memory behind a handle, so this module runs it as the
-- open devices fill.
module Tenon.Internal.Collector (watchDevice, forgetDevice, afterCall) where

import Control.Monad (when)
import Data.IORef
import Data.Int (Int64)
import System.IO.Unsafe (unsafePerformIO)
import System.Mem (performMajorGC, performMinorGC)
import Tenon.Enums (Option (OptionMemoryLimit), Stat (StatLiveBytes))
import Tenon.Raw

-- Threads race on the counters, which at worst moves a collection.
data Watched = Watched
  { device :: !RawHandle,
    -- | The fewest live bytes seen since the last major collection.
    settled :: !(IORef Int64),
    -- | Calls since deferred releases were last finished.
    calls :: !(IORef Int)
  }

watched :: IORef [Watched]
watched = unsafePerformIO (newIORef [])
{-# NOINLINE watched #-}

watchDevice :: RawHandle -> IO ()
watchDevice raw = do
  entry <- Watched raw <$> newIORef 0 <*> newIORef 0
  atomicModifyIORef' watched (\others -> (entry : others, ()))

forgetDevice :: RawHandle -> IO ()
forgetDevice raw = atomicModifyIORef' watched $ \entries ->
  let others = filter ((/= raw) . device) entries in length others `seq` (others, ())

-- | Keeps the garbage on every device bounded.
afterCall :: IO ()
afterCall = readIORef watched >>= mapM_ (\entry -> countCall entry >> checkGrowth entry)

-- Only a blocking call frees what finalizers have released, and a loop of pure ops makes none.
countCall :: Watched -> IO ()
countCall entry = do
  count <- readIORef (calls entry)
  if count < 1024 then writeIORef (calls entry) $! count + 1 else finishReleases entry

finishReleases :: Watched -> IO ()
finishReleases entry = do
  writeIORef (calls entry) 0
  tn_collect (device entry) >>= tn_release_later

checkGrowth :: Watched -> IO ()
checkGrowth entry = do
  live <- liveBytes entry
  base <- readIORef (settled entry)
  if live <= base
    then writeIORef (settled entry) live
    else do
      room <- allowance base <$> tn_get_option (device entry) (constant OptionMemoryLimit)
      when (live - base > room) $ do
        -- Most tensors die young, and a minor collection costs little however large the heap is.
        remaining <- collectWith performMinorGC entry
        when (remaining - base > room `div` 2) $
          collectWith performMajorGC entry >>= writeIORef (settled entry)

-- | How much a device may grow before a collection. In proportion to what it holds, so that
-- loading a large model takes few collections; and within half of what its limit leaves.
allowance :: Int64 -> Int64 -> Int64
allowance base limit
  | limit > 0 = min wanted ((limit - base) `div` 2)
  | otherwise = wanted
  where
    wanted = max (64 * 1024 * 1024) (base `div` 2)

-- The runtime may put off the finalizers of one collection until the next begins.
collectWith :: IO () -> Watched -> IO Int64
collectWith collection entry =
  collection >> performMinorGC >> finishReleases entry >> liveBytes entry

-- A device that another thread has just closed gives -1.
liveBytes :: Watched -> IO Int64
liveBytes entry = max 0 <$> tn_get_stat (device entry) (constant StatLiveBytes)

{-# LANGUAGE ScopedTypeVariables #-}

-- | Letting asynchronous exceptions stop a computation, which a foreign call otherwise puts off.
module Tenon.Interrupt (interruptibly) where

import Control.Concurrent (forkIOWithUnmask)
import Control.Concurrent.MVar (newEmptyMVar, putMVar, readMVar)
import Control.DeepSeq (NFData, force)
import Control.Exception
import Tenon.Internal.Error (check)
import Tenon.Internal.Handle
import Tenon.Raw

-- | Runs an action on an object, so that an asynchronous exception, such as that of
-- 'System.Timeout.timeout', stops what it computes between kernels. No variable is left half
-- updated. It takes @-threaded@ to interrupt a call that has begun.
--
-- > timeout 50000 $ interruptibly program (`run` [prompt])
--
-- The action is lent a handle of its own, and only the calls that take that handle can be stopped.
-- It is stale afterwards, so the result is forced. The exception waits for the action to end.
interruptibly :: (Object a, NFData b) => a -> (a -> IO b) -> IO b
interruptibly object action = withRaw object $ \raw -> do
  device <- tn_device_of raw
  if device == 0
    then forced object
    else bracket (checked (tn_scope_open device)) tn_release $ \scope -> do
      lent <- checked (tn_keep scope raw) >>= borrow
      forced lent `stoppedBy` (tn_scope_cancel scope >>= tn_release)
  where
    forced subject = action subject >>= evaluate . force
    checked make = make >>= \made -> made <$ check made

-- | The work has a thread of its own, which leaves this one free to take an exception.
stoppedBy :: forall a. IO a -> IO () -> IO a
stoppedBy work stop = mask $ \restore -> do
  outcome <- newEmptyMVar
  _ <- forkIOWithUnmask $ \unmask -> try (unmask work) >>= putMVar outcome
  result <- restore (readMVar outcome) `onException` uninterruptibleMask_ (stop >> readMVar outcome)
  either throwIO pure (result :: Either SomeException a)

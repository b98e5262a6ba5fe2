-- | Without @-threaded@, other Haskell threads run while a custom op's callback does, and their
-- calls nest on the stack of the call that it runs in. The library cannot make one of those wait
-- for the call beneath it, so a call that might have to waits here instead.
--
-- Nor can a call return while another is above it. So a new call first lets the topmost one go as
-- far as it can, and does not bury a thread that its own kernel may wait for.
module Tenon.Internal.Nesting (allowFor, asCallback, reading, updating) where

import Control.Concurrent (MVar, newMVar, putMVar, rtsSupportsBoundThreads, takeMVar)
import Control.Exception (bracket_, mask_)
import Control.Monad (unless, when)
import Data.IORef
import Data.List (delete)
import GHC.Conc
import System.IO.Unsafe (unsafePerformIO)
import Tenon.Internal.Argument (Call (..))

-- | The most demanding custom op that has been registered.
data Ops = NoOps | PureOps | OrderedOps
  deriving (Eq, Ord)

-- | A thread that is in the library, or that the library is waiting for.
data Frame = InCall ThreadId | InCallback ThreadId
  deriving (Eq)

data Gate = Gate
  { ops :: IORef Ops,
    -- | The newest first.
    frames :: IORef [Frame],
    exclusive :: MVar (),
    -- | How many more calls the stack has room for.
    room :: TVar Int
  }

gate :: Gate
gate = unsafePerformIO $ Gate <$> newIORef NoOps <*> newIORef [] <*> newMVar () <*> newTVarIO 16
{-# NOINLINE gate #-}

-- | Prepares for a custom op, given whether it is ordered.
allowFor :: Bool -> IO ()
allowFor ordered =
  unless rtsSupportsBoundThreads $ change (ops gate) (max (if ordered then OrderedOps else PureOps))

-- | Runs the body of a callback.
asCallback :: IO a -> IO a
asCallback body
  | rtsSupportsBoundThreads = body
  | otherwise = do
      frame <- InCallback <$> myThreadId
      bracket_ (enter frame) (leave frame) body

enter, leave :: Frame -> IO ()
enter = change (frames gate) . (:)
leave = change (frames gate) . delete

change :: IORef a -> (a -> a) -> IO ()
change reference f = atomicModifyIORef' reference (\old -> (f old, ()))

-- | For a call that computes. Those may overlap, unless an op must keep its place in an order.
reading :: Call (IO a) -> Call (IO a)
reading = admitted (\registered -> if registered == OrderedOps then alone else together)

-- | For a call that may update variables.
updating :: Call (IO a) -> Call (IO a)
updating = admitted (const alone)
{-# INLINE updating #-}

admitted :: (Ops -> IO a -> IO a) -> Call (IO a) -> Call (IO a)
admitted policy (Call lend) = Call $ \use -> lend $ \made -> use $ do
  registered <- readIORef (ops gate)
  if registered == NoOps then made else framed (policy registered) made
{-# INLINE admitted #-}

-- A callback's own calls are part of one that has been admitted.
framed :: (IO a -> IO a) -> IO a -> IO a
framed policy made = mask_ $ do
  self <- myThreadId
  isFree <- elem (InCallback self) <$> readIORef (frames gate)
  let after entering = entering (InCall self) *> made <* leave (InCall self)
  if isFree then after enter else policy (after enterLast)

-- | Enters once the topmost call has returned, or is in a callback that is blocked. A callback may
-- also wait by polling, so this gives way only so many times.
enterLast :: Frame -> IO ()
enterLast frame = attempt (100 :: Int)
  where
    attempt 0 = enter frame
    attempt patience = do
      seen <- readIORef (frames gate)
      isStill <- case seen of
        [] -> pure True
        InCall _ : _ -> pure False
        InCallback thread : _ -> (/= ThreadRunning) <$> threadStatus thread
      hasEntered <- atomicModifyIORef' (frames gate) $ \now ->
        if isStill && now == seen then (frame : now, True) else (now, False)
      unless hasEntered (yield >> attempt (patience - 1))

-- A foreign call throws nothing, so these need no handler. One would make an interruption the value
-- of a pure caller's thunk for good.
alone, together :: IO a -> IO a
alone made = takeMVar (exclusive gate) *> made <* putMVar (exclusive gate) ()
together made = adjust (-1) *> made <* adjust 1
  where
    adjust by = atomically $ do
      left <- (+ by) <$> readTVar (room gate)
      when (left < 0) retry
      writeTVar (room gate) left

-- | Without @-threaded@, other Haskell threads run while a custom op's callback does, and their
-- calls nest on the stack of the call that it runs in. The library cannot make one of those wait
-- for the call beneath it, so a call that might have to waits here instead.
module Tenon.Internal.Nesting (allowFor, asCallback, reading, updating) where

import Control.Concurrent
import Control.Exception (bracket_, mask_)
import Control.Monad (unless, when)
import Data.IORef
import Data.List (delete)
import GHC.Conc (TVar, atomically, newTVarIO, readTVar, retry, writeTVar)
import System.IO.Unsafe (unsafePerformIO)
import Tenon.Internal.Argument (Call (..))

-- | The most demanding custom op that has been registered.
data Ops = NoOps | PureOps | OrderedOps
  deriving (Eq, Ord)

data Gate = Gate
  { ops :: IORef Ops,
    -- | The threads that run callbacks. Their calls are part of one that has been admitted.
    callbacks :: IORef [ThreadId],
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
      self <- myThreadId
      bracket_ (change (callbacks gate) (self :)) (change (callbacks gate) (delete self)) body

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
  isFree <-
    if registered == NoOps then pure True else elem <$> myThreadId <*> readIORef (callbacks gate)
  if isFree then made else mask_ (policy registered made)
{-# INLINE admitted #-}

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

-- | The two sources of history: variables and watches. A program's results have none, and the
-- library cannot be asked whether a tensor has any, so the sources are noted here for 'Tenon.jit'.
module Tenon.History (newVariable, newVariableWith, watch, unwatch, mayHaveHistory) where

import Control.Monad (void, when)
import Data.Bits (popCount)
import Data.IORef
import Data.Set (Set)
import qualified Data.Set as Set
import System.IO.Unsafe (unsafePerformIO)
import Tenon.Handles (Variable)
import Tenon.Internal.Argument ((#))
import qualified Tenon.Internal.Call as C
import Tenon.Internal.Device (Device)
import Tenon.Internal.Handle (withRaw)
import Tenon.Internal.Tensor (Tensor)
import Tenon.Raw

-- | A variable that starts with the value of @initial@. A trainable one has a gradient.
--
-- > newVariable initial
newVariable :: Tensor -> IO Variable
newVariable = newVariableWith True

-- | 'Tenon.newVariable' is this with @trainable = True@.
--
-- > newVariableWith trainable initial
newVariableWith :: Bool -> Tensor -> IO Variable
newVariableWith trainable initial = do
  variable <- C.handle . C.reading $ C.unowned tn_variable # initial # trainable
  -- Its reads and its optimizer may outlive this handle, so the note lasts as long as the device.
  variable <$ (withRaw variable tn_device_of >>= note)

-- | The same value under a new watch, so that results keep their history and can be differentiated
-- by it.
watch :: Tensor -> IO Tensor
watch x = do
  watched <- C.recorded $ C.unowned tn_watch # x
  watched <$ withRaw watched note

-- | Ends a watch. Results then keep history only for other watches and for trainable variables.
unwatch :: Tensor -> IO ()
unwatch watched = C.status (C.call tn_unwatch # watched) >> withRaw watched forget

-- | Whether a device has ever had a variable, or has a watched tensor now.
mayHaveHistory :: Device -> IO Bool
mayHaveHistory device = withRaw device $ \raw -> elem raw <$> owners

-- Numbers keep nothing alive. So a watch that an exception left active is collected in time, and
-- its number is then on no device.
sources :: IORef (Set RawHandle)
sources = unsafePerformIO (newIORef Set.empty)
{-# NOINLINE sources #-}

-- | The device of each source. It forgets those that have none.
owners :: IO [RawHandle]
owners = do
  noted <- Set.toList <$> readIORef sources
  devices <- mapM tn_device_of noted
  devices <$ mapM_ forget [raw | (raw, 0) <- zip noted devices]

note, forget :: RawHandle -> IO ()
note raw = do
  count <- atomicModifyIORef' sources (\old -> (Set.insert raw old, Set.size old))
  -- Looking each time the set doubles bounds it, even where watches are never ended.
  when (count >= 64 && popCount count == 1) (void owners)
forget raw = atomicModifyIORef' sources (\old -> (Set.delete raw old, ()))

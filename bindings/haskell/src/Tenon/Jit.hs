-- | Compiling a pure function on first use.
module Tenon.Jit (jit) where

import Control.Monad (filterM)
import Data.IORef
import Data.List (find)
import Data.Maybe (isJust)
import Tenon.Enums (DType, Option (OptionConvKernel, OptionMath))
import Tenon.Functions.Settings (getOption)
import Tenon.Handles (Program)
import Tenon.History (mayHaveHistory)
import Tenon.Internal.Argument
import qualified Tenon.Internal.Call as C
import Tenon.Internal.Device (Device, deviceOf)
import Tenon.Internal.Dim (Dim)
import Tenon.Internal.Handle
import Tenon.Internal.Tensor
import Tenon.Internal.Trace
import Tenon.Program (run)
import Tenon.Raw
import Tenon.Structure

-- | The device, its choices, and the arguments' types.
type Key = (RawHandle, [Int], [(DType, [Dim])])

-- | A program, with the placeholders and the result from which it was made.
data Compiled a b = Compiled {key :: Key, inputs :: a, outputs :: b, program :: Program}

-- | The same function, recorded and compiled once for each device, math mode and set of argument
-- types. The programs belong to the value @jit f@, so name that once and use it many times.
--
-- A program's results have no history. So this just calls the function on placeholders, as under
-- 'Tenon.vmap'; while a tensor is watched, as under 'Tenon.grad'; and on a device where a variable
-- has been made.
jit :: (Layout a, Tensors b) => (a -> b) -> a -> b
jit f = C.purely $ (\cache -> C.purely . apply cache f) <$> newIORef []
{-# NOINLINE jit #-}

apply :: (Layout a, Tensors b) => IORef [Compiled a b] -> (a -> b) -> a -> IO b
apply cache f arguments = deviceAmong arguments >>= maybe (pure (f arguments)) on
  where
    on device = do
      xs <- settle device arguments
      isPlain <- mayHaveHistory device >>= \may -> if may then pure False else computes (leaves xs)
      found <- if isPlain then programFor cache f device xs else pure Nothing
      case found of
        Just compiled -> withLeaves (outputs compiled) <$> run (program compiled) (leaves xs)
        Nothing -> settle device (f xs)

programFor ::
  (Layout a, Tensors b) =>
  IORef [Compiled a b] ->
  (a -> b) ->
  Device ->
  a ->
  IO (Maybe (Compiled a b))
programFor cache f device xs = do
  choices <- mapM (getOption device) [OptionMath, OptionConvKernel]
  let wanted = (unsafeRaw device, choices, [(dtype x, dims x) | x <- leaves xs])
  known <- readIORef cache
  case find (\each -> key each == wanted && isAlike (inputs each) xs) known of
    Just compiled -> pure (Just compiled)
    Nothing -> do
      placeholders <- whole device xs
      result <- settle device (f placeholders)
      made <- fmap (Compiled wanted placeholders result) <$> compiles placeholders result
      -- Threads may race here, which at worst compiles a program again.
      open <- filterM (fmap isJust . deviceOf . program) =<< readIORef cache
      made <$ mapM_ (writeIORef cache . (: open)) made

-- These two fail for what depends on an outer placeholder, and any other failure comes again from
-- the function itself. They look at the outcome because pure code may not catch an exception.

computes :: [Tensor] -> IO Bool
computes xs = do
  outcome <- C.plain . C.reading $ C.call tn_eval ## xs
  (outcome == 0) <$ tn_release_later outcome

compiles :: (Tensors a, Tensors b) => a -> b -> IO (Maybe Program)
compiles placeholders result = do
  raw <- C.plain . C.updating $ C.unowned tn_compile ## from ## to # (Nothing :: Maybe Handle)
  code <- tn_error_code raw
  if code == 0 then Just <$> adopt raw else Nothing <$ tn_release_later raw
  where
    (from, to) = (leaves placeholders, leaves result)

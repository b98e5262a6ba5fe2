-- | Compiling a pure function on first use.
module Tenon.Jit (jit) where

import Control.Monad (filterM)
import Data.IORef
import Data.List (find)
import Data.Maybe (isJust)
import Tenon.Enums (DType, Option (OptionConvKernel, OptionGrad, OptionMath))
import Tenon.Functions.Settings (getOption)
import Tenon.Functions.Tensors (isConstant)
import Tenon.Handles (Program)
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

-- | The same function, compiled once for each device, math mode and set of argument types. The
-- programs belong to the value @jit f@, so name that once and use it many times.
--
-- A program's results have no history, and it reads variables afresh. So this just calls the
-- function unless its arguments, and what its results capture, are constant: see 'Tenon.isConstant'.
jit :: (Layout a, Tensors b) => (a -> b) -> a -> b
jit f = C.purely $ (\cache -> C.purely . apply cache f) <$> newIORef []
{-# NOINLINE jit #-}

apply :: (Layout a, Tensors b) => IORef [Compiled a b] -> (a -> b) -> a -> IO b
apply cache f arguments = deviceAmong arguments >>= maybe (pure (f arguments)) on
  where
    on device = do
      xs <- settle device arguments
      ifConstant xs (applyToConstants cache f device xs) (settle device (f xs))

applyToConstants ::
  (Layout a, Tensors b) => IORef [Compiled a b] -> (a -> b) -> Device -> a -> IO b
applyToConstants cache f device xs = do
  choices <- mapM (getOption device) [OptionGrad, OptionMath, OptionConvKernel]
  let wanted = (unsafeRaw device, choices, [(dtype x, dims x) | x <- leaves xs])
  known <- readIORef cache
  case find (\each -> key each == wanted && isAlike (inputs each) xs) known of
    Just compiled -> through compiled
    Nothing -> do
      -- A result of placeholders is never constant, so only this shows what the function captures.
      plain <- settle device (f xs)
      made <- ifConstant plain (remember wanted) (pure Nothing)
      maybe (pure plain) through made
  where
    through compiled = withLeaves (outputs compiled) <$> run (program compiled) (leaves xs)
    remember wanted = do
      placeholders <- whole device xs
      result <- settle device (f placeholders)
      made <- fmap (Compiled wanted placeholders result) <$> compiles placeholders result
      -- Threads may race here, which at worst compiles a program again.
      open <- filterM (fmap isJust . deviceOf . program) =<< readIORef cache
      made <$ mapM_ (writeIORef cache . (: open)) made

ifConstant :: Tensors a => a -> IO b -> IO b -> IO b
ifConstant xs yes no = do
  answers <- mapM isConstant (leaves xs)
  if and answers then yes else no

-- | Nothing for a function that no program can hold. It looks at the outcome because pure code may
-- not catch an exception.
compiles :: (Tensors a, Tensors b) => a -> b -> IO (Maybe Program)
compiles placeholders result = do
  raw <- C.plain . C.updating $ C.unowned tn_compile ## from ## to # (Nothing :: Maybe Handle)
  code <- tn_error_code raw
  if code == 0 then Just <$> adopt raw else Nothing <$ tn_release_later raw
  where
    (from, to) = (leaves placeholders, leaves result)

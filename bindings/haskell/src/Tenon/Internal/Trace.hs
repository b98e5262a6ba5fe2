-- | Calls a closure on placeholders.
--
-- Nothing here catches exceptions: the collector releases what a failure leaves, and a handler
-- would make an interruption the value of a pure caller's thunk for good.
module Tenon.Internal.Trace
  ( deviceAmong,
    placed,
    settle,
    whole,
    sliced,
    traced,
    callOnce,
  )
where

import Control.Exception (evaluate)
import Data.Foldable (asum)
import Tenon.Enums (Code (InvalidArgument), DType (F32, F64))
import Tenon.Functions.Create (fullWith)
import Tenon.Functions.Functions (newFunction)
import Tenon.Functions.Programs (placeholder)
import Tenon.Functions.Tensors (isWeak)
import Tenon.Handles (Function)
import Tenon.Internal.Device (Device, deviceOf)
import Tenon.Internal.Error (failWith)
import Tenon.Internal.Handle (release)
import Tenon.Internal.Tensor
import Tenon.Structure

-- | The device of the first tensor that is not a literal.
deviceAmong :: Tensors a => a -> IO (Maybe Device)
deviceAmong = fmap asum . mapM deviceOf . leaves

-- | The arguments' device, and the arguments as 'settle' gives them. It takes the caller's name.
placed :: Tensors a => String -> a -> IO (Device, a)
placed name arguments = do
  -- A released tensor has no device either, and this throws for one.
  mapM_ (evaluate . dtype) (leaves arguments)
  device <- maybe (failWith InvalidArgument complaint) pure =<< deviceAmong arguments
  (,) device <$> settle device arguments
  where
    complaint = name ++ ": no argument is on a device; make a literal with `full device []`"

-- | Makes each weak scalar an ordinary tensor. It also forces them all, since whatever is recorded
-- after a closure's first placeholder counts as the closure's own work.
settle :: Tensors a => Device -> a -> IO a
settle device = traverseTensors (evaluate . strong)
  where
    strong x
      | isWeak x = fullWith (if dtype x == F64 then F32 else dtype x) device [] x
      | otherwise = x

-- | New placeholders like the tensors, or like their slices along axis 0.
whole, sliced :: Tensors a => Device -> a -> IO a
whole device = traverseTensors (\x -> placeholder device (dtype x) (dims x))
sliced device = traverseTensors (\x -> placeholder device (dtype x) (drop 1 (dims x)))

-- | A closure as a function, and its result for the placeholders that an action makes. Those are
-- left to the collector, since a lazy field of the result may still ask for their shapes.
traced :: (Tensors a, Tensors b) => (a -> b) -> IO a -> IO (Function, b)
traced closure newPlaceholders = do
  -- A rehearsal forces what the closure captures. A lazy capture would otherwise count as its own
  -- work: a shared draw would be refused, and a shared activation computed again.
  mapM_ evaluate . leaves . closure =<< newPlaceholders
  placeholders <- newPlaceholders
  let result = closure placeholders
  function <- newFunction (leaves placeholders) (leaves result) Nothing
  pure (function, result)

-- | Calls and releases what 'traced' gave. The outputs take the places of its result's tensors.
callOnce :: Tensors b => (Function -> IO [Tensor]) -> (Function, b) -> IO b
callOnce use (function, result) = withLeaves result <$> use function <* release function

{-# LANGUAGE MonoLocalBinds #-}

-- | Loops, branches, batching and recomputation, over pure functions.
--
-- Each records its closure on placeholders, however often it is to run. What else the closure uses
-- is captured, and gets gradients too. A literal among the arguments becomes an @F32@ or @I64@ on
-- the others' device.
module Tenon.Control (vmap, scan, scanReverse, scanN, whileLoop, cond, recompute) where

import Control.Monad (when)
import Tenon.Enums (Code (InvalidArgument))
import Tenon.Functions.Functions
import Tenon.Internal.Call (purely)
import Tenon.Internal.Error (failWith)
import Tenon.Internal.Handle (release)
import Tenon.Internal.Size (Size)
import Tenon.Internal.Tensor (Tensor)
import Tenon.Internal.Trace
import Tenon.Structure

-- | Applies a function to each slice along axis 0 of all the tensors, as batched ops, and stacks
-- the results. What it captures is the same for every example.
vmap :: (Tensors a, Tensors b) => (a -> b) -> a -> b
vmap f arguments = purely $ do
  (device, xs) <- placed "vmap" arguments
  traced f (sliced device xs) >>= callOnce (`functionVmap` leaves xs)

-- | 'Data.List.mapAccumL' along axis 0: the last state, and each step's output, stacked. The state
-- keeps its types and shapes.
scan :: (Tensors s, Tensors a, Tensors b) => (s -> a -> (s, b)) -> s -> a -> (s, b)
scan = scanning (-1 :: Int) False

-- | 'scan' from the last slice to the first. Each output keeps its slice's position.
scanReverse :: (Tensors s, Tensors a, Tensors b) => (s -> a -> (s, b)) -> s -> a -> (s, b)
scanReverse = scanning (-1 :: Int) True

-- | 'scan' for so many steps, with nothing to slice.
scanN :: (Size count, Tensors s, Tensors b) => count -> (s -> (s, b)) -> s -> (s, b)
scanN count step initial = scanning count False (\state () -> step state) initial ()

scanning ::
  (Size count, Tensors s, Tensors a, Tensors b) =>
  count ->
  Bool ->
  (s -> a -> (s, b)) ->
  s ->
  a ->
  (s, b)
scanning count isReversed step initial inputs = purely $ do
  (device, (state, xs)) <- placed "scan" (initial, inputs)
  let placeholders = (,) <$> whole device state <*> sliced device xs
  body@(_, (next, _)) <- traced (uncurry step) placeholders
  -- The library sees one list, in which an output could pass for a part of the state.
  let (carried, given) = (length (leaves state), length (leaves next))
  when (given /= carried) . failWith InvalidArgument $
    "scan: the state has " ++ show carried ++ " tensors, but the body gives " ++ show given
  callOnce (\f -> functionScanWith count isReversed f (leaves (state, xs)) carried) body

-- | Applies a function to a state for as long as the condition gives one true element. It has no
-- gradient.
whileLoop :: Tensors s => (s -> Tensor) -> (s -> s) -> s -> s
whileLoop condition step initial = purely $ do
  (device, state) <- placed "whileLoop" initial
  (test, _) <- traced condition (whole device state)
  body <- traced step (whole device state)
  callOnce (\f -> functionWhileLoop f test (leaves state)) body <* release test

-- | @cond predicate ifTrue ifFalse x@ runs only the branch that the predicate's one element
-- chooses. Both give the same types and shapes.
cond :: (Tensors a, Tensors b) => Tensor -> (a -> b) -> (a -> b) -> a -> b
cond predicate ifTrue ifFalse operands = purely $ do
  -- The predicate is an input too, so that a branch with no operands has a placeholder.
  (device, inputs@(flag, _)) <- placed "cond" (predicate, operands)
  first <- traced (ifTrue . snd) (whole device inputs)
  (second, _) <- traced (ifFalse . snd) (whole device inputs)
  callOnce (\f -> functionCond f second flag (leaves inputs)) first <* release second

-- | A function's result, for which differentiation keeps only the arguments and computes the rest
-- again, with the same random draws.
recompute :: (Tensors a, Tensors b) => (a -> b) -> a -> b
recompute f arguments = purely $ do
  (device, xs) <- placed "recompute" arguments
  traced f (whole device xs) >>= callOnce (\g -> functionRecompute g (leaves xs) Nothing)

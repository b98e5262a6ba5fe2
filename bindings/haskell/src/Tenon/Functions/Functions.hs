-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Functions, loops and branches.
--
-- A function is a graph between placeholders and results. It captures whatever else it reads,
-- which gets gradients too, and each call reads afresh the variables beneath that. Calls only
-- record.
module Tenon.Functions.Functions
  ( newFunction,
    functionInputCount,
    functionOutputCount,
    functionCall,
    functionRecompute,
    functionVmap,
    functionScan,
    functionScanWith,
    functionWhileLoop,
    functionCond,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The function from the placeholders in @inputs@ to the @results@, with any updates. Its own work
-- is what was recorded after the first of those placeholders was made.
--
-- > newFunction inputs results updates
newFunction :: [Tensor] -> [Tensor] -> Maybe Updates -> IO Function
newFunction inputs results updates =
  C.handle . C.updating $ C.unowned tn_function_new ## inputs ## results # updates

-- | How many inputs a call takes.
--
-- > functionInputCount function
functionInputCount :: Function -> IO Int
functionInputCount function =
  C.integer "function_input_count" (Just function) $ C.call tn_function_input_count # function

-- | How many outputs a call gives.
--
-- > functionOutputCount function
functionOutputCount :: Function -> IO Int
functionOutputCount function =
  C.integer "function_output_count" (Just function) $ C.call tn_function_output_count # function

-- | Records the function again over @inputs@, and adds its updates to @updates@.
--
-- > functionCall function inputs updates
functionCall :: Function -> [Tensor] -> Maybe Updates -> IO [Tensor]
functionCall function inputs updates = do
  total <- C.integer "function_call" (Just function) $ C.call tn_function_output_count # function
  C.handles total $ \place ->
    C.updating $ C.unowned tn_function_call # function ## inputs # updates # place 0 # C.size total

-- | Calls the function so that differentiation keeps only the inputs and computes the rest again,
-- with the same random draws. The updates are added once.
--
-- > functionRecompute function inputs updates
functionRecompute :: Function -> [Tensor] -> Maybe Updates -> IO [Tensor]
functionRecompute function inputs updates = do
  total <- C.integer "recompute" (Just function) $ C.call tn_function_output_count # function
  C.handles total $ \place ->
    C.updating $ C.unowned tn_recompute # function ## inputs # updates # place 0 # C.size total

-- | Applies the function to each slice along axis 0 of all the inputs, as batched ops, and stacks
-- each output. What it captures is the same for every example.
--
-- > functionVmap function inputs
functionVmap :: Function -> [Tensor] -> IO [Tensor]
functionVmap function inputs = do
  total <- C.integer "vmap" (Just function) $ C.call tn_function_output_count # function
  C.handles total $ \place ->
    C.reading $ C.unowned tn_vmap # function ## inputs # place 0 # C.size total

-- | Runs @body@ @length@ times. The first @carried@ inputs and outputs are its state, which keeps
-- its types. The other inputs are sliced along axis 0, and the other outputs are stacked. A
-- @length@ of -1 is that of the sliced inputs. With @reverse@, it goes from the last slice to the
-- first.
--
-- > functionScan body inputs carried
functionScan :: Function -> [Tensor] -> Int -> IO [Tensor]
functionScan = functionScanWith (-1 :: Int) False

-- | 'Tenon.functionScan' is this with @length = -1@ and @reverse = False@.
--
-- > functionScanWith length reverse body inputs carried
functionScanWith :: Size length => length -> Bool -> Function -> [Tensor] -> Int -> IO [Tensor]
functionScanWith length reverse body inputs carried = do
  total <- C.integer "scan" (Just body) $ C.call tn_function_output_count # body
  C.handles total $ \place ->
    C.reading $ C.unowned tn_scan # body ## inputs # carried # C.dimension length # reverse
      # place 0 # C.size total

-- | Replaces the state @inputs@ by what @body@ gives for it, for as long as @condition@ gives one
-- true element. It has no gradient.
--
-- > functionWhileLoop body condition inputs
functionWhileLoop :: Function -> Function -> [Tensor] -> IO [Tensor]
functionWhileLoop body condition inputs = do
  total <- C.integer "while_loop" (Just body) $ C.call tn_function_output_count # body
  C.handles total $ \place ->
    C.reading $ C.unowned tn_while_loop # body # condition ## inputs # place 0 # C.size total

-- | Runs @ifTrue@ on the inputs if the one element of @predicate@ is true, and otherwise @ifFalse@.
-- Their outputs have the same types.
--
-- > functionCond ifTrue ifFalse predicate inputs
functionCond :: Function -> Function -> Tensor -> [Tensor] -> IO [Tensor]
functionCond ifTrue ifFalse predicate inputs = do
  total <- C.integer "cond" (Just ifTrue) $ C.call tn_function_output_count # ifTrue
  C.handles total $ \place ->
    C.reading $ C.unowned tn_cond # ifTrue # ifFalse # predicate ## inputs # place 0 # C.size total

-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Indexing.
--
-- Reading and writing at positions that tensors give. Indices have any integer type. One that is
-- out of range, as every negative one is, fails the evaluation with 'Tenon.IndexOutOfRange'.
-- Writes to one element apply in the indices' row-major order, and what is written is cast to the
-- type of @x@.
module Tenon.Functions.Indexing
  ( indexSelect,
    indexSelectWith,
    indexAdd,
    indexAddWith,
    embedding,
    embeddingWith,
    takeAlongAxis,
    putAlongAxis,
    putAlongAxisWith,
    oneHot,
    oneHotWith,
    dynamicSlice,
    dynamicUpdateSlice,
    gather,
    scatter,
    scatterWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The slices of @x@ at @indices@ along @axis@, which is replaced by all the axes of @indices@.
--
-- > indexSelect x indices
indexSelect :: Tensor -> Tensor -> Tensor
indexSelect = indexSelectWith 0

-- | 'Tenon.indexSelect' is this with @axis = 0@.
--
-- > indexSelectWith axis x indices
indexSelectWith :: Int -> Tensor -> Tensor -> Tensor
indexSelectWith axis x indices =
  C.purely . C.recorded $ C.unowned tn_index_select # x # indices # axis

-- | @x@ with @source@ added to the slices that 'Tenon.indexSelect' would choose. @source@
-- broadcasts to their shape.
--
-- > indexAdd x indices source
indexAdd :: Tensor -> Tensor -> Tensor -> Tensor
indexAdd = indexAddWith 0

-- | 'Tenon.indexAdd' is this with @axis = 0@.
--
-- > indexAddWith axis x indices source
indexAddWith :: Int -> Tensor -> Tensor -> Tensor -> Tensor
indexAddWith axis x indices source =
  C.purely . C.recorded $ C.unowned tn_index_add # x # indices # source # axis

-- | The rows of @weight@ at @indices@. The row @paddingIndex@ gets no gradient; -1 means none.
--
-- > embedding weight indices
embedding :: Tensor -> Tensor -> Tensor
embedding = embeddingWith (-1)

-- | 'Tenon.embedding' is this with @paddingIndex = -1@.
--
-- > embeddingWith paddingIndex weight indices
embeddingWith :: Int -> Tensor -> Tensor -> Tensor
embeddingWith paddingIndex weight indices =
  C.purely . C.recorded $ C.unowned tn_embedding # weight # indices # paddingIndex

-- | One element along @axis@ for each index. @indices@ has the rank of @x@, and the two broadcast
-- on the other axes.
--
-- > takeAlongAxis axis x indices
takeAlongAxis :: Int -> Tensor -> Tensor -> Tensor
takeAlongAxis axis x indices =
  C.purely . C.recorded $ C.unowned tn_take_along_axis # x # indices # axis

-- | @x@ with @values@ written where 'Tenon.takeAlongAxis' would read. @values@ broadcasts to the
-- indices.
--
-- > putAlongAxis axis x indices values
putAlongAxis :: Int -> Tensor -> Tensor -> Tensor -> Tensor
putAlongAxis = putAlongAxisWith ScatterSet

-- | 'Tenon.putAlongAxis' is this with @mode = ScatterSet@.
--
-- > putAlongAxisWith mode axis x indices values
putAlongAxisWith :: ScatterMode -> Int -> Tensor -> Tensor -> Tensor -> Tensor
putAlongAxisWith mode axis x indices values =
  C.purely . C.recorded $ C.unowned tn_put_along_axis # x # indices # values # axis
    # C.constant mode

-- | Adds a last axis of @classes@ elements, which are 1 at each index and 0 elsewhere.
--
-- > oneHot classes indices
oneHot :: Size classes => classes -> Tensor -> Tensor
oneHot = oneHotWith I64

-- | 'Tenon.oneHot' is this with @dtype = I64@.
--
-- > oneHotWith dtype classes indices
oneHotWith :: Size classes => DType -> classes -> Tensor -> Tensor
oneHotWith dtype classes indices =
  C.purely . C.recorded $ C.unowned tn_one_hot # indices # C.dimension classes # C.constant dtype

-- | The block of the given sizes that begins at @starts@, a vector with an entry for each axis.
-- Other starts use the same plan.
--
-- > dynamicSlice sizes x starts
dynamicSlice :: Size sizes => [sizes] -> Tensor -> Tensor -> Tensor
dynamicSlice sizes x starts =
  C.purely . C.recorded $ C.unowned tn_dynamic_slice # x # starts ## C.dimensions sizes

-- | @x@ with @update@ written into the block that begins at @starts@.
--
-- > dynamicUpdateSlice x update starts
dynamicUpdateSlice :: Tensor -> Tensor -> Tensor -> Tensor
dynamicUpdateSlice x update starts =
  C.purely . C.recorded $ C.unowned tn_dynamic_update_slice # x # update # starts

-- | StableHLO's 'Tenon.gather': a window of @sliceSizes@ at each index vector. The lists are its
-- @offsetDims@, @collapsedSliceDims@, @operandBatchingDims@, @startIndicesBatchingDims@ and
-- @startIndexMap@.
--
-- > gather offsetAxes collapsedAxes operandBatchAxes indexBatchAxes indexMap indexVectorAxis
-- >   sliceSizes x indices
gather ::
  Size sliceSizes => [Int] -> [Int] -> [Int] -> [Int] -> [Int] -> Int -> [sliceSizes] -> Tensor ->
  Tensor -> Tensor
gather offsetAxes collapsedAxes operandBatchAxes indexBatchAxes indexMap indexVectorAxis sliceSizes
  x indices =
  C.purely . C.recorded $ C.unowned tn_gather # x # indices ## offsetAxes ## collapsedAxes
    ## operandBatchAxes ## indexBatchAxes ## indexMap # indexVectorAxis ## C.dimensions sliceSizes

-- | StableHLO's 'Tenon.scatter': @x@ with a window of @updates@ written at each index vector. The
-- lists are its @updateWindowDims@, @insertedWindowDims@, @inputBatchingDims@,
-- @scatterIndicesBatchingDims@ and @scatterDimsToOperandDims@.
--
-- > scatter windowAxes insertedAxes operandBatchAxes indexBatchAxes indexMap indexVectorAxis x
-- >   indices updates
scatter :: [Int] -> [Int] -> [Int] -> [Int] -> [Int] -> Int -> Tensor -> Tensor -> Tensor -> Tensor
scatter = scatterWith ScatterSet

-- | 'Tenon.scatter' is this with @mode = ScatterSet@.
--
-- > scatterWith mode windowAxes insertedAxes operandBatchAxes indexBatchAxes indexMap
-- >   indexVectorAxis x indices updates
scatterWith ::
  ScatterMode -> [Int] -> [Int] -> [Int] -> [Int] -> [Int] -> Int -> Tensor -> Tensor -> Tensor ->
  Tensor
scatterWith mode windowAxes insertedAxes operandBatchAxes indexBatchAxes indexMap indexVectorAxis x
  indices updates =
  C.purely . C.recorded $ C.unowned tn_scatter # x # indices # updates ## windowAxes ## insertedAxes
    ## operandBatchAxes ## indexBatchAxes ## indexMap # indexVectorAxis # C.constant mode

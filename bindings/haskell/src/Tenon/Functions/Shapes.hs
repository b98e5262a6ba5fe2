-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Views.
--
-- Ops that rearrange or choose elements, and copy nothing. Sizes and bounds may be symbolic.
module Tenon.Functions.Shapes
  ( reshape,
    flatten,
    flattenWith,
    unflatten,
    squeeze,
    unsqueeze,
    permute,
    transpose,
    transposeWith,
    moveAxis,
    broadcastTo,
    broadcastInDim,
    slice,
    sliceWith,
    sliceAxis,
    sliceAxisWith,
    narrow,
    select,
    split,
    splitWith,
    reverse,
    extractDiag,
    extractDiagWith,
    shapeOf,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The elements of @x@, in row-major order, in another shape. One size may be -1, and is then
-- worked out from the rest.
--
-- > reshape shape x
reshape :: Size shape => [shape] -> Tensor -> Tensor
reshape shape x = C.purely . C.recorded $ C.unowned tn_reshape # x ## C.dimensions shape

-- | Merges the axes from @firstAxis@ to @lastAxis@, both included.
--
-- > flatten x
flatten :: Tensor -> Tensor
flatten = flattenWith 0 (-1)

-- | 'Tenon.flatten' is this with @firstAxis = 0@ and @lastAxis = -1@.
--
-- > flattenWith firstAxis lastAxis x
flattenWith :: Int -> Int -> Tensor -> Tensor
flattenWith firstAxis lastAxis x =
  C.purely . C.recorded $ C.unowned tn_flatten # x # firstAxis # lastAxis

-- | Splits @axis@ into axes of the given sizes, of which one may be -1.
--
-- > unflatten axis sizes x
unflatten :: Size sizes => Int -> [sizes] -> Tensor -> Tensor
unflatten axis sizes x =
  C.purely . C.recorded $ C.unowned tn_unflatten # x # axis ## C.dimensions sizes

-- | Drops @axes@, each of which must have size 1. No axes drop nothing, whatever the sizes.
--
-- > squeeze axes x
squeeze :: [Int] -> Tensor -> Tensor
squeeze axes x = C.purely . C.recorded $ C.unowned tn_squeeze # x ## axes

-- | Inserts an axis of size 1, which is the result's @axis@.
--
-- > unsqueeze axis x
unsqueeze :: Int -> Tensor -> Tensor
unsqueeze axis x = C.purely . C.recorded $ C.unowned tn_unsqueeze # x # axis

-- | Reorders the axes: the result's axis @i@ is axis @axes[i]@ of @x@.
--
-- > permute axes x
permute :: [Int] -> Tensor -> Tensor
permute axes x = C.purely . C.recorded $ C.unowned tn_permute # x ## axes

-- | Swaps @axisA@ and @axisB@.
--
-- > transpose x
transpose :: Tensor -> Tensor
transpose = transposeWith (-2) (-1)

-- | 'Tenon.transpose' is this with @axisA = -2@ and @axisB = -1@.
--
-- > transposeWith axisA axisB x
transposeWith :: Int -> Int -> Tensor -> Tensor
transposeWith axisA axisB x = C.purely . C.recorded $ C.unowned tn_transpose # x # axisA # axisB

-- | Moves one axis, and keeps the others in their order.
--
-- > moveAxis source destination x
moveAxis :: Int -> Int -> Tensor -> Tensor
moveAxis source destination x =
  C.purely . C.recorded $ C.unowned tn_move_axis # x # source # destination

-- | Stretches @x@ to @shape@, by NumPy's rules.
--
-- > broadcastTo shape x
broadcastTo :: Size shape => [shape] -> Tensor -> Tensor
broadcastTo shape x = C.purely . C.recorded $ C.unowned tn_broadcast_to # x ## C.dimensions shape

-- | Stretches @x@ to @shape@. Its axis @i@ becomes the result's axis @axes[i]@, and has that size
-- or size 1.
--
-- > broadcastInDim shape axes x
broadcastInDim :: Size shape => [shape] -> [Int] -> Tensor -> Tensor
broadcastInDim shape axes x =
  C.purely . C.recorded $ C.unowned tn_broadcast_in_dim # x ## C.dimensions shape ## axes

-- | Python's @start:stop:step@ on each leading axis. A negative bound counts from the end, bounds
-- are clamped, and a step may be negative. No steps means steps of 1. A symbolic bound must not
-- be negative.
--
-- > slice starts stops x
slice :: (Size starts, Size stops) => [starts] -> [stops] -> Tensor -> Tensor
slice = sliceWith []

-- | 'Tenon.slice' is this with @steps = []@.
--
-- > sliceWith steps starts stops x
sliceWith :: (Size starts, Size stops) => [Int] -> [starts] -> [stops] -> Tensor -> Tensor
sliceWith steps starts stops x =
  C.purely . C.recorded $ C.unowned tn_slice # x ## C.dimensions starts ## C.dimensions stops
    ## steps

-- | The same as 'Tenon.slice', along one axis.
--
-- > sliceAxis axis start stop x
sliceAxis :: (Size start, Size stop) => Int -> start -> stop -> Tensor -> Tensor
sliceAxis = sliceAxisWith 1

-- | 'Tenon.sliceAxis' is this with @step = 1@.
--
-- > sliceAxisWith step axis start stop x
sliceAxisWith :: (Size start, Size stop) => Int -> Int -> start -> stop -> Tensor -> Tensor
sliceAxisWith step axis start stop x =
  C.purely . C.recorded $ C.unowned tn_slice_axis # x # axis # C.dimension start # C.dimension stop
    # step

-- | Exactly @length@ elements along @axis@, from @start@, which counts from the end if it is
-- negative. It is an error if they do not all exist.
--
-- > narrow axis start length x
narrow :: (Size start, Size length) => Int -> start -> length -> Tensor -> Tensor
narrow axis start length x =
  C.purely . C.recorded $ C.unowned tn_narrow # x # axis # C.dimension start # C.dimension length

-- | The elements at @index@ along @axis@, which the result lacks. A negative index counts from the
-- end.
--
-- > select axis index x
select :: Size index => Int -> index -> Tensor -> Tensor
select axis index x = C.purely . C.recorded $ C.unowned tn_select # x # axis # C.dimension index

-- | Cuts @x@ along @axis@ into consecutive parts of the given sizes. One size may be -1, for the
-- rest.
--
-- > split sizes x
split :: Size sizes => [sizes] -> Tensor -> [Tensor]
split = splitWith 0

-- | 'Tenon.split' is this with @axis = 0@.
--
-- > splitWith axis sizes x
splitWith :: Size sizes => Int -> [sizes] -> Tensor -> [Tensor]
splitWith axis sizes x =
  C.purely . C.handles (C.length sizes) $ \place -> C.unowned tn_split # x ## C.dimensions sizes
    # axis # place 0

-- | Reverses the order of the elements along each of @axes@.
--
-- > reverse axes x
reverse :: [Int] -> Tensor -> Tensor
reverse axes x = C.purely . C.recorded $ C.unowned tn_reverse # x ## axes

-- | The diagonal of @axisA@ and @axisB@, which have one size. It stays at @axisA@, and @axisB@ is
-- dropped.
--
-- > extractDiag x
extractDiag :: Tensor -> Tensor
extractDiag = extractDiagWith (-2) (-1)

-- | 'Tenon.extractDiag' is this with @axisA = -2@ and @axisB = -1@.
--
-- > extractDiagWith axisA axisB x
extractDiagWith :: Int -> Int -> Tensor -> Tensor
extractDiagWith axisA axisB x =
  C.purely . C.recorded $ C.unowned tn_extract_diag # x # axisA # axisB

-- | The size of @axis@, as a weak integer scalar.
--
-- > shapeOf axis x
shapeOf :: Int -> Tensor -> Tensor
shapeOf axis x = C.purely . C.recorded $ C.unowned tn_shape_of # x # axis

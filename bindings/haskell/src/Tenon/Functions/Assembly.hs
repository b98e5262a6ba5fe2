-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Joining and padding.
--
-- Ops that build a tensor out of others and padding. Sizes and widths may be symbolic.
module Tenon.Functions.Assembly
  ( concatenate,
    concatenateWith,
    stack,
    stackWith,
    tile,
    repeatInterleave,
    roll,
    pad,
    padWith,
    padReflect,
    padEdge,
    padToMatch,
    padToMatchWith,
    tril,
    trilWith,
    triu,
    triuWith,
    embedDiag,
    embedDiagWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | Joins @parts@ along an axis that they have, promoting them to one type.
--
-- > concatenate parts
concatenate :: [Tensor] -> Tensor
concatenate = concatenateWith 0

-- | 'Tenon.concatenate' is this with @axis = 0@.
--
-- > concatenateWith axis parts
concatenateWith :: Int -> [Tensor] -> Tensor
concatenateWith axis parts = C.purely . C.recorded $ C.unowned tn_concatenate ## parts # axis

-- | Joins @parts@, which have one shape, along a new axis.
--
-- > stack parts
stack :: [Tensor] -> Tensor
stack = stackWith 0

-- | 'Tenon.stack' is this with @axis = 0@.
--
-- > stackWith axis parts
stackWith :: Int -> [Tensor] -> Tensor
stackWith axis parts = C.purely . C.recorded $ C.unowned tn_stack ## parts # axis

-- | Repeats the whole of @x@ along each axis. The shorter of @repeats@ and the shape gains leading
-- ones.
--
-- > tile repeats x
tile :: Size repeats => [repeats] -> Tensor -> Tensor
tile repeats x = C.purely . C.recorded $ C.unowned tn_tile # x ## C.dimensions repeats

-- | Repeats each element along @axis@ where it stands.
--
-- > repeatInterleave repeats axis x
repeatInterleave :: Size repeats => repeats -> Int -> Tensor -> Tensor
repeatInterleave repeats axis x =
  C.purely . C.recorded $ C.unowned tn_repeat_interleave # x # C.dimension repeats # axis

-- | Rotates each of @axes@ by its shift, towards higher indices.
--
-- > roll shifts axes x
roll :: Size shifts => [shifts] -> [Int] -> Tensor -> Tensor
roll shifts axes x = C.purely . C.recorded $ C.unowned tn_roll # x ## C.dimensions shifts ## axes

-- | Puts @value@, of rank 0, before, after and between the elements along each axis, as StableHLO's
-- 'Tenon.pad' does. Without a value it puts zeros. Each list has a width for every axis, or is
-- empty for none, and a negative @low@ or @high@ crops.
--
-- > pad low high x value
pad :: (Size low, Size high) => [low] -> [high] -> Tensor -> Maybe Tensor -> Tensor
pad = padWith ([] :: [Int])

-- | 'Tenon.pad' is this with @interior = []@.
--
-- > padWith interior low high x value
padWith ::
  (Size interior, Size low, Size high) => [interior] -> [low] -> [high] -> Tensor -> Maybe Tensor ->
  Tensor
padWith interior low high x value =
  C.purely . C.recorded $ C.unowned tn_pad # x # value ## C.dimensions low ## C.dimensions high
    ## C.dimensions interior

-- | Pads each axis with its mirror image about the edge element, which is not repeated. A width
-- must be less than the axis's size.
--
-- > padReflect low high x
padReflect :: (Size low, Size high) => [low] -> [high] -> Tensor -> Tensor
padReflect low high x =
  C.purely . C.recorded $ C.unowned tn_pad_reflect # x ## C.dimensions low ## C.dimensions high

-- | Pads each axis with copies of its edge elements.
--
-- > padEdge low high x
padEdge :: (Size low, Size high) => [low] -> [high] -> Tensor -> Tensor
padEdge low high x =
  C.purely . C.recorded $ C.unowned tn_pad_edge # x ## C.dimensions low ## C.dimensions high

-- | Appends zeros along @axis@ until it is as long as that of @reference@. It never shrinks.
--
-- > padToMatch x reference
padToMatch :: Tensor -> Tensor -> Tensor
padToMatch = padToMatchWith 0

-- | 'Tenon.padToMatch' is this with @axis = 0@.
--
-- > padToMatchWith axis x reference
padToMatchWith :: Int -> Tensor -> Tensor -> Tensor
padToMatchWith axis x reference =
  C.purely . C.recorded $ C.unowned tn_pad_to_match # x # reference # axis

-- | Zeroes what lies above a diagonal of the last two axes. A positive @offset@ is above the main
-- one.
--
-- > tril x
tril :: Tensor -> Tensor
tril = trilWith (0 :: Int)

-- | 'Tenon.tril' is this with @offset = 0@.
--
-- > trilWith offset x
trilWith :: Size offset => offset -> Tensor -> Tensor
trilWith offset x = C.purely . C.recorded $ C.unowned tn_tril # x # C.dimension offset

-- | Zeroes what lies below a diagonal of the last two axes. A positive @offset@ is above the main
-- one.
--
-- > triu x
triu :: Tensor -> Tensor
triu = triuWith (0 :: Int)

-- | 'Tenon.triu' is this with @offset = 0@.
--
-- > triuWith offset x
triuWith :: Size offset => offset -> Tensor -> Tensor
triuWith offset x = C.purely . C.recorded $ C.unowned tn_triu # x # C.dimension offset

-- | The adjoint of 'Tenon.extractDiag': inserts a new axis at @axisB@, and lays @x@ along the
-- diagonal of @axisA@ and @axisB@, with zeros elsewhere. Both count the result's axes.
--
-- > embedDiag x
embedDiag :: Tensor -> Tensor
embedDiag = embedDiagWith (-2) (-1)

-- | 'Tenon.embedDiag' is this with @axisA = -2@ and @axisB = -1@.
--
-- > embedDiagWith axisA axisB x
embedDiagWith :: Int -> Int -> Tensor -> Tensor
embedDiagWith axisA axisB x = C.purely . C.recorded $ C.unowned tn_embed_diag # x # axisA # axisB

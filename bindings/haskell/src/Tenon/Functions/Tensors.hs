-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Tensors.
--
-- Making tensors, asking about them, and reading their values. Elements are in row-major order.
module Tenon.Functions.Tensors
  ( scalar,
    scalarInt,
    deviceBytes,
    isWeak,
    isConstant,
    eval,
    toText,
    toTextWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | A weak float, which takes the other operand's type if that is a float too. With no owner it
-- belongs to no device, and works on any.
--
-- > scalar value
scalar :: Double -> Tensor
scalar value = C.purely . C.recorded $ C.unowned tn_scalar # value

-- | A weak integer, which takes the other operand's type unless that is bool. With no owner it
-- belongs to no device, and works on any.
--
-- > scalarInt value
scalarInt :: Int -> Tensor
scalarInt value = C.purely . C.recorded $ C.unowned tn_scalar_int # value

-- | The bytes that the elements occupy once computed: 16 for a 2x2 f32. A quantised tensor gives
-- its blocks'.
--
-- > deviceBytes x
deviceBytes :: Tensor -> Int
deviceBytes x = C.purely . C.integer "device_bytes" (Just x) $ C.call tn_device_bytes # x

-- | Whether a tensor is a weak scalar, which takes its type from the other operand.
--
-- > isWeak x
isWeak :: Tensor -> Bool
isWeak x = C.purely . C.bool "is_weak" (Just x) $ C.call tn_is_weak # x

-- | Whether a tensor is only a value: no gradient can pass through it, and it depends on no
-- variable and no placeholder. A program's outputs are constant. Ending a watch can make a tensor
-- so.
--
-- > isConstant x
isConstant :: Tensor -> IO Bool
isConstant x = C.bool "is_constant" (Just x) $ C.call tn_is_constant # x

-- | Computes tensors, in one plan.
--
-- > eval tensors
eval :: [Tensor] -> IO ()
eval tensors = C.status . C.reading $ C.call tn_eval ## tensors

-- | Computes a tensor, and writes its type and elements for people to read. Floats get at most
-- @precision@ decimals, and a tensor of more than @maxElements@ is shown by its edges. One that
-- depends on a placeholder or a symbol gives its type alone.
--
-- > toText x
toText :: Tensor -> IO String
toText = toTextWith 4 1000

-- | 'Tenon.toText' is this with @precision = 4@ and @maxElements = 1000@.
--
-- > toTextWith precision maxElements x
toTextWith :: Int -> Int -> Tensor -> IO String
toTextWith precision maxElements x =
  C.text . C.reading $ C.unowned tn_to_text # x # precision # maxElements

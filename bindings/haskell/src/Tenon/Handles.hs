-- Generated from bindings/api; do not edit.
{-# LANGUAGE DerivingStrategies #-}
{-# LANGUAGE GeneralizedNewtypeDeriving #-}
{-# LANGUAGE MultiParamTypeClasses #-}
{-# LANGUAGE TypeSynonymInstances #-}

-- | The objects that have state, and so are used in 'IO'. They belong to the garbage collector.
module Tenon.Handles
  ( Variable,
    Updates,
    Optimizer,
    Program,
    Function,
    Store,
  )
where

import Control.DeepSeq (NFData)
import Tenon.Internal.Argument (Argument)
import Tenon.Internal.Handle (Handle, Object)
import Tenon.Raw (RawHandle)

-- | A tensor whose value can be replaced by one of the same shape and type.
newtype Variable = Variable Handle
  deriving newtype (Argument RawHandle, NFData, Object)

-- | A set of variables with a new value for each.
newtype Updates = Updates Handle
  deriving newtype (Argument RawHandle, NFData, Object)

-- | A rule that updates variables from their gradients, with its state.
newtype Optimizer = Optimizer Handle
  deriving newtype (Argument RawHandle, NFData, Object)

-- | A frozen graph.
newtype Program = Program Handle
  deriving newtype (Argument RawHandle, NFData, Object)

-- | A graph with inputs, which can be recorded again.
newtype Function = Function Handle
  deriving newtype (Argument RawHandle, NFData, Object)

-- | Tensors and variables by name, with text metadata.
newtype Store = Store Handle
  deriving newtype (Argument RawHandle, NFData, Object)

-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Lifetimes.
--
-- Every object is reached through a handle, which a scope owns. Releasing a scope releases all
-- that it owns, and a device is the outermost scope. An owner of 0 means the operands' device.
module Tenon.Functions.Lifetimes
  ( collect,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | Finishes deferred releases, and runs the release callbacks that are due.
--
-- > collect device
collect :: Device -> IO ()
collect device = C.status $ C.call tn_collect # device

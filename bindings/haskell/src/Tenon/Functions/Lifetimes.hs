-- Generated from bindings/api; do not edit.
{-# LANGUAGE NoImplicitPrelude #-}

-- | Lifetimes.
--
-- Every object is reached through a handle, which a scope owns. Releasing a scope releases all
-- that it owns, and a device is the outermost scope. An owner of 0 means the operands' device.
module Tenon.Functions.Lifetimes where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | Cancels a scope and those inside it, for good. A call that works for one of them stops before
-- its next kernel, stores nothing, and fails as @cancelled@. A call works for the scope that it
-- is given, or else for those that own its arguments. This does not wait for such calls to stop.
--
-- > scopeCancel device
scopeCancel :: Device -> IO ()
scopeCancel device = C.status $ C.call tn_scope_cancel # device

-- | Finishes deferred releases, and runs the release callbacks that are due.
--
-- > collect device
collect :: Device -> IO ()
collect device = C.status $ C.call tn_collect # device

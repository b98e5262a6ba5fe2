-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Updates and programs.
--
-- Updates replace several variables at once. A program is a graph frozen between placeholders and
-- outputs, which runs without being recorded again.
module Tenon.Functions.Programs
  ( newUpdates,
    updatesAdd,
    apply,
    applyWith,
    placeholder,
    compile,
    programInputCount,
    programOutputCount,
    programRebind,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | An empty set of updates.
--
-- > newUpdates device
newUpdates :: Device -> IO Updates
newUpdates device = C.handle $ C.call tn_updates_new # device

-- | Adds a new value for a variable that the set does not have yet. After a failure, the set can no
-- longer be applied.
--
-- > updatesAdd updates variable value
updatesAdd :: Updates -> Variable -> Tensor -> IO ()
updatesAdd updates variable value = C.status $ C.call tn_updates_add # updates # variable # value

-- | Computes the new values, and the tensors in @also@, in one plan. Then it stores every value and
-- empties the set, or on failure stores none.
--
-- > apply updates
apply :: Updates -> IO ()
apply = applyWith []

-- | 'Tenon.apply' is this with @also = []@.
--
-- > applyWith also updates
applyWith :: [Tensor] -> Updates -> IO ()
applyWith also updates = C.status . C.updating $ C.call tn_apply # updates ## also

-- | A tensor with no value, which stands for an input of a program or a function. Its shape may be
-- symbolic.
--
-- > placeholder device dtype shape
placeholder :: Size shape => Device -> DType -> [shape] -> IO Tensor
placeholder device dtype shape =
  C.recorded $ C.call tn_placeholder # device # C.constant dtype ## C.dimensions shape

-- | Freezes the graph between the placeholders in @inputs@ and the @outputs@, with any updates.
-- Each run reads the variables afresh, and all else is constant.
--
-- > compile inputs outputs updates
compile :: [Tensor] -> [Tensor] -> Maybe Updates -> IO Program
compile inputs outputs updates =
  C.handle . C.updating $ C.unowned tn_compile ## inputs ## outputs # updates

-- | How many inputs a run takes.
--
-- > programInputCount program
programInputCount :: Program -> IO Int
programInputCount program =
  C.integer "program_input_count" (Just program) $ C.call tn_program_input_count # program

-- | How many outputs a run gives.
--
-- > programOutputCount program
programOutputCount :: Program -> IO Int
programOutputCount program =
  C.integer "program_output_count" (Just program) $ C.call tn_program_output_count # program

-- | The same program over other variables, such as a second conversation's attention cache. Each of
-- @variables@ gives way to its counterpart, which has its type and shape. The two share their
-- plans.
--
-- > programRebind program variables replacements
programRebind :: Program -> [Variable] -> [Variable] -> IO Program
programRebind program variables replacements =
  C.handle $ C.unowned tn_program_rebind # program ## variables ## replacements

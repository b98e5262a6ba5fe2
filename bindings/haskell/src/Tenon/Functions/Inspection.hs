-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Seeing what runs.
--
-- Plans and profiles, for people to read. Their wording may change from release to release.
module Tenon.Functions.Inspection
  ( explain,
    explainWith,
    programExplain,
    programExplainWith,
    profile,
    profileWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The plan that computes these tensors from what is already computed. It runs nothing.
--
-- > explain tensors
explain :: [Tensor] -> IO String
explain = explainWith PlanFormatText

-- | 'Tenon.explain' is this with @format = PlanFormatText@.
--
-- > explainWith format tensors
explainWith :: PlanFormat -> [Tensor] -> IO String
explainWith format tensors =
  C.text . C.reading $ C.unowned tn_explain ## tensors # C.constant format

-- | The plan that a program runs for inputs of these shapes.
--
-- > programExplain program inputs
programExplain :: Program -> [Tensor] -> IO String
programExplain = programExplainWith PlanFormatText

-- | 'Tenon.programExplain' is this with @format = PlanFormatText@.
--
-- > programExplainWith format program inputs
programExplainWith :: PlanFormat -> Program -> [Tensor] -> IO String
programExplainWith format program inputs =
  C.text . C.updating $ C.unowned tn_program_explain # program ## inputs # C.constant format

-- | The time that each kernel has taken since the 'Tenon.profile' option was last turned on.
--
-- > profile device
profile :: Device -> IO String
profile = profileWith ProfileFormatTable

-- | 'Tenon.profile' is this with @format = ProfileFormatTable@.
--
-- > profileWith format device
profileWith :: ProfileFormat -> Device -> IO String
profileWith format device = C.text $ C.unowned tn_profile # device # C.constant format

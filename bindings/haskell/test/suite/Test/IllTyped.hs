{-# LANGUAGE DataKinds #-}
{-# LANGUAGE TypeApplications #-}
-- Each type error here becomes an exception with the compiler's message, for Test.Typed to read.
-- The optimiser would share or drop the evidence that throws it.
{-# OPTIONS_GHC -O0 -fdefer-type-errors -Wno-deferred-type-errors #-}

-- | Programs that must not compile.
module Test.IllTyped where

import Data.Coerce (coerce)
import Tenon (Device)
import Tenon.Typed

innerSizesDiffer :: Device -> Tensor '[2, 5]
innerSizesDiffer cpu = ones @'[2, 3] cpu `matmul` ones @'[4, 5] cpu

wrongProduct :: Device -> Tensor '[5, 2]
wrongProduct cpu = ones @'[2, 3] cpu `matmul` ones @'[3, 5] cpu

noBroadcast :: Device -> Tensor '[2, 3]
noBroadcast cpu = ones @'[2, 3] cpu `add` ones @'[2] cpu

wrongCount :: Device -> Tensor '[7]
wrongCount cpu = reshape (ones @'[2, 3] cpu)

coerced :: Device -> Tensor '[3]
coerced cpu = coerce (ones @'[2] cpu)

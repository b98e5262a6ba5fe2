-- | Running a program. A small one takes less time than the closures through which generated code
-- passes its arguments, so this passes them directly.
module Tenon.Program (run) where

import Control.Exception (mask_)
import Foreign
import Tenon.Handles (Program)
import Tenon.Internal.Call (adoptAll, call, plain, updating)
import Tenon.Internal.Collector (afterCall)
import Tenon.Internal.Handle
import Tenon.Internal.Tensor (Tensor)
import Tenon.Raw

-- | Runs a program, and applies its updates. The outputs hold values and no history.
--
-- > run program inputs
run :: Program -> [Tensor] -> IO [Tensor]
run program inputs = do
  -- A handle that is no program has no count, and the run then says why.
  wanted <- max 0 . fromIntegral <$> tn_program_output_count (unsafeRaw program)
  outputs <- allocaArray (given + wanted) $ \operands -> do
    pokeArray operands (map unsafeRaw inputs)
    let results = operands `advancePtr` given
    mask_ $ do
      outcome <-
        plain . updating . call $
          tn_run 0 (unsafeRaw program) operands (count given) results (count wanted)
      touch program >> mapM_ touch inputs
      adoptAll wanted results outcome
  outputs <$ afterCall
  where
    given = length inputs
    count = fromIntegral

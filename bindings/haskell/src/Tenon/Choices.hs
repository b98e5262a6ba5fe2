-- | How products and convolutions are computed.
--
-- An op takes these settings from its device when it is recorded, which is when it is first forced,
-- and its gradients keep them. So each function here forces its action's result, and applies to
-- whatever any thread records on the device meanwhile.
module Tenon.Choices (withMath, withConvKernel) where

import Control.DeepSeq (NFData, force)
import Control.Exception (bracket, evaluate)
import Tenon.Enums (ConvKernel, Math, Option (OptionConvKernel, OptionMath))
import Tenon.Functions.Settings (getOption, setOption)
import Tenon.Internal.Device (Device)

-- | Runs an action under a math mode: @withMath gpu MathTf32 train@.
withMath :: NFData a => Device -> Math -> IO a -> IO a
withMath = withOption OptionMath

-- | Runs an action with its convolutions pinned to a kernel.
withConvKernel :: NFData a => Device -> ConvKernel -> IO a -> IO a
withConvKernel = withOption OptionConvKernel

withOption :: (Enum value, NFData a) => Option -> Device -> value -> IO a -> IO a
withOption option device value action =
  bracket (getOption device option) (setOption device option) $ \_ -> do
    setOption device option (fromEnum value)
    action >>= evaluate . force

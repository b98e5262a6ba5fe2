-- | Tensors, automatic differentiation and fused kernels.
--
-- Some names, such as 'sum' and 'reverse', are the Prelude's too, so import this module qualified:
--
-- > import Tenon (Tensor)
-- > import qualified Tenon as T
-- > import Tenon.Operators
--
-- Arithmetic and the functions of 'Floating' need no import. "Tenon.Typed" adds shapes to types.
module Tenon
  ( -- * Devices
    Device,
    withDevice,
    openDevice,
    closeDevice,
    deviceOf,
    version,
    module Tenon.Choices,

    -- * Tensors
    Tensor,
    rank,
    shape,
    dims,
    dtype,
    copyTo,
    module Tenon.Host,
    module Tenon.Operators,

    -- * Derivatives
    module Tenon.Grad,

    -- * Functions
    module Tenon.Functions,
    module Tenon.Enums,

    -- * Objects
    module Tenon.Handles,
    Object (..),
    Handle,
    release,
    withRaw,

    -- * Errors
    TenonError (..),
    interruptibly,
  )
where

import Tenon.Choices
import Tenon.Enums
import Tenon.Functions
import Tenon.Grad
import Tenon.Handles
import Tenon.Host
import Tenon.Internal.Device
import Tenon.Internal.Error
import Tenon.Internal.Handle
import Tenon.Internal.Tensor
import Tenon.Interrupt
import Tenon.Operators
import Prelude ()

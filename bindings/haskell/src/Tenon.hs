-- | Tensors, automatic differentiation and fused kernels.
--
-- Some names, such as 'sum' and 'reverse', are the Prelude's too, so import this module qualified:
--
-- > import Tenon (Tensor)
-- > import qualified Tenon as T
-- > import Tenon.Operators
--
-- Arithmetic and the functions of 'Floating' need no import. "Tenon.Typed" adds shapes to types,
-- and "Tenon.F64" is this module with 'F64' for the default type.
--
-- * A function that only records is pure, and takes its tensors last. One that touches state is in
--   'IO'.
-- * One that has no operand to say where its result goes takes a device.
-- * Where @f@ has defaults, @fWith@ takes them first: in a record if there are three or more.
-- * An optional tensor is a 'Maybe'.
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
    dtype,
    copyTo,
    module Tenon.Host,
    module Tenon.Operators,

    -- * Symbolic sizes
    Dim,
    Size,
    dims,
    fromDim,

    -- * Derivatives
    module Tenon.Grad,

    -- * Loops, branches and compilation
    module Tenon.Control,
    jit,
    Tensors (..),
    Layout (..),

    -- * Functions
    module Tenon.Functions,
    run,
    module Tenon.Ports,
    module Tenon.Enums,

    -- * Objects
    module Tenon.Handles,
    Object,
    release,
    withRaw,

    -- * Errors
    TenonError (..),
    interruptibly,
  )
where

import Tenon.Choices
import Tenon.Control
import Tenon.Enums hiding (Kind (..), Role (..))
import Tenon.Functions
import Tenon.Grad
import Tenon.Handles
import Tenon.Host
import Tenon.Internal.Device
import Tenon.Internal.Dim
import Tenon.Internal.Error
import Tenon.Internal.Handle
import Tenon.Internal.Size
import Tenon.Internal.Tensor
import Tenon.Interrupt
import Tenon.Jit
import Tenon.Operators
import Tenon.Ports
import Tenon.Program
import Tenon.Structure
import Prelude ()

-- | The prelude of generated code. It has types and operators and no other name, so the API may
-- have a @sum@ or a @reverse@ of its own.
module Tenon.Internal.Vocabulary
  ( module Tenon.Enums,
    module Tenon.Handles,
    module Tenon.Raw,
    Device,
    Dim,
    Handle,
    Size,
    Tensor,
    Bool (..),
    ByteString,
    Double,
    FunPtr,
    IO,
    IOVector,
    Int,
    Int32,
    Int64,
    Maybe (..),
    Ptr,
    String,
    Word,
    Word8,
    Word32,
    Word64,
    (#),
    (##),
    ($),
    (.),
    (/),
  )
where

import Data.ByteString (ByteString)
import Data.Vector.Storable.Mutable (IOVector)
import Foreign (FunPtr, Int32, Int64, Ptr, Word32, Word64, Word8)
import Tenon.Enums
import Tenon.Handles
import Tenon.Internal.Argument ((#), (##))
import Tenon.Internal.Device (Device)
import Tenon.Internal.Dim (Dim)
import Tenon.Internal.Handle (Handle)
import Tenon.Internal.Size (Size)
import Tenon.Internal.Tensor (Tensor)
import Tenon.Raw hiding (constant)

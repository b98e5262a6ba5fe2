{-# LANGUAGE DefaultSignatures #-}
{-# LANGUAGE FlexibleContexts #-}

-- | Handles that belong to the garbage collector, and Haskell values that belong to the library.
module Tenon.Internal.Handle
  ( Handle (..),
    Object (..),
    adopt,
    borrow,
    withRaw,
    unsafeRaw,
    touch,
    release,
    rawToPtr,
    keep,
    kept,
    letGo,
  )
where

import Control.DeepSeq (NFData (..), rwhnf)
import Control.Monad ((<$!>))
import Data.Coerce (Coercible, coerce)
import Foreign
import Foreign.ForeignPtr.Unsafe (unsafeForeignPtrToPtr)
import Tenon.Raw

-- | A handle of any kind. The number is kept as an address, so that the collector can pass it to
-- a finalizer written in C, which runs promptly and needs no Haskell thread.
newtype Handle = Handle (ForeignPtr ())

instance NFData Handle where
  rnf = rwhnf

-- | What the library holds on Haskell's behalf: tensors, variables, programs and so on.
class Object a where
  toHandle :: a -> Handle
  default toHandle :: Coercible a Handle => a -> Handle
  toHandle = coerce

  -- | The kind is checked when the library is given the result.
  fromHandle :: Handle -> a
  default fromHandle :: Coercible Handle a => Handle -> a
  fromHandle = coerce

instance Object Handle

foreign import ccall "&tn_release_later" releaseLater :: FinalizerPtr ()

rawToPtr :: RawHandle -> Ptr ()
rawToPtr = wordPtrToPtr . fromIntegral

-- | Gives a new handle to the collector.
adopt :: Object a => RawHandle -> IO a
adopt raw = fromHandle . Handle <$!> newForeignPtr releaseLater (rawToPtr raw)

-- | Wraps a handle that something else releases.
borrow :: Object a => RawHandle -> IO a
borrow raw = fromHandle . Handle <$> newForeignPtr_ (rawToPtr raw)

-- | Lends the number that "Tenon.Raw" takes, which is valid until the action ends.
withRaw :: Object a => a -> (RawHandle -> IO b) -> IO b
withRaw object use = withForeignPtr (pointerOf object) (\_ -> use $! unsafeRaw object)

-- | That number, which is valid only up to a later 'touch'.
unsafeRaw :: Object a => a -> RawHandle
unsafeRaw = fromIntegral . ptrToWordPtr . unsafeForeignPtrToPtr . pointerOf

touch :: Object a => a -> IO ()
touch = touchForeignPtr . pointerOf

pointerOf :: Object a => a -> ForeignPtr ()
pointerOf object = let Handle pointer = toHandle object in pointer

-- | Releases an object without waiting for the collector. Using it afterwards throws
-- 'Tenon.StaleHandle'. The compiler may share equal pure expressions, so release only a tensor
-- that came from 'IO'.
release :: Object a => a -> IO ()
release object = withRaw object tn_release

-- | A number for the library to hold, which keeps a value alive until it is passed to 'letGo'.
keep :: a -> IO Word64
keep value = fromIntegral . ptrToWordPtr . castStablePtrToPtr <$> newStablePtr value

-- | The value that 'keep' was given, which must have this type.
kept :: Word64 -> IO a
kept = deRefStablePtr . castPtrToStablePtr . rawToPtr

foreign import ccall "&hs_free_stable_ptr" letGo :: FunPtr DestroyCallback

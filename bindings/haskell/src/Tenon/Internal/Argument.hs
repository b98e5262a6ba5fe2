{-# LANGUAGE FlexibleInstances #-}
{-# LANGUAGE FunctionalDependencies #-}
{-# LANGUAGE RankNTypes #-}
{-# LANGUAGE UndecidableInstances #-}

-- | Passes Haskell values to a C function, one argument at a time:
--
-- > call tn_reshape # device # x ## shape
module Tenon.Internal.Argument (Call (..), call, (#), (##), Argument (..), Array) where

import Data.ByteString (ByteString)
import Data.ByteString.Unsafe (unsafeUseAsCStringLen)
import qualified Data.Vector.Storable.Mutable as Mutable
import Foreign
import Foreign.C (CSize, CString)
import Tenon.Internal.Error (withUtf8)
import Tenon.Internal.Handle
import Tenon.Raw (RawHandle)

-- | A C function with some of its arguments, which stay alive while it is lent.
newtype Call f = Call (forall r. (f -> IO r) -> IO r)

call :: f -> Call f
call function = Call ($ function)

infixl 4 #, ##

-- Everything that generated code calls stays out of line, which keeps it small and quick to build.

-- | Passes one value. It is forced here, before the function is lent.
(#) :: Argument c a => Call (c -> f) -> a -> Call f
Call lend # value = Call $ \use -> lend $ \function ->
  withArgument value $ \c -> use (function $! c)
{-# NOINLINE (#) #-}

-- | Passes a pointer and a count.
(##) :: Array c a => Call (Ptr c -> CSize -> f) -> a -> Call f
Call lend ## values = Call $ \use -> lend $ \function ->
  withElements values $ \count pointer -> use (function pointer (fromIntegral count))
{-# NOINLINE (##) #-}

-- | Values of type @a@ reach C as a @c@.
class Argument c a | a -> c where
  withArgument :: a -> (c -> IO r) -> IO r

instance Argument RawHandle Handle where withArgument = withRaw

instance Object a => Argument RawHandle (Maybe a) where withArgument = maybe ($ 0) withRaw

instance Argument Int64 Int where withArgument value use = use $! fromIntegral value

instance Argument Int32 Bool where withArgument value use = use $! fromBool value

instance Argument CSize Word where withArgument value use = use $! fromIntegral value

instance Argument CString String where withArgument = withUtf8

instance Argument Int32 Int32 where withArgument = flip ($!)

instance Argument Word32 Word32 where withArgument = flip ($!)

instance Argument Word64 Word64 where withArgument = flip ($!)

instance Argument Double Double where withArgument = flip ($!)

instance Argument (Ptr a) (Ptr a) where withArgument = flip ($!)

instance Argument (FunPtr a) (FunPtr a) where withArgument = flip ($!)

-- | Values of type @a@ reach C as an array of @c@.
class Array c a | a -> c where
  withElements :: a -> (Int -> Ptr c -> IO r) -> IO r

instance (Argument c a, Storable c) => Array c [a] where
  withElements values use = withMany withArgument values (`withArrayLen` use)

instance Array Word8 ByteString where
  withElements bytes use =
    unsafeUseAsCStringLen bytes $ \(pointer, count) -> use count (castPtr pointer)

instance Storable c => Array c (Mutable.IOVector c) where
  withElements vector use = Mutable.unsafeWith vector (use (Mutable.length vector))

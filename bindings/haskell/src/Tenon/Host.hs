{-# LANGUAGE FlexibleInstances #-}
{-# LANGUAGE ScopedTypeVariables #-}

-- | Tensors to and from Haskell's own data. Elements are in row-major order, and reading converts
-- them as 'Tenon.cast' does, but throws if one is outside the new type's range, or would lose an
-- imaginary part.
module Tenon.Host
  ( Element (elementType),
    fromList,
    fromVector,
    toList,
    toVector,
    item,

    -- * Without a copy
    wrapVector,
    viewVector,
    toDLPack,
    fromDLPack,
    toDLPackUnversioned,
    fromDLPackUnversioned,
  )
where

import Control.Exception (mask_, throw)
import Control.Monad (when)
import Data.Complex (Complex)
import Data.Proxy (Proxy (..))
import Data.Vector.Storable (Vector)
import qualified Data.Vector.Storable as Vector
import qualified Data.Vector.Storable.Mutable as Mutable
import Foreign
import Tenon.Enums
import Tenon.Internal.Argument
import qualified Tenon.Internal.Call as C
import Tenon.Internal.Device (Device)
import Tenon.Internal.Error
import Tenon.Internal.Handle
import Tenon.Internal.Tensor
import Tenon.Raw

-- | The Haskell types that stand for elements. Half floats pass through 'Float'.
class Storable a => Element a where
  elementType :: proxy a -> DType

  toBytes :: Vector a -> Vector Word8
  toBytes = Vector.unsafeCast

  fromBytes :: Vector Word8 -> Vector a
  fromBytes = Vector.unsafeCast

  elementBytes :: proxy a -> Int
  elementBytes _ = sizeOf (undefined :: a)

-- | Haskell stores a 'Bool' in four bytes and the library in one, so these are always copied.
instance Element Bool where
  elementType _ = Bool
  toBytes = Vector.map fromBool
  fromBytes = Vector.map toBool
  elementBytes _ = 1

instance Element Int8 where elementType _ = I8

instance Element Int16 where elementType _ = I16

instance Element Int32 where elementType _ = I32

instance Element Int64 where elementType _ = I64

instance Element Int where elementType _ = I64

instance Element Word8 where elementType _ = U8

instance Element Word16 where elementType _ = U16

instance Element Word32 where elementType _ = U32

instance Element Word64 where elementType _ = U64

instance Element Float where elementType _ = F32

instance Element Double where elementType _ = F64

instance Element (Complex Float) where elementType _ = Complex64

instance Element (Complex Double) where elementType _ = Complex128

-- | A tensor of the given shape, with the elements of a list.
fromList :: Element a => Device -> [Int] -> [a] -> Tensor
fromList device sizes = fromVector device sizes . Vector.fromList

-- | A tensor of the given shape, with a copy of a vector's elements.
fromVector :: Element a => Device -> [Int] -> Vector a -> Tensor
fromVector device sizes elements = C.purely $ do
  bytes <- Vector.unsafeThaw (toBytes elements)
  C.handle $ C.call tn_from_host # device # constant (elementType elements) ## sizes ## bytes

-- | Computes a tensor, and lists its elements.
toList :: Element a => Tensor -> [a]
toList = Vector.toList . toVector

-- | Computes a tensor, and copies its elements out.
toVector :: forall a. Element a => Tensor -> Vector a
toVector x = C.purely $ do
  -- Computing comes first: the library reports a size that cannot be had, and Haskell would abort.
  C.status . C.reading $ C.call tn_eval ## [x]
  bytes <- Mutable.unsafeNew (product (shape x) * elementBytes element)
  C.status . C.reading $ C.call tn_to_host # x # constant (elementType element) ## bytes
  fromBytes <$> Vector.unsafeFreeze bytes
  where
    element = Proxy :: Proxy a

-- | Computes a tensor of one element, and gives that element.
item :: Element a => Tensor -> a
item x
  | all (== 1) (shape x) = Vector.head (toVector x)
  | otherwise = throw (TenonError ShapeMismatch complaint)
  where
    complaint = "item: x must have one element, and its shape is " ++ show (shape x)

-- | A tensor over a vector's own memory, which it keeps alive.
wrapVector :: Element a => Device -> [Int] -> Vector a -> Tensor
wrapVector device sizes elements = C.purely $ do
  bytes <- Vector.unsafeThaw (toBytes elements)
  let wrap owner element axes count start size = do
        user <- keep bytes
        tn_wrap owner element axes count start size user letGo
  C.handle $ C.call wrap # device # constant (elementType elements) ## sizes ## bytes

-- As a finalizer with an environment, it is also passed the data, which the C ABI lets it ignore.
foreign import ccall "&tn_release_later" releaseMapping :: FinalizerEnvPtr () Word8

-- | Computes a tensor, and gives a vector over the library's memory. Nothing is converted, so @a@
-- must be the elements' type. The vector stays valid after the device has closed.
viewVector :: forall a. Element a => Tensor -> Vector a
viewVector x = C.purely $ do
  let wanted = elementType (Proxy :: Proxy a)
  when (dtype x /= wanted) . failWith TypeMismatch $
    "viewVector: the elements are " ++ show (dtype x) ++ ", not " ++ show wanted
  mask_ $ do
    mapping <- C.plain . C.reading $ C.call tn_map # x
    check mapping
    address <- tn_mapping_data mapping
    start <- newForeignPtrEnv releaseMapping (rawToPtr mapping) (castPtr address)
    fromBytes . Vector.unsafeFromForeignPtr0 start . fromIntegral <$> tn_mapping_bytes mapping

-- | Computes a tensor and exports it, read-only, until the receiver calls its deleter.
toDLPack :: Tensor -> IO (Ptr DLManagedTensorVersioned)
toDLPack x = alloca $ \place -> C.status (C.reading (C.call tn_to_dlpack # x # place)) >> peek place

-- | Imports a tensor in host memory. The library calls its deleter once, even on failure. Only a
-- structure whose major version is not 1 is refused untouched, and stays the caller's.
fromDLPack :: Device -> Ptr DLManagedTensorVersioned -> IO Tensor
fromDLPack device managed = C.handle $ C.call tn_from_dlpack # device # managed

-- | 'toDLPack' for a receiver that takes DLPack's older structure, as JAX does.
toDLPackUnversioned :: Tensor -> IO (Ptr DLManagedTensor)
toDLPackUnversioned x = C.output $ C.call tn_to_dlpack_unversioned # x

-- | 'fromDLPack' for DLPack's older structure, which JAX gives.
fromDLPackUnversioned :: Device -> Ptr DLManagedTensor -> IO Tensor
fromDLPackUnversioned device managed =
  C.handle $ C.call tn_from_dlpack_unversioned # device # managed

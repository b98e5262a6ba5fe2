{-# LANGUAGE DerivingStrategies #-}
{-# LANGUAGE GeneralizedNewtypeDeriving #-}
{-# LANGUAGE MultiParamTypeClasses #-}
{-# LANGUAGE TypeSynonymInstances #-}

-- | The tensor type, its instances, and what can be asked of one without computing it.
module Tenon.Internal.Tensor (Tensor, rank, shape, dims, fromDim, dtype, copyTo) where

import Control.DeepSeq (NFData)
import Data.Bits (toIntegralSized)
import Foreign (Int64, Ptr, allocaArray, peekArray)
import Foreign.C (CSize)
import Numeric (expm1, log1p)
import Tenon.Enums (Code (InvalidArgument), DType)
import Tenon.Internal.Argument
import qualified Tenon.Internal.Call as C
import Tenon.Internal.Device (Device)
import Tenon.Internal.Dim (Dim)
import Tenon.Internal.Error (failWith)
import Tenon.Internal.Handle
import Tenon.Internal.Size
import Tenon.Raw

-- | An immutable array. Forcing one records its op and checks shapes and types; the elements are
-- computed, in fused kernels, when something reads them.
--
-- Arithmetic is elementwise, and broadcasts. A literal is a weak scalar, which is on no device and
-- takes the type of the other operand.
newtype Tensor = Tensor Handle
  deriving newtype (Argument RawHandle, NFData, Object)

-- | Computes the tensor, and prints it as 'Tenon.toText' does.
instance Show Tensor where
  show x = C.purely . C.text . C.reading $ C.unowned tn_to_text # x # precision # maxElements
    where
      (precision, maxElements) = (4, 1000) :: (Int, Int)

instance Num Tensor where
  (+) = binary tn_add
  (-) = binary tn_sub
  (*) = binary tn_mul
  negate = unary tn_neg
  abs = unary tn_abs
  signum = unary tn_sign
  fromInteger value = C.purely $ case toIntegralSized value of
    Just small -> C.handle $ C.unowned tn_scalar_int # (small :: Int)
    Nothing -> failWith InvalidArgument ("the literal " ++ show value ++ " does not fit in an i64")

instance Fractional Tensor where
  (/) = binary tn_div
  recip = unary tn_reciprocal
  fromRational = fromDouble . fromRational

instance Floating Tensor where
  pi = fromDouble pi
  (**) = binary tn_pow
  sqrt = unary tn_sqrt
  exp = unary tn_exp
  expm1 = unary tn_expm1
  log = unary tn_log
  log1p = unary tn_log1p
  sin = unary tn_sin
  cos = unary tn_cos
  tan = unary tn_tan
  asin = unary tn_asin
  acos = unary tn_acos
  atan = unary tn_atan
  sinh = unary tn_sinh
  cosh = unary tn_cosh
  tanh = unary tn_tanh
  asinh = unary tn_asinh
  acosh = unary tn_acosh
  atanh = unary tn_atanh

fromDouble :: Double -> Tensor
fromDouble value = C.purely . C.handle $ C.unowned tn_scalar # value

unary :: (RawHandle -> RawHandle -> IO RawHandle) -> Tensor -> Tensor
unary op x = C.purely . C.recorded $ C.unowned op # x
{-# NOINLINE unary #-}

binary :: (RawHandle -> RawHandle -> RawHandle -> IO RawHandle) -> Tensor -> Tensor -> Tensor
binary op a b = C.purely . C.recorded $ C.unowned op # a # b
{-# NOINLINE binary #-}

-- | The number of axes.
rank :: Tensor -> Int
rank x = C.purely . C.integer "rank" (Just x) $ C.call tn_rank # x

-- | The size of each axis. It throws if one is symbolic.
shape :: Tensor -> [Int]
shape = perAxis tn_shape

-- | The dimension of each axis, which may be symbolic.
dims :: Tensor -> [Dim]
dims = map fromNumber . perAxis tn_dims

-- | A dimension as a weak integer, which like a literal is on no device: @x \/ fromDim length@.
fromDim :: Dim -> Tensor
fromDim dim = C.purely . C.handle $ C.unowned tn_dim_value # toNumber dim

perAxis :: (RawHandle -> Ptr Int64 -> CSize -> IO RawHandle) -> Tensor -> [Int]
perAxis query x = C.purely . allocaArray count $ \values -> do
  C.status $ C.call query # x # values # C.size count
  map fromIntegral <$> peekArray count values
  where
    count = rank x

-- | The type of the elements.
dtype :: Tensor -> DType
dtype x = C.purely . C.enum "dtype" (Just x) $ C.call tn_dtype_of # x

-- | Computes a tensor and copies it to a device, where it has no history.
copyTo :: Device -> Tensor -> Tensor
copyTo device x = C.purely . C.handle . C.reading $ C.call tn_copy_to # device # x

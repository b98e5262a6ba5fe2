-- | Dimensions, which may be symbolic.
module Tenon.Internal.Dim (Dim) where

import Control.DeepSeq (NFData (..), rwhnf)
import Control.Exception (throw)
import Data.Bits (bit, toIntegralSized)
import Data.Int (Int64)
import Data.Ord (comparing)
import Foreign (Ptr)
import Tenon.Enums (Code (InvalidArgument))
import Tenon.Internal.Argument
import qualified Tenon.Internal.Call as C
import Tenon.Internal.Error (TenonError (..))
import Tenon.Internal.Size
import Tenon.Raw

-- | A size, or an expression over symbols that a program binds each time it runs. Arithmetic,
-- 'div', 'min' and 'max' build expressions, and 'Tenon.fromDim' makes one an operand.
--
-- Two are equal if they are the same size, or are spelled alike. What needs a symbolic one's value,
-- such as '<' or 'fromIntegral', throws.
newtype Dim = Dim Int
  deriving (Eq)

-- Being incoherent keeps it from holding up the instance for an undecided type.
instance {-# INCOHERENT #-} Size Dim where
  toNumber (Dim number) = number
  fromNumber = Dim

instance NFData Dim where
  rnf = rwhnf

instance Show Dim where
  showsPrec precedence dim@(Dim number)
    | isSymbolic dim = showString . C.purely . C.text $ C.unowned tn_dim_to_text # number
    | otherwise = showsPrec precedence number

instance Num Dim where
  (+) = combine tn_dim_add
  (-) = combine tn_dim_sub
  (*) = combine tn_dim_mul
  abs dim = max dim (negate dim)
  signum = max (Dim (-1)) . min 1
  fromInteger number =
    maybe (refuse ("the size " ++ show number ++ " does not fit in an i64")) Dim $
      toIntegralSized number

instance Ord Dim where
  compare = comparing value
  min = combine tn_dim_min
  max = combine tn_dim_max

instance Enum Dim where
  toEnum = Dim
  fromEnum = value
  succ = (+ 1)
  pred = subtract 1

instance Real Dim where
  toRational = toRational . value

instance Integral Dim where
  toInteger = toInteger . value
  divMod a b = let quotient = combine tn_dim_floor_divide a b in (quotient, a - quotient * b)
  quotRem a b = (quotient, a - quotient * b)
    where
      quotient = signum a * signum b * div (abs a) (abs b)

combine :: (Int64 -> Int64 -> Ptr Int64 -> IO RawHandle) -> Dim -> Dim -> Dim
combine op (Dim a) (Dim b) = C.purely . C.dimensionOutput $ C.call op # a # b

isSymbolic :: Dim -> Bool
isSymbolic (Dim number) = number > negate (bit 53) && number < negate (bit 40)

value :: Dim -> Int
value dim@(Dim number)
  | isSymbolic dim = refuse (show dim ++ " has a value only in a run; fromDim makes it a tensor")
  | otherwise = number

refuse :: String -> a
refuse = throw . TenonError InvalidArgument

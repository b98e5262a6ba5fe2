-- | Host data, arithmetic, the forms of generated functions, and errors.
module Test.Tensors (tests) where

import Control.Monad (forM_)
import Data.Complex (Complex (..))
import Data.Int
import Data.List (isInfixOf)
import qualified Data.Vector.Storable as Vector
import Data.Word
import Harness
import Numeric (expm1, log1p)
import Tenon (Code (..), DType (..), Device, Element)
import qualified Tenon as T
import qualified Tenon.F64 as F64
import Tenon.Operators

tests :: [Test]
tests = buffers ++ arithmetic ++ generated ++ errors

buffers :: [Test]
buffers =
  [ test "a 2x2 f32 keeps its elements, shape and type, in 16 bytes" $ \cpu -> do
      let elements = Vector.fromList [1, 2, 3, 4 :: Float]
          x = T.fromVector cpu [2, 2] elements
      T.toVector x === elements
      (T.shape x, T.rank x, T.dtype x, T.deviceBytes x) === ([2, 2], 2, F32, 16),
    test "every element type survives the round trip" $ \cpu -> do
      roundTrip cpu Bool [True, False, True]
      roundTrip cpu I8 [minBound, maxBound :: Int8]
      roundTrip cpu I16 [minBound, maxBound :: Int16]
      roundTrip cpu I32 [minBound, maxBound :: Int32]
      roundTrip cpu I64 [minBound, maxBound :: Int64]
      roundTrip cpu I64 [minBound, maxBound :: Int]
      roundTrip cpu U8 [0, maxBound :: Word8]
      roundTrip cpu U16 [0, maxBound :: Word16]
      roundTrip cpu U32 [0, maxBound :: Word32]
      roundTrip cpu U64 [0, maxBound :: Word64]
      roundTrip cpu F64 [0.1, 1 / 0 :: Double]
      roundTrip cpu F32 ([] :: [Float])
      roundTrip cpu Complex64 [1 :+ 2, 3 :+ (-4) :: Complex Float]
      roundTrip cpu Complex128 [0.1 :+ 0.2 :: Complex Double],
    test "reading converts as cast does" $ \cpu -> do
      T.toList (floats cpu [3] [0.5, 0, -2.5]) === [True, False, True]
      T.toList (T.cast BF16 (floats cpu [2] [1.5, -3])) === [1, -3 :: Int],
    test "a wrapped vector is shared, and not copied" $ \cpu -> do
      let elements = Vector.generate 1000 fromIntegral :: Vector.Vector Float
          view = T.viewVector (T.wrapVector cpu [1000] elements)
      Vector.unsafeWith elements $ \ours -> Vector.unsafeWith view (=== ours),
    test "a view has the tensor's own type" $ \cpu ->
      throws TypeMismatch "F32, not F64" $
        pure (T.viewVector (T.ones cpu [2]) :: Vector.Vector Double),
    test "a tensor passes to another device, by copy or through DLPack" $ \cpu ->
      T.withDevice "cpu" $ \other -> do
        let (x, ten) = (floats cpu [2] [1, 2], T.full other [] 10)
        throws WrongDevice "copy_to" (pure (x + ten))
        T.copyTo other x + ten `near` [11, 12]
        imported <- T.fromDLPack other =<< T.toDLPack x
        imported + ten `near` [11, 12]
        unversioned <- T.fromDLPackUnversioned other =<< T.toDLPackUnversioned x
        unversioned + ten `near` [11, 12],
    test "show gives the library's text" $ \cpu -> do
      let x = floats cpu [2, 2] [1.5, 2, 3, 4]
      T.toText x >>= (=== show x)
      expect (show x) (all (`isInfixOf` show x) ["f32[2,2]", "1.5"])
  ]

roundTrip :: (Element a, Eq a, Show a) => Device -> DType -> [a] -> IO ()
roundTrip cpu wanted elements = do
  forM_ [T.fromVector, T.wrapVector] $ \make -> do
    let x = make cpu [length elements] (Vector.fromList elements)
    (T.dtype x, T.toList x, Vector.toList (T.viewVector x)) === (wanted, elements, elements)

-- | Uses every method of the numeric classes.
methods :: Floating a => a -> [a]
methods x =
  [x + 2, x - 2, x * 3, x / 4, x ** 1.5, pi * x, acosh (x + 1), abs (-x), signum (-x), logBase 3 x]
    ++ map ($ x) [recip, sqrt, exp, expm1, log, log1p, sin, cos, tan, asin, acos, atan]
    ++ map ($ x) [sinh, cosh, tanh, asinh, atanh]

arithmetic :: [Test]
arithmetic =
  [ test "the numeric classes agree with Double's" $ \cpu ->
      T.stack (methods (doubles cpu [] [0.3])) `near` methods 0.3,
    test "a literal takes the other operand's type" $ \cpu -> do
      T.dtype (0.1 * T.onesWith F16 cpu [2]) === F16
      T.dtype (T.onesWith U8 cpu [2] + 1) === U8,
    test "literals need no device" $ \_ -> T.item (2 * 3 + 0.5) === (6.5 :: Double),
    test "operators compare and multiply" $ \cpu -> do
      let x = floats cpu [2, 2] [1, 2, 3, 4]
      x @@ x + 1 `near` [8, 11, 16, 23]
      T.toList (x >. 1 &&. x <=. 3 ||. x ==. 4) === [False, True, True, True]
      T.toList (x <. 2 ||. x >=. 3 &&. x /=. 4) === [True, False, True, False],
    test "a chain of 100,000 lazy ops is forced without overflow" $ \cpu ->
      iterate (+ 1) (T.zeros cpu [2]) !! 100000 `near` [1e5, 1e5]
  ]

generated :: [Test]
generated =
  [ test "ops take their tensors last, and compose" $ \cpu ->
      (T.sum [0] . T.relu . T.reshape [2, 2]) (floats cpu [4] [1, -2, 3, 4]) `near` [4, 4],
    test "With overrides the defaults" $ \cpu -> do
      let x = floats cpu [2, 2] [1, 3, 1, 3]
      T.softmax x `near` [0.1192, 0.8808, 0.1192, 0.8808]
      T.softmaxWith 0 x `near` [0.5, 0.5, 0.5, 0.5]
      T.shape (T.sumWith True [1] x) === [2, 1],
    test "a record names many options" $ \cpu -> do
      let (logits, labels) = (T.zeros cpu [3, 4], T.fromList cpu [3] [0, 1, 2 :: Int])
          summed = T.crossEntropyOptions {T.crossEntropyReduction = T.ReductionSum}
      T.crossEntropy logits labels Nothing `near` [log 4]
      T.crossEntropyWith summed logits labels Nothing `near` [3 * log 4],
    test "an optional tensor is a Maybe" $ \cpu ->
      T.clamp (floats cpu [3] [-1, 1, 5]) Nothing (Just 2) `near` [-1, 1, 2],
    test "several results come as a tuple or a list" $ \cpu -> do
      let x = floats cpu [4] [3, 9, 1, 7]
          (values, positions) = T.topK 2 x
      (T.toList values, T.toList positions) === ([9, 7 :: Float], [1, 3 :: Int])
      map T.toList (T.split [1, 3] x) === [[3], [9, 1, 7 :: Float]],
    test "a list of tensors and a string pass together" $ \cpu ->
      T.einsum "i,i->" [floats cpu [2] [1, 2], floats cpu [2] [3, 4]] `near` [11],
    test "a setting reads back" $ \cpu -> do
      T.setOption cpu T.OptionCacheEntries 7
      T.getOption cpu T.OptionCacheEntries >>= (=== 7),
    test "a math mode and a pin last for an action" $ \cpu -> do
      T.withMath cpu T.MathTf32 (T.getOption cpu T.OptionMath) >>= (=== 1)
      T.getOption cpu T.OptionMath >>= (=== 0)
      let layer value = let x = floats cpu [1, 1, 1] [value] in T.conv x x Nothing
      pinned <- T.withConvKernel cpu T.ConvKernelCudnn (pure (layer 2))
      layer 3 `near` [9]
      throws PinDevice "pinned" (T.eval [pinned])
  ]

errors :: [Test]
errors =
  [ test "a wrong shape throws the library's code and message" $ \cpu ->
      throws ShapeMismatch "matmul: inner dimensions differ: a is f32[2,3], b is f32[4,5]" $
        pure (T.relu (T.ones cpu [2, 3] @@ T.ones cpu [4, 5]) + 1),
    test "an error in computing is thrown by the read, and the device still works" $ \cpu -> do
      let x = floats cpu [2] [1, 2]
      throws IndexOutOfRange "5" $
        pure (T.item (T.indexSelect x (T.fromList cpu [1] [5 :: Int])) :: Float)
      x + 1 `near` [2, 3],
    test "a function with several results throws too" $ \cpu ->
      throws InvalidArgument "top_k" (pure (T.topK (-1) (T.ones cpu [2]))),
    test "host data must fit the shape" $ \cpu -> do
      throws InvalidArgument "from_host" (pure (floats cpu [2, 2] [1, 2, 3]))
      throws ShapeMismatch "[2]" (pure (T.item (T.ones cpu [2]) :: Float)),
    test "reading more than memory holds throws" $ \cpu ->
      throws OutOfMemory "" (pure (T.toList (T.ones cpu [1000000, 1000000, 100]) :: [Float])),
    test "a query that fails says why" $ \cpu -> do
      x <- T.placeholder cpu F32 [T.symbol "rows"]
      throws InvalidArgument "rows" (pure (T.deviceBytes x)),
    test "Tenon.F64 makes f64, and no literal is rounded on the way" $ \cpu -> do
      T.toList (doubles cpu [1] [1] + 0.1 * F64.ones cpu [1]) === [1.1 :: Double]
      T.toList (F64.full cpu [1] (pi / sqrt 3)) === [pi / sqrt 3 :: Double]
      let key = F64.randomKey cpu 0
          made = [F64.eye cpu 1 1, F64.randomNormal [1] key, F64.kaimingUniform [1, 1] key]
      map T.dtype made === replicate 3 F64,
    test "a literal must fit in 64 bits" $ \cpu ->
      throws InvalidArgument "does not fit" (pure (T.ones cpu [1] + 18446744073709551617)),
    test "strings are UTF-8, and have no zero" $ \_ -> do
      throws InvalidArgument "été" (T.openDevice "été")
      throws InvalidArgument "zero character" (T.openDevice "cpu\0cuda")
  ]

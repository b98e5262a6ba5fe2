-- | Ops written in Haskell.
module Test.Custom (tests) where

import Control.Concurrent (myThreadId, newEmptyMVar, putMVar, readMVar, throwTo, yield)
import Control.Exception (AsyncException (UserInterrupt), ErrorCall (..), throwIO, try)
import Control.Monad (forM_, zipWithM_)
import qualified Data.ByteString as Bytes
import Data.IORef
import Data.Maybe (isNothing)
import qualified Data.Vector.Storable as Vector
import Harness
import System.Mem (performMajorGC)
import System.Mem.Weak (deRefWeak)
import Tenon (Code (..), Device, Tensor)
import qualified Tenon as T
import qualified Tenon.Custom as Custom

tests :: [Test]
tests =
  [ test "a custom op computes between other ops" $ \cpu -> do
      cube <- unary cpu cubeOp
      cube (floats cpu [3] [0, 1, 2] + 1) * 2 `near` [2, 16, 54],
    test "a custom gradient can be differentiated again" $ \cpu -> do
      let rule _ inputs _ = map Just . zipWith (\x upstream -> 3 * x * x * upstream) inputs
      cube <- unary cpu cubeOp {Custom.reverseRule = Just rule}
      T.stack [f (T.full cpu [] 2) | f <- take 3 (iterate T.grad cube)] `near` [8, 12, 12],
    test "a kernel is prepared once for each payload" $ \cpu -> do
      prepared <- newIORef []
      let prepare payload _ = do
            modifyIORef prepared (++ Bytes.unpack payload)
            pure (mapping (* fromIntegral (Bytes.head payload)))
      scale <- Custom.register cpu cubeOp {Custom.prepare = prepare}
      forM_ (zip [1 ..] [2, 5, 2, 5]) $ \(value, factor) ->
        T.concatenate (Custom.apply scale (Bytes.singleton factor) [doubled cpu value])
          `near` [2 * realToFrac value * fromIntegral factor]
      readIORef prepared >>= (=== [2, 5]),
    test "an ordered op runs once for each use, in order" $ \cpu -> do
      seen <- newIORef Vector.empty
      let note inputs outputs = do
            values <- Vector.concat <$> mapM Custom.input inputs
            modifyIORef' seen (Vector.++ values)
            mapping id inputs outputs
      logged <- Custom.register cpu (Custom.op "log" id note) {Custom.ordered = True}
      forM_ [1, 2, 2] $ \value -> Custom.perform logged mempty [floats cpu [1] [value]]
      T.ones cpu [1] + 1 `near` [2]
      readIORef seen >>= (=== Vector.fromList [1, 2, 2 :: Float]),
    test "an exception in a kernel fails the read, and the device still works" $ \cpu -> do
      forM_ failures $ \(text, failure) -> do
        broken <- unary cpu (Custom.op "broken" id (\_ _ -> failure))
        throws CallbackFailed text (T.eval [broken (T.ones cpu [2])])
      T.ones cpu [1] + 1 `near` [2],
    test "an exception in a reverse rule fails the gradient" $ \cpu -> do
      cube <- unary cpu cubeOp {Custom.reverseRule = Just (\_ _ _ _ -> [error "no slope"])}
      throws CallbackFailed "no slope" (pure (T.grad cube (T.ones cpu []))),
    test "a kernel cannot read elements as another type" $ \cpu -> do
      cube <- unary cpu cubeOp
      throws CallbackFailed "stored as F64, not as F32" (T.eval [cube (doubles cpu [1] [1])]),
    test "an asynchronous exception stops an update that is under way" $ \cpu -> do
      caller <- myThreadId
      total <- T.newVariable (floats cpu [1] [1])
      probe <- newEmptyMVar
      -- The kernel interrupts its caller, and returns once it sees that the library has heard.
      pause <- unary cpu . Custom.op "pause" id $ \inputs outputs -> do
        throwTo caller UserInterrupt
        readMVar probe >>= untilCancelled
        mapping id inputs outputs
      outcome <- try . T.interruptibly total $ \lent -> do
        putMVar probe lent
        T.assign lent (pause (floats cpu [1] [5]) + 1)
      outcome === Left UserInterrupt
      T.readVariable total >>= (`near` [1])
      T.interruptibly total (`T.assign` floats cpu [1] [2])
      T.readVariable total >>= (`near` [2]),
    test "closing a device lets go of an op's closures" $ \_ -> do
      weak <- T.withDevice "cpu" $ \cpu -> do
        captured <- newIORef (3 :: Float)
        scale <- unary cpu . Custom.op "scale" id $ \inputs outputs ->
          readIORef captured >>= \factor -> mapping (* factor) inputs outputs
        performMajorGC
        scale (T.ones cpu [1]) `near` [3]
        (\pointer () -> deRefWeak pointer) <$> mkWeakIORef captured (pure ())
      performMajorGC
      weak () >>= expect "the closure is alive" . isNothing
  ]
  where
    doubled cpu value = floats cpu [1] [value] * 2
    failures =
      [ ("out of luck", throwIO (ErrorCall "out of luck")),
        ("a zero", throwIO (ErrorCall "\0 is a zero")),
        ("threw another", throwIO (ErrorCall undefined))
      ]

-- | Stores a variable's own value in it, by way of a kernel, until that is refused.
untilCancelled :: T.Variable -> IO ()
untilCancelled variable = do
  outcome <- try (T.readVariable variable >>= T.assign variable . (* 1))
  either ((=== Cancelled) . T.errorCode) (\() -> yield >> untilCancelled variable) outcome

mapping :: (Float -> Float) -> Custom.Kernel
mapping f = zipWithM_ $ \x y -> do
  to <- Custom.output y
  Vector.copy to . Vector.map f =<< Custom.input x

cubeOp :: Custom.Op
cubeOp = Custom.op "cube" id (mapping (\x -> x * x * x))

unary :: Device -> Custom.Op -> IO (Tensor -> Tensor)
unary cpu description = do
  custom <- Custom.register cpu description
  pure (\x -> head (Custom.apply custom mempty [x]))

{-# LANGUAGE DerivingStrategies #-}
{-# LANGUAGE GeneralizedNewtypeDeriving #-}
{-# LANGUAGE MultiParamTypeClasses #-}
{-# LANGUAGE ScopedTypeVariables #-}
{-# LANGUAGE TypeSynonymInstances #-}

-- | Ops whose kernel and gradient are written in Haskell. Import this module qualified:
--
-- > cube <- Custom.register cpu . Custom.op "cube" id $ \[x] [y] -> do
-- >   from <- Custom.input x
-- >   to <- Custom.output y
-- >   Vector.copy to (Vector.map (^ 3) from :: Vector Float)
-- > print (Custom.apply cube mempty [T.ones cpu [3] + 1])
--
-- An exception in a kernel or a rule fails the call that ran it, as 'Tenon.CallbackFailed' with
-- that exception's text.
module Tenon.Custom
  ( -- * Describing an op
    Op (name, infer, prepare, reverseRule, ordered),
    op,
    Spec (..),
    Payload,
    ReverseRule,

    -- * Kernels
    Kernel,
    Input,
    Output,
    inputSpec,
    outputSpec,
    input,
    output,

    -- * Using it
    Custom,
    register,
    apply,
    perform,
  )
where

import Control.Concurrent (rtsSupportsBoundThreads)
import Control.DeepSeq (force)
import Control.Exception
import Control.Monad (forM, forM_, unless, when)
import Data.ByteString (ByteString, packCStringLen)
import Data.Maybe (isJust)
import Data.Proxy (Proxy (..))
import Data.Vector.Storable (Vector, unsafeFreeze)
import Data.Vector.Storable.Mutable (IOVector, unsafeFromForeignPtr0)
import Foreign
import Tenon.Enums
import Tenon.Host (Element (elementType))
import Tenon.Internal.Argument
import qualified Tenon.Internal.Call as C
import Tenon.Internal.Device (Device)
import Tenon.Internal.Error
import Tenon.Internal.Handle
import Tenon.Internal.Nesting (allowFor, asCallback)
import Tenon.Internal.Tensor
import Tenon.Raw

-- | The type and shape of a tensor. Only 'infer' may see the numbers of symbolic sizes, which
-- 'Tenon.dimAdd' and its kin combine.
data Spec = Spec {specType :: !DType, specShape :: ![Int]}
  deriving stock (Eq, Show)

-- | What varies from one use of an op to the next. Unlike a new op, it can hit the plan cache.
type Payload = ByteString

-- | Fills the outputs from the inputs.
type Kernel = [Input] -> [Output] -> IO ()

-- | From the inputs, the outputs and the outputs' gradients, a gradient for each input. 'Nothing'
-- stands for zeros, and a gradient that is not needed is not forced.
type ReverseRule = Payload -> [Tensor] -> [Tensor] -> [Tensor] -> [Maybe Tensor]

-- | The definition of an op. Start from 'op', and update its fields.
data Op = Op
  { name :: String,
    -- | The outputs, given the inputs.
    infer :: Payload -> [Spec] -> [Spec],
    -- | The kernel for some inputs. It is cached, and with it any tables that this makes.
    prepare :: Payload -> [Spec] -> IO Kernel,
    reverseRule :: Maybe ReverseRule,
    -- | Whether each use runs exactly once, in the order of 'perform'.
    ordered :: Bool
  }

-- | An op with no payload and no gradient, from its name, its outputs and its kernel.
op :: String -> ([Spec] -> [Spec]) -> Kernel -> Op
op opName outputs kernel = Op opName (const outputs) (\_ _ -> pure kernel) Nothing False

data Input = Input {inputSpec :: Spec, _inputData :: Ptr ()}

data Output = Output {outputSpec :: Spec, _outputData :: Ptr ()}

-- | An input's elements, which must not be used after the kernel returns. Bools are 'Word8',
-- and half floats are 'Word16'.
input :: Element a => Input -> IO (Vector a)
input (Input spec start) = elementsAt spec start >>= unsafeFreeze

-- | An output's elements, likewise. The kernel writes them all.
output :: Element a => Output -> IO (IOVector a)
output (Output spec start) = elementsAt spec start

elementsAt :: forall a. Element a => Spec -> Ptr () -> IO (IOVector a)
elementsAt (Spec found sizes) start = do
  unless (wanted == stored) . failWith TypeMismatch $
    "the elements are stored as " ++ show stored ++ ", not as " ++ show wanted
  (`unsafeFromForeignPtr0` product sizes) <$> newForeignPtr_ (castPtr start)
  where
    wanted = elementType (Proxy :: Proxy a)
    stored
      | found == Bool = U8
      | found `elem` [F16, BF16] = U16
      | otherwise = found

-- | An op that a device knows.
data Custom = Custom Op Handle

-- | Hands an op to a device, which keeps its functions until nothing can run them.
register :: Device -> Op -> IO Custom
register device description = do
  let create owner opName = keep description >>= \user -> tn_custom_new owner opName user letGo
  family <- C.handle $ C.call create # device # name description
  forM_ ([RoleInfer, RolePrepare, RoleKernel] ++ [RoleReverse | isJust (reverseRule description)]) $
    \role -> C.status $ C.call tn_custom_set # family # constant role # entry
  C.status $ C.call tn_custom_set_ordered # family # ordered description
  C.status $ C.call tn_custom_set_reentrant # family # not rtsSupportsBoundThreads
  allowFor (ordered description)
  pure (Custom description family)

-- | Records an op whose kernel has no effects.
apply :: Custom -> Payload -> [Tensor] -> [Tensor]
apply custom payload = C.purely . perform custom payload

-- | Records an op now, as an 'ordered' one needs.
perform :: Custom -> Payload -> [Tensor] -> IO [Tensor]
perform (Custom description family) payload inputs =
  C.handles count $ \place ->
    C.reading $ C.unowned tn_custom_apply # family ## inputs ## payload # place 0 # C.size count
  where
    count = length (infer description payload (map specOf inputs))

specOf :: Tensor -> Spec
specOf x = Spec (dtype x) (C.dimensions (dims x))

foreign import ccall "wrapper" makeCallback :: Callback -> IO (FunPtr Callback)

-- | The one callback, for every role of every op. An exception that left it would end the process.
entry :: FunPtr Callback
entry = C.purely . makeCallback $ \user raw -> do
  outcome <- try . asCallback $ borrow raw >>= \context -> kept user >>= serve context
  case outcome of
    Right () -> tn_call_finish raw nullPtr
    Left failure -> describe failure >>= (`withUtf8` tn_call_finish raw)
{-# NOINLINE entry #-}

describe :: SomeException -> IO String
describe failure =
  evaluate (force (map printable (displayException failure)))
    `catch` \(_ :: SomeException) -> pure "an exception was thrown, and showing it threw another"
  where
    printable c = if c == '\0' || c >= '\xD800' && c <= '\xDFFF' then '\xFFFD' else c

-- | What one run of the callback is given.
newtype Context = Context Handle
  deriving newtype (Argument RawHandle, Object)

serve :: Context -> Op -> IO ()
serve context description = do
  role <- C.enum "call_role" (Just context) $ C.call tn_call_role # context
  inputs <- each tn_call_input_count tn_call_input context
  case role of
    RoleInfer -> do
      payload <- payloadOf context
      let outputs = infer description payload (map specOf inputs)
      forM_ (numbered outputs) $ \(index, Spec element sizes) ->
        C.status $ C.call tn_call_set_output_type # context # index # constant element ## sizes
    RolePrepare -> do
      payload <- payloadOf context
      kernel <- prepare description payload =<< mapM (evaluate . specOf) inputs
      let setState raw = keep kernel >>= \state -> tn_call_set_state raw state 0 letGo
      C.status $ C.call setState # context
    RoleKernel -> runKernel context inputs
    RoleReverse -> forM_ (reverseRule description) (runRule context inputs)
    RoleSettle -> pure ()

runKernel :: Context -> [Tensor] -> IO ()
runKernel context inputs = do
  kernel <- kept =<< C.number "call_state" (Just context) (C.call tn_call_state # context)
  outputs <- each tn_call_output_count tn_call_output context
  from <- buffers Input tn_call_input_data inputs
  to <- buffers Output tn_call_output_data outputs
  (kernel :: Kernel) from to
  where
    buffers make address tensors = forM (numbered tensors) $ \(index, x) ->
      make <$> evaluate (specOf x) <*> C.plain (C.call address # context # index)

runRule :: Context -> [Tensor] -> ReverseRule -> IO ()
runRule context inputs rule = do
  payload <- payloadOf context
  outputs <- each tn_call_output_count tn_call_output context
  gradients <- rule payload inputs outputs <$> each tn_call_output_count tn_call_upstream context
  when (length gradients /= length inputs) . failWith InvalidArgument $
    show (length gradients) ++ " gradients came for " ++ show (length inputs) ++ " inputs"
  forM_ (numbered gradients) $ \(index, gradient) -> do
    needed <-
      C.bool "call_needs_gradient" (Just context) $ C.call tn_call_needs_gradient # context # index
    when needed . forM_ gradient $ \value ->
      C.status $ C.call tn_call_set_gradient # context # index # value

-- | The tensors of one sort, given the functions that count them and fetch one.
each ::
  (RawHandle -> IO Int64) ->
  (RawHandle -> RawHandle -> Int64 -> IO RawHandle) ->
  Context ->
  IO [Tensor]
each counter fetch context = do
  count <- C.integer "call" (Just context) $ C.call counter # context
  forM [0 .. count - 1] $ \index -> C.handle $ C.unowned fetch # context # index

payloadOf :: Context -> IO Payload
payloadOf context = do
  size <- C.integer "call_payload_bytes" (Just context) $ C.call tn_call_payload_bytes # context
  start <- C.plain $ C.call tn_call_payload # context
  if size == 0 then pure mempty else packCStringLen (castPtr start, size)

numbered :: [a] -> [(Int, a)]
numbered = zip [0 ..]

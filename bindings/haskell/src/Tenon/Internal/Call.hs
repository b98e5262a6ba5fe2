{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE ScopedTypeVariables #-}

-- | Makes a call, and turns what it gives into a Haskell value or an exception. Generated code
-- imports this qualified, so that no name in the API can clash with one here.
module Tenon.Internal.Call
  ( call,
    unowned,
    purely,
    constant,
    dimension,
    dimensions,
    reading,
    updating,

    -- * Results
    handle,
    recorded,
    text,
    status,
    plain,
    string,
    number,
    integer,
    bool,
    enum,

    -- * Outputs
    output,
    integerOutput,
    dimensionOutput,
    enumOutput,
    handles,
    adoptAll,
    size,
    length,
    pure,
  )
where

import Control.Exception (mask_, throwIO)
import Control.Monad (forM_, when)
import Foreign
import Foreign.C (CString)
import System.IO.Unsafe (unsafePerformIO)
import Tenon.Enums (Code (..))
import Tenon.Internal.Argument
import Tenon.Internal.Collector (afterCall)
import Tenon.Internal.Error
import Tenon.Internal.Handle
import Tenon.Internal.Nesting (reading, updating)
import Tenon.Internal.Size
import Tenon.Raw

-- | Starts a call whose results go to the device of its operands.
unowned :: (RawHandle -> f) -> Call f
unowned function = call (function 0)

-- | For a call whose result depends on its arguments alone.
purely :: IO a -> a
purely = unsafePerformIO
{-# NOINLINE purely #-}

dimension :: Size a => a -> Int
dimension = toNumber

dimensions :: Size a => [a] -> [Int]
dimensions = map toNumber

-- No asynchronous exception may come between a call and the adoption of what it gave.
finish :: (c -> IO a) -> Call (IO c) -> IO a
finish receive (Call lend) = lend (\made -> mask_ (made >>= receive)) <* afterCall

handle :: Object a => Call (IO RawHandle) -> IO a
handle = finish (\raw -> check raw >> adopt raw)
{-# NOINLINE handle #-}

-- | For an op.
recorded :: Object a => Call (IO RawHandle) -> IO a
recorded op = handle op >>= \result -> result <$ limitPending result
{-# NOINLINE recorded #-}

-- Ops are @unsafe@ calls, which are quick but hold up every collection. So they never compute, and
-- a chain that has grown too long is computed here, by a @safe@ one.
limitPending :: Object a => a -> IO ()
limitPending result = do
  overdue <- tn_is_overdue (unsafeRaw result) <* touch result
  when (overdue == 1) . status $ call tn_eval_overdue # toHandle result

text :: Call (IO RawHandle) -> IO String
text = finish (\raw -> check raw >> readText raw <* tn_release_later raw)
{-# NOINLINE text #-}

-- | For a function that returns a @tn_error@.
status :: Call (IO RawHandle) -> IO ()
status = finish check
{-# NOINLINE status #-}

-- | For a function that cannot fail.
plain :: Call (IO a) -> IO a
plain (Call lend) = lend id

string :: Call (IO CString) -> IO String
string (Call lend) = lend (>>= peekUtf8)

-- | For a query, which gives -1 and no cause when it fails. It takes the function's name, and the
-- handle in which to look for the cause.
number :: (Object a, Eq c, Num c) => String -> Maybe a -> Call (IO c) -> IO c
number name subject query = do
  value <- plain query
  when (value == -1) $ do
    cause <- maybe (pure Nothing) (`withRaw` causeIn) subject
    forM_ cause $ \(TenonError code message) -> throwIO (TenonError code (name ++ ": " ++ message))
    failWith InvalidArgument (name ++ ": there is no answer for these arguments")
  pure value
{-# NOINLINE number #-}

causeIn :: RawHandle -> IO (Maybe TenonError)
causeIn raw = do
  kind <- tn_kind_of raw
  if kind `notElem` map constant [KindTensor, KindVariable]
    then errorOf raw
    else do
      rank <- max 0 <$> tn_rank raw
      outcome <- allocaArray (fromIntegral rank) $ \sizes -> tn_shape raw sizes (fromIntegral rank)
      errorOf outcome <* tn_release_later outcome

integer :: (Object a, Integral c) => String -> Maybe a -> Call (IO c) -> IO Int
integer name subject = fmap fromIntegral . number name subject

bool :: Object a => String -> Maybe a -> Call (IO Int32) -> IO Bool
bool name subject = fmap toBool . number name subject

enum :: (Object a, Bounded e, Enum e) => String -> Maybe a -> Call (IO Int32) -> IO e
enum name subject query = integer name subject query >>= known

-- A later library may have more constants.
known :: forall e. (Bounded e, Enum e) => Int -> IO e
known value
  | value <= fromEnum (maxBound :: e) = pure (toEnum value)
  | otherwise = failWith Unsupported ("the constant " ++ show value ++ " is newer than this package")

-- | For a function whose last parameter receives one value.
output :: Storable c => Call (Ptr c -> IO RawHandle) -> IO c
output function = alloca $ \place -> status (function # place) >> peek place
{-# NOINLINE output #-}

integerOutput :: (Integral c, Storable c) => Call (Ptr c -> IO RawHandle) -> IO Int
integerOutput = fmap fromIntegral . output

dimensionOutput :: Size a => Call (Ptr Int64 -> IO RawHandle) -> IO a
dimensionOutput = fmap fromNumber . integerOutput

-- | For a constant or a 'Bool'.
enumOutput :: (Bounded e, Enum e) => Call (Ptr Int32 -> IO RawHandle) -> IO e
enumOutput function = integerOutput function >>= known

-- | For a function that writes so many tensors. It is lent the place of each, by position.
handles :: Object a => Int -> ((Int -> Ptr RawHandle) -> Call (IO RawHandle)) -> IO [a]
handles wanted function = do
  when (count > mostHandles) $
    failWith LimitExceeded (show count ++ " results are more than there can be handles")
  allocaArray count $ \places -> do
    fillBytes places 0 (count * sizeOf (0 :: RawHandle))
    results <- finish (adoptAll count places) (function (advancePtr places))
    results <$ mapM_ limitPending results
  where
    count = max 0 wanted
    mostHandles = bit 26
{-# NOINLINE handles #-}

-- | Takes over so many handles that a call wrote, or releases them and throws its outcome.
adoptAll :: Object a => Int -> Ptr RawHandle -> RawHandle -> IO [a]
adoptAll count places outcome = do
  results <- peekArray count places
  when (outcome /= 0) (mapM_ tn_release_later results >> check outcome)
  mapM adopt results
{-# INLINE adoptAll #-}

-- | A count, as C's @size_t@.
size :: Int -> Word
size = fromIntegral

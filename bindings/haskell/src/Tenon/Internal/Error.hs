-- | The library's errors as exceptions, and its strings as Haskell's.
module Tenon.Internal.Error
  ( TenonError (..),
    failWith,
    check,
    errorOf,
    readText,
    peekUtf8,
    withUtf8,
  )
where

import Control.Exception (Exception, throwIO)
import Control.Monad (when)
import Foreign (allocaBytes, castPtr, nullPtr)
import Foreign.C (CString)
import qualified GHC.Foreign
import GHC.IO.Encoding (TextEncoding)
import GHC.IO.Encoding.Failure (CodingFailureMode (RoundtripFailure))
import GHC.IO.Encoding.UTF8 (mkUTF8)
import Tenon.Enums (Code (..))
import Tenon.Raw

-- | What every function throws. A pure one throws when its result is forced.
data TenonError = TenonError
  { errorCode :: !Code,
    -- | Names the op, the argument and the values.
    errorMessage :: String
  }
  deriving (Eq)

-- The runtime reports an uncaught exception through 'show'.
instance Show TenonError where
  show = errorMessage

instance Exception TenonError

failWith :: Code -> String -> IO a
failWith code = throwIO . TenonError code

-- | The error that a handle stands for, if any.
errorOf :: RawHandle -> IO (Maybe TenonError)
errorOf raw = do
  code <- fromIntegral <$> tn_error_code raw
  if code == fromEnum Ok
    then pure Nothing
    else Just . TenonError (known code) <$> readText raw
  where
    -- A later library may have more codes.
    known code = if code <= fromEnum (maxBound :: Code) then toEnum code else Internal

-- | Releases and throws the outcome of a call, if it is an error.
check :: RawHandle -> IO ()
check raw = errorOf raw >>= mapM_ (\failure -> tn_release_later raw >> throwIO failure)

-- | The contents of a text, or the message of an error.
readText :: RawHandle -> IO String
readText raw = do
  capacity <- (+ 1) <$> tn_text_copy raw nullPtr 0
  allocaBytes (fromIntegral capacity) $ \buffer -> do
    size <- tn_text_copy raw buffer capacity
    GHC.Foreign.peekCStringLen utf8 (castPtr buffer, fromIntegral (min size (capacity - 1)))

peekUtf8 :: CString -> IO String
peekUtf8 string
  | string == nullPtr = pure ""
  | otherwise = GHC.Foreign.peekCString utf8 string

withUtf8 :: String -> (CString -> IO a) -> IO a
withUtf8 string use = do
  when ('\0' `elem` string) $
    failWith InvalidArgument ("the string " ++ show string ++ " holds a zero character")
  GHC.Foreign.withCString utf8 string use

-- Bytes that are not UTF-8, as a path may hold, survive the round trip.
utf8 :: TextEncoding
utf8 = mkUTF8 RoundtripFailure

-- | Reads the IDX files of bytes in which MNIST and Fashion-MNIST come, gzipped or not.
module Idx (readIdx) where

import Control.Exception (bracket)
import Control.Monad (filterM, when)
import Data.ByteString (ByteString)
import qualified Data.ByteString as Bytes
import Data.ByteString.Internal (createAndTrim, toForeignPtr)
import qualified Data.Vector.Storable as Vector
import Foreign
import Foreign.C
import System.Directory (doesFileExist)
import System.Exit (die)

-- | The number of items in @folder\/name@ or @folder\/name.gz@, and their bytes. Each must have the
-- given size. If it cannot read them, it says why, naming the file, and exits.
readIdx :: FilePath -> String -> Int -> IO (Int, Vector.Vector Word8)
readIdx folder name itemBytes = do
  found <- filterM doesFileExist [plain ++ ".gz", plain]
  case found of
    [] -> failIn plain "no such file, with or without .gz"
    path : _ -> inflate path >>= either (failIn path) pure . parse itemBytes
  where
    plain = folder ++ "/" ++ name

failIn :: FilePath -> String -> IO a
failIn path cause = die ("error: " ++ path ++ ": " ++ cause)

parse :: Int -> ByteString -> Either String (Int, Vector.Vector Word8)
parse itemBytes file
  | Bytes.length file < 4 = Left "the file is cut short"
  | number 0 `div` 256 /= 8 || rank == 0 = Left "not an IDX file of bytes"
  | Bytes.length file < headerBytes = Left "the file is cut short"
  | product (map number [2 .. rank]) /= toInteger itemBytes = Left "its items have the wrong size"
  | count == 0 = Left "the file holds no items"
  | size < count * itemBytes = Left "the file is cut short"
  | size > count * itemBytes = Left "the file is longer than its header says"
  | otherwise = Right (count, Vector.unsafeFromForeignPtr memory offset size)
  where
    number at = Bytes.foldl' (\n byte -> 256 * n + toInteger byte) 0 (Bytes.take 4 (skip at))
    skip at = Bytes.drop (4 * at) file
    rank = fromInteger (number 0 `mod` 256)
    headerBytes = 4 * (rank + 1)
    count = fromInteger (number 1)
    (memory, offset, size) = toForeignPtr (Bytes.drop headerBytes file)

data GzFile

foreign import ccall gzopen :: CString -> CString -> IO (Ptr GzFile)

foreign import ccall gzread :: Ptr GzFile -> Ptr Word8 -> CUInt -> IO CInt

foreign import ccall gzerror :: Ptr GzFile -> Ptr CInt -> IO CString

foreign import ccall gzclose :: Ptr GzFile -> IO CInt

-- zlib reads a file that is not gzipped as it is.
inflate :: FilePath -> IO ByteString
inflate path = bracket open gzclose (fmap Bytes.concat . chunks)
  where
    open = withCString path $ \name ->
      withCString "rb" (throwErrnoPathIfNull "open" path . gzopen name)
    chunkBytes = 1048576
    chunks file = do
      chunk <- createAndTrim chunkBytes $ \buffer ->
        max 0 . fromIntegral <$> gzread file buffer (fromIntegral chunkBytes)
      status <- alloca $ \code -> gzerror file code >> peek code
      when (status /= 0) (failIn path "the compressed data is damaged or cut short")
      if Bytes.null chunk then pure [] else (chunk :) <$> chunks file

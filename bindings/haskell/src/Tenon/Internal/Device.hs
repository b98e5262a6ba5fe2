{-# LANGUAGE DerivingStrategies #-}
{-# LANGUAGE GeneralizedNewtypeDeriving #-}
{-# LANGUAGE MultiParamTypeClasses #-}
{-# LANGUAGE TypeSynonymInstances #-}

-- | Opening and closing devices.
module Tenon.Internal.Device (Device, withDevice, openDevice, closeDevice, deviceOf, version) where

import Control.DeepSeq (NFData, force)
import Control.Exception (bracket, evaluate, mask_)
import Control.Monad ((>=>))
import Data.Bits (shiftR, (.&.))
import Data.Version (Version, makeVersion)
import Tenon.Enums (Option (OptionOpsCompute))
import Tenon.Internal.Argument
import qualified Tenon.Internal.Call as C
import Tenon.Internal.Collector
import Tenon.Internal.Error
import Tenon.Internal.Handle
import Tenon.Raw

-- | A processor with its own memory, caches and settings. Threads may share one.
newtype Device = Device Handle
  deriving newtype (Argument RawHandle, NFData, Object)

-- | Opens a device for the length of an action: @\"cpu\"@, @\"cuda\"@, @\"cuda:1\"@ or @\"auto\"@.
--
-- The result is forced before the device closes, so numbers that are read lazily are safe to
-- return. A tensor may be returned too, but using it throws 'Tenon.StaleHandle'.
withDevice :: NFData a => String -> (Device -> IO a) -> IO a
withDevice name use = bracket (openDevice name) closeDevice (use >=> evaluate . force)

-- | Opens an independent device, which lives until 'closeDevice'.
openDevice :: String -> IO Device
openDevice name = mask_ $ do
  raw <- withUtf8 name tn_device_open
  check raw
  tn_set_option raw (constant OptionOpsCompute) 0 >>= check
  watchDevice raw
  borrow raw

-- | Closes a device, and releases all that is on it.
closeDevice :: Device -> IO ()
closeDevice device = mask_ (withRaw device forgetDevice >> release device)

-- | The device that an object is on. A literal is on none, and nor is what has been released.
deviceOf :: Object a => a -> IO (Maybe Device)
deviceOf object = do
  raw <- withRaw object tn_device_of
  if raw == 0 then pure Nothing else Just <$> borrow raw

-- | The version of the library that is loaded.
version :: Version
version = makeVersion [fromIntegral (packed `shiftR` bits .&. 0xff) | bits <- [16, 8, 0]]
  where
    packed = C.purely tn_version

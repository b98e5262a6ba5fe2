-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Settings and counters.
--
-- What a device may use, and what it has used.
module Tenon.Functions.Settings
  ( cudaDeviceCount,
    deviceName,
    deviceDescription,
    setOption,
    getOption,
    getStat,
    clearCache,
    setCacheFolder,
    trim,
    synchronize,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | How many GPUs the CUDA driver finds. It is 0 with no driver, or in a build without CUDA.
--
-- > cudaDeviceCount
cudaDeviceCount :: IO Int
cudaDeviceCount =
  C.integer "cuda_device_count" (Nothing :: Maybe Handle) $ C.call tn_cuda_device_count

-- | The name that opens a device in the same place: \"cpu\", or such as \"cuda:0\".
--
-- > deviceName device
deviceName :: Device -> IO String
deviceName device = C.text $ C.unowned tn_device_name # device

-- | A device's hardware, for people to read: \"NVIDIA H100 80GB HBM3, sm_90\".
--
-- > deviceDescription device
deviceDescription :: Device -> IO String
deviceDescription device = C.text $ C.unowned tn_device_description # device

-- | Changes a setting. One that belongs to the device is set on the device itself.
--
-- > setOption device option value
setOption :: Device -> Option -> Int -> IO ()
setOption device option value = C.status $ C.call tn_set_option # device # C.constant option # value

-- | A setting, as it applies in a scope.
--
-- > getOption device option
getOption :: Device -> Option -> IO Int
getOption device option =
  C.integer "get_option" (Just device) $ C.call tn_get_option # device # C.constant option

-- | A counter's present value.
--
-- > getStat device stat
getStat :: Device -> Stat -> IO Int
getStat device stat =
  C.integer "get_stat" (Just device) $ C.call tn_get_stat # device # C.constant stat

-- | Empties a cache.
--
-- > clearCache device cache
clearCache :: Device -> Cache -> IO ()
clearCache device cache = C.status $ C.call tn_clear_cache # device # C.constant cache

-- | Keeps compiled GPU modules in this folder too, for later processes. It is created if need be.
-- An empty name, which is the default, keeps them nowhere. A CPU compiles nothing, and ignores
-- this.
--
-- > setCacheFolder device folder
setCacheFolder :: Device -> String -> IO ()
setCacheFolder device folder = C.status $ C.call tn_set_cache_folder # device # folder

-- | Gives the system back what the pool keeps for reuse and the heap's free pages, and
-- synchronizes.
--
-- > trim device
trim :: Device -> IO ()
trim device = C.status $ C.call tn_trim # device

-- | Runs any ordered custom ops that wait, and returns when the device has finished its work. A GPU
-- reports here any failure that no read has reported.
--
-- > synchronize device
synchronize :: Device -> IO ()
synchronize device = C.status . C.reading $ C.call tn_synchronize # device

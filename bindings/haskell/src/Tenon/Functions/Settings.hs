-- Generated from bindings/api; do not edit.
{-# LANGUAGE NoImplicitPrelude #-}

-- | Settings and counters.
--
-- What a device may use, and what it has used.
module Tenon.Functions.Settings where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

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

-- | Gives the memory that the pool keeps for reuse back to the system.
--
-- > trim device
trim :: Device -> IO ()
trim device = C.status $ C.call tn_trim # device

-- | Waits until the device has finished all that it was given.
--
-- > synchronize device
synchronize :: Device -> IO ()
synchronize device = C.status $ C.call tn_synchronize # device

-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Stores and files.
--
-- A store holds tensors and variables by name, and is saved as safetensors. A save writes a new
-- file, syncs it and only then gives it the target's name, so a kill leaves the old file or the
-- new. A target that is a link is replaced, and what it led to is left as it was.
module Tenon.Functions.Stores
  ( newStore,
    storeLoad,
    storeLoadMemory,
    storeSave,
    storeSaveGguf,
    storePut,
    storePutVariable,
    storeGet,
    storeHas,
    storeHasVariable,
    storeCount,
    storeName,
    storeMerge,
    storeRestore,
    storeSetMetadata,
    storeSetTypedMetadata,
    storeMetadataType,
    storeMetadata,
    storeMetadataCount,
    storeMetadataKey,
    npyLoad,
    npySave,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | An empty store.
--
-- > newStore device
newStore :: Device -> IO Store
newStore device = C.handle $ C.call tn_store_new # device

-- | Reads a safetensors, GGUF or NumPy .npz file, the JSON index of a sharded checkpoint, or a
-- folder that has @model.safetensors@ or @model.safetensors.index.json@. Floats of 8 or 4 bits
-- become bf16, exactly.
--
-- > storeLoad device path
storeLoad :: Device -> String -> IO Store
storeLoad device path = C.handle $ C.call tn_store_load # device # path

-- | Copies a store from the contents of a safetensors, GGUF or .npz file.
--
-- > storeLoadMemory device data'
storeLoadMemory :: Device -> ByteString -> IO Store
storeLoadMemory device data' = C.handle $ C.call tn_store_load_memory # device ## data'

-- | Writes a safetensors file, with all the variables as they are at one instant.
--
-- > storeSave store path
storeSave :: Store -> String -> IO ()
storeSave store path = C.status . C.updating $ C.call tn_store_save # store # path

-- | Writes a GGUF file, with all the variables as they are at one instant. Quantised tensors keep
-- their blocks, and metadata its types.
--
-- > storeSaveGguf store path
storeSaveGguf :: Store -> String -> IO ()
storeSaveGguf store path = C.status . C.updating $ C.call tn_store_save_gguf # store # path

-- | Adds a tensor, or replaces the one of that name. A variable is put as 'Tenon.storePutVariable'
-- puts it; to keep the value that it has now, put a read of it.
--
-- > storePut store name x
storePut :: Store -> String -> Tensor -> IO ()
storePut store name x = C.status $ C.call tn_store_put # store # name # x

-- | Adds a variable itself, which saving reads afresh and restoring assigns.
--
-- > storePutVariable store name variable
storePutVariable :: Store -> String -> Variable -> IO ()
storePutVariable store name variable =
  C.status $ C.call tn_store_put_variable # store # name # variable

-- | The tensor of that name, or a read of the variable.
--
-- > storeGet store name
storeGet :: Store -> String -> IO Tensor
storeGet store name = C.recorded $ C.unowned tn_store_get # store # name

-- | Whether a store has a tensor of that name.
--
-- > storeHas store name
storeHas :: Store -> String -> IO Bool
storeHas store name = C.bool "store_has" (Just store) $ C.call tn_store_has # store # name

-- | Whether a store has a variable of that name.
--
-- > storeHasVariable store name
storeHasVariable :: Store -> String -> IO Bool
storeHasVariable store name =
  C.bool "store_has_variable" (Just store) $ C.call tn_store_has_variable # store # name

-- | How many tensors a store has.
--
-- > storeCount store
storeCount :: Store -> IO Int
storeCount store = C.integer "store_count" (Just store) $ C.call tn_store_count # store

-- | The name of a tensor, counting in the order that they were put or lay in the file.
--
-- > storeName store index
storeName :: Store -> Int -> IO String
storeName store index = C.text $ C.unowned tn_store_name # store # index

-- | Puts each of another store's tensors and variables, with @prefix@ before its name.
--
-- > storeMerge store other prefix
storeMerge :: Store -> Store -> String -> IO ()
storeMerge store other prefix = C.status $ C.call tn_store_merge # store # other # prefix

-- | Assigns to each variable of a store the tensor of its name in @checkpoint@, converting floats
-- to its precision. If any are missing, do not fit or would overflow, the error lists them all
-- and nothing changes. A store with no variables is refused.
--
-- > storeRestore store checkpoint
storeRestore :: Store -> Store -> IO ()
storeRestore store checkpoint = C.status . C.updating $ C.call tn_store_restore # store # checkpoint

-- | Sets a piece of text that is saved with the tensors.
--
-- > storeSetMetadata store key value
storeSetMetadata :: Store -> String -> String -> IO ()
storeSetMetadata store key value = C.status $ C.call tn_store_set_metadata # store # key # value

-- | The same for a value that a GGUF file holds with a type: an integer or float type such as
-- \"u32\" or \"f32\", \"bool\" or \"string\", or an array of one, such as \"i32[]\". An array is
-- written in JSON.
--
-- > storeSetTypedMetadata store key value valueType
storeSetTypedMetadata :: Store -> String -> String -> String -> IO ()
storeSetTypedMetadata store key value valueType =
  C.status $ C.call tn_store_set_typed_metadata # store # key # value # valueType

-- | The type of that key's value, which is \"string\" unless it was given another.
--
-- > storeMetadataType store key
storeMetadataType :: Store -> String -> IO String
storeMetadataType store key = C.text $ C.unowned tn_store_metadata_type # store # key

-- | The text of that key. An array is written in JSON.
--
-- > storeMetadata store key
storeMetadata :: Store -> String -> IO String
storeMetadata store key = C.text $ C.unowned tn_store_metadata # store # key

-- | How many keys of metadata a store has.
--
-- > storeMetadataCount store
storeMetadataCount :: Store -> IO Int
storeMetadataCount store =
  C.integer "store_metadata_count" (Just store) $ C.call tn_store_metadata_count # store

-- | A key of the metadata, counting in sorted order.
--
-- > storeMetadataKey store index
storeMetadataKey :: Store -> Int -> IO String
storeMetadataKey store index = C.text $ C.unowned tn_store_metadata_key # store # index

-- | Reads a NumPy .npy file, or the first array of several that were saved to one file.
--
-- > npyLoad device path
npyLoad :: Device -> String -> IO Tensor
npyLoad device path = C.handle $ C.call tn_npy_load # device # path

-- | Writes a NumPy .npy file, which can hold any type but bf16.
--
-- > npySave x path
npySave :: Tensor -> String -> IO ()
npySave x path = C.status . C.reading $ C.call tn_npy_save # x # path

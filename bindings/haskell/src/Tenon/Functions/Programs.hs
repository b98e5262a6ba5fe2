-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Updates and programs.
--
-- Updates replace several variables at once. A program is a graph frozen between placeholders and
-- outputs, which runs without being recorded again. An ONNX file loads as one, and one saves as
-- ONNX.
module Tenon.Functions.Programs
  ( newUpdates,
    updatesAdd,
    apply,
    applyWith,
    placeholder,
    compile,
    programLoad,
    programLoadMemory,
    programSave,
    programWeights,
    programFunction,
    programWithWeights,
    programInputCount,
    programOutputCount,
    programInputName,
    programOutputName,
    programInput,
    programOutput,
    programInputDtype,
    programOutputDtype,
    programMetadata,
    programMetadataCount,
    programMetadataKey,
    programRebind,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | An empty set of updates.
--
-- > newUpdates device
newUpdates :: Device -> IO Updates
newUpdates device = C.handle $ C.call tn_updates_new # device

-- | Adds a new value for a variable that the set does not have yet. After a failure, the set can no
-- longer be applied.
--
-- > updatesAdd updates variable value
updatesAdd :: Updates -> Variable -> Tensor -> IO ()
updatesAdd updates variable value = C.status $ C.call tn_updates_add # updates # variable # value

-- | Computes the new values, and the tensors in @also@, in one plan. Then it stores every value and
-- empties the set, or on failure stores none.
--
-- > apply updates
apply :: Updates -> IO ()
apply = applyWith []

-- | 'Tenon.apply' is this with @also = []@.
--
-- > applyWith also updates
applyWith :: [Tensor] -> Updates -> IO ()
applyWith also updates = C.status . C.updating $ C.call tn_apply # updates ## also

-- | A tensor with no value, which stands for an input of a program or a function. Its shape may be
-- symbolic.
--
-- > placeholder device dtype shape
placeholder :: Size shape => Device -> DType -> [shape] -> IO Tensor
placeholder device dtype shape =
  C.recorded $ C.call tn_placeholder # device # C.constant dtype ## C.dimensions shape

-- | Freezes the graph between the placeholders in @inputs@ and the @outputs@, with any updates.
-- Each run reads the variables afresh, and all else is constant.
--
-- > compile inputs outputs updates
compile :: [Tensor] -> [Tensor] -> Maybe Updates -> IO Program
compile inputs outputs updates =
  C.handle . C.updating $ C.unowned tn_compile ## inputs ## outputs # updates

-- | Reads an ONNX model, with any external data beside it. A run takes the graph's inputs in the
-- file's order, less those that have an initializer.
--
-- > programLoad device path
programLoad :: Device -> String -> IO Program
programLoad device path = C.handle $ C.call tn_program_load # device # path

-- | Copies a program from the contents of an ONNX file that has no external data.
--
-- > programLoadMemory device data'
programLoadMemory :: Device -> ByteString -> IO Program
programLoadMemory device data' = C.handle $ C.call tn_program_load_memory # device ## data'

-- | Writes an ONNX file, with all the variables as they are at one instant. Weights past 2 GiB go
-- in a file beside it. The program may have no updates, custom ops or complex numbers.
--
-- > programSave program path
programSave :: Program -> String -> IO ()
programSave program path = C.status . C.updating $ C.call tn_program_save # program # path

-- | A model's tensors by its file's names, or a compiled program's variables. Nothing is copied,
-- and putting another in the store does not change the program.
--
-- > programWeights program
programWeights :: Program -> IO Store
programWeights program = C.handle . C.updating $ C.unowned tn_program_weights # program

-- | The program as a function, with @replacements@ in place of the weights of those names. Each has
-- its weight's type and shape, and may be a variable or be computed from some, which then get
-- gradients.
--
-- > programFunction program replacements
programFunction :: Program -> Maybe Store -> IO Function
programFunction program replacements =
  C.handle . C.updating $ C.unowned tn_program_function # program # replacements

-- | A loaded model with the present values of @replacements@ in place of the weights of those
-- names. It keeps the model's graph, names and metadata, and so is the one to save after
-- training.
--
-- > programWithWeights program replacements
programWithWeights :: Program -> Store -> IO Program
programWithWeights program replacements =
  C.handle . C.updating $ C.unowned tn_program_with_weights # program # replacements

-- | How many inputs a run takes.
--
-- > programInputCount program
programInputCount :: Program -> IO Int
programInputCount program =
  C.integer "program_input_count" (Just program) $ C.call tn_program_input_count # program

-- | How many outputs a run gives.
--
-- > programOutputCount program
programOutputCount :: Program -> IO Int
programOutputCount program =
  C.integer "program_output_count" (Just program) $ C.call tn_program_output_count # program

-- | The name that a model's file gives an input. It is empty for a compiled program.
--
-- > programInputName program index
programInputName :: Program -> Int -> IO String
programInputName program index = C.text $ C.unowned tn_program_input_name # program # index

-- | The name that a model's file gives an output. It is empty for a compiled program.
--
-- > programOutputName program index
programOutputName :: Program -> Int -> IO String
programOutputName program index = C.text $ C.unowned tn_program_output_name # program # index

-- | A new placeholder with an input's type and dimensions, which may be symbolic. It fails if a
-- model's file leaves the rank open.
--
-- > programInput program index
programInput :: Program -> Int -> IO Tensor
programInput program index = C.recorded $ C.unowned tn_program_input # program # index

-- | A new placeholder with an output's type and dimensions. Where those come from the data, they
-- are what a model's file declares, and it fails if that leaves the rank open.
--
-- > programOutput program index
programOutput :: Program -> Int -> IO Tensor
programOutput program index = C.recorded $ C.unowned tn_program_output # program # index

-- | An input's element type, which is known even if its rank is not.
--
-- > programInputDtype program index
programInputDtype :: Program -> Int -> IO DType
programInputDtype program index =
  C.enum "program_input_dtype" (Just program) $ C.call tn_program_input_dtype # program # index

-- | An output's element type, which is known even if its rank is not.
--
-- > programOutputDtype program index
programOutputDtype :: Program -> Int -> IO DType
programOutputDtype program index =
  C.enum "program_output_dtype" (Just program) $ C.call tn_program_output_dtype # program # index

-- | The text of that key. A model has its file's own keys, and others such as \"opset\" and
-- \"producer_name\", less any that are empty.
--
-- > programMetadata program key
programMetadata :: Program -> String -> IO String
programMetadata program key = C.text $ C.unowned tn_program_metadata # program # key

-- | How many keys of metadata a program has.
--
-- > programMetadataCount program
programMetadataCount :: Program -> IO Int
programMetadataCount program =
  C.integer "program_metadata_count" (Just program) $ C.call tn_program_metadata_count # program

-- | A key of the metadata, counting in sorted order.
--
-- > programMetadataKey program index
programMetadataKey :: Program -> Int -> IO String
programMetadataKey program index = C.text $ C.unowned tn_program_metadata_key # program # index

-- | The same program over other variables, such as a second conversation's attention cache. Each of
-- @variables@ gives way to its counterpart, which has its type and shape. The two share their
-- plans.
--
-- > programRebind program variables replacements
programRebind :: Program -> [Variable] -> [Variable] -> IO Program
programRebind program variables replacements =
  C.handle $ C.unowned tn_program_rebind # program ## variables ## replacements

-- Generated from bindings/api; do not edit.

-- | Every function that comes from the library's description.
module Tenon.Functions
  ( module Tenon.Functions.Lifetimes,
    module Tenon.Functions.Settings,
    module Tenon.Functions.Tensors,
    module Tenon.Functions.Gradients,
    module Tenon.Functions.Programs,
    module Tenon.Functions.Dimensions,
    module Tenon.Functions.Functions,
    module Tenon.Functions.Stores,
    module Tenon.Functions.Inspection,
    module Tenon.Functions.Create,
    module Tenon.Functions.Random,
    module Tenon.Functions.Arithmetic,
    module Tenon.Functions.Logic,
    module Tenon.Functions.Transcendental,
    module Tenon.Functions.Shapes,
    module Tenon.Functions.Assembly,
    module Tenon.Functions.Indexing,
    module Tenon.Functions.Reductions,
    module Tenon.Functions.Scans,
    module Tenon.Functions.Selection,
    module Tenon.Functions.Contractions,
    module Tenon.Functions.Linalg,
    module Tenon.Functions.Activations,
    module Tenon.Functions.Convolution,
    module Tenon.Functions.Pooling,
    module Tenon.Functions.Vision,
    module Tenon.Functions.Norms,
    module Tenon.Functions.Layers,
    module Tenon.Functions.Attention,
    module Tenon.Functions.Initializers,
    module Tenon.Functions.Losses,
    module Tenon.Functions.Recurrent,
    module Tenon.Functions.Optimizers,
    module Tenon.Functions.Quantization,
  )
where

import Tenon.Functions.Activations
import Tenon.Functions.Arithmetic
import Tenon.Functions.Assembly
import Tenon.Functions.Attention
import Tenon.Functions.Contractions
import Tenon.Functions.Convolution
import Tenon.Functions.Create
import Tenon.Functions.Dimensions
import Tenon.Functions.Functions
import Tenon.Functions.Gradients
import Tenon.Functions.Indexing
import Tenon.Functions.Initializers
import Tenon.Functions.Inspection
import Tenon.Functions.Layers
import Tenon.Functions.Lifetimes
import Tenon.Functions.Linalg
import Tenon.Functions.Logic
import Tenon.Functions.Losses
import Tenon.Functions.Norms
import Tenon.Functions.Optimizers
import Tenon.Functions.Pooling
import Tenon.Functions.Programs
import Tenon.Functions.Quantization
import Tenon.Functions.Random
import Tenon.Functions.Recurrent
import Tenon.Functions.Reductions
import Tenon.Functions.Scans
import Tenon.Functions.Selection
import Tenon.Functions.Settings
import Tenon.Functions.Shapes
import Tenon.Functions.Stores
import Tenon.Functions.Tensors
import Tenon.Functions.Transcendental
import Tenon.Functions.Vision

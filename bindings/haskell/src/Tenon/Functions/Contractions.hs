-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Contractions.
--
-- Products that sum over shared axes. Types promote, and halves accumulate in f32.
module Tenon.Functions.Contractions
  ( matmul,
    integerMatmul,
    linear,
    dotGeneral,
    dotGeneralWith,
    DotGeneralOptions,
    dotGeneralOptions,
    dotGeneralABatch,
    dotGeneralBBatch,
    dotGeneralConjugateA,
    dotGeneralConjugateB,
    einsum,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The matrix product. A vector is a row on the left and a column on the right, and leading axes
-- broadcast.
--
-- > matmul a b
matmul :: Tensor -> Tensor -> Tensor
matmul a b = C.purely . C.recorded $ C.unowned tn_matmul # a # b

-- | The matrix product of @a - aZero@ and @b - bZero@, for operands of i8 or u8, summed exactly in
-- i32. A zero point has its operand's type, and may differ from row to row of @a@, or from column
-- to column of @b@.
--
-- > integerMatmul a b aZero bZero
integerMatmul :: Tensor -> Tensor -> Maybe Tensor -> Maybe Tensor -> Tensor
integerMatmul a b aZero bZero =
  C.purely . C.recorded $ C.unowned tn_integer_matmul # a # b # aZero # bZero

-- | @x@, of shape @[..., in]@, times the transpose of @weight@, of shape @[out, in]@, plus any
-- @bias@, of shape @[out]@.
--
-- > linear x weight bias
linear :: Tensor -> Tensor -> Maybe Tensor -> Tensor
linear x weight bias = C.purely . C.recorded $ C.unowned tn_linear # x # weight # bias

-- | StableHLO's general product. The result has the batch axes, then the other axes of @a@, then
-- those of @b@. Either side can be conjugated, with no copy.
--
-- > dotGeneral aContracting bContracting a b
dotGeneral :: [Int] -> [Int] -> Tensor -> Tensor -> Tensor
dotGeneral = dotGeneralWith dotGeneralOptions

-- | What 'dotGeneralWith' lets you choose.
data DotGeneralOptions = DotGeneralOptions
  { dotGeneralABatch :: [Int],
    dotGeneralBBatch :: [Int],
    dotGeneralConjugateA :: Bool,
    dotGeneralConjugateB :: Bool
  }

-- | The defaults:
--
-- > dotGeneralABatch = []
-- > dotGeneralBBatch = []
-- > dotGeneralConjugateA = False
-- > dotGeneralConjugateB = False
dotGeneralOptions :: DotGeneralOptions
dotGeneralOptions = DotGeneralOptions [] [] False False

-- | 'dotGeneral', with options.
dotGeneralWith :: DotGeneralOptions -> [Int] -> [Int] -> Tensor -> Tensor -> Tensor
dotGeneralWith options aContracting bContracting a b =
  C.purely . C.recorded $ C.unowned tn_dot_general # a # b ## aContracting ## bContracting
    ## dotGeneralABatch options ## dotGeneralBBatch options # dotGeneralConjugateA options
    # dotGeneralConjugateB options

-- | The sum of products that @equation@ describes in NumPy's notation, such as @bij,bjk->bik@.
-- Operands are contracted in pairs, in an order that keeps what lies between small.
--
-- > einsum equation operands
einsum :: String -> [Tensor] -> Tensor
einsum equation operands = C.purely . C.recorded $ C.unowned tn_einsum ## operands # equation

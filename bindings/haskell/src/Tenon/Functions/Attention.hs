-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Attention.
--
-- Tensors are @[batch..., heads, length, size]@, or @[length, size]@ for a single head.
module Tenon.Functions.Attention
  ( attention,
    attentionWith,
    AttentionOptions,
    attentionOptions,
    attentionCausal,
    attentionScale,
    attentionDropoutProbability,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | For each query, the mean of the values, weighted by the softmax of @scale@ times its products
-- with the keys. A @scale@ of 0 stands for 1 over the root of the queries' size. Batch axes
-- broadcast, and each head of @key@ and @value@ serves an equal run of the heads of @query@.
-- @mask@ broadcasts to @[batch..., heads, queries, keys]@: a bool is true where a query may see a
-- key, and a float is added to the score. @validLength@ holds integers that broadcast to the
-- batch axes, and is read at run time: the keys and values from there on are ignored, whatever
-- they hold. If @causal@, the last query sees every valid key, and each query before it sees one
-- fewer. A query that sees no key gives zeros, and zero gradients. A @dropoutProbability@ above 0
-- drops weights as 'Tenon.dropout' does, and needs a @dropoutKey@.
--
-- > attention query key value mask validLength dropoutKey
attention :: Tensor -> Tensor -> Tensor -> Maybe Tensor -> Maybe Tensor -> Maybe Tensor -> Tensor
attention = attentionWith attentionOptions

-- | What 'attentionWith' lets you choose.
data AttentionOptions = AttentionOptions
  { attentionCausal :: Bool,
    attentionScale :: Double,
    attentionDropoutProbability :: Double
  }

-- | The defaults:
--
-- > attentionCausal = False
-- > attentionScale = 0
-- > attentionDropoutProbability = 0
attentionOptions :: AttentionOptions
attentionOptions = AttentionOptions False 0 0

-- | 'attention', with options.
attentionWith ::
  AttentionOptions -> Tensor -> Tensor -> Tensor -> Maybe Tensor -> Maybe Tensor -> Maybe Tensor ->
  Tensor
attentionWith options query key value mask validLength dropoutKey =
  C.purely . C.recorded $ C.unowned tn_attention # query # key # value # mask # validLength
    # dropoutKey # attentionCausal options # attentionScale options
    # attentionDropoutProbability options

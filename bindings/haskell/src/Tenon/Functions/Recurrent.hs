-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Recurrent layers.
--
-- One layer in one direction over @x[steps, batch, features]@, with PyTorch's formulas and
-- weights. The output is the hidden state at every step, and a state that is absent starts as
-- zeros. @lengths@ gives each sequence its own number of steps: past those its output is 0, and
-- its state stays. With 'Tenon.reverse', each sequence is read from its own last step.
module Tenon.Functions.Recurrent
  ( lstm,
    lstmWith,
    gru,
    gruWith,
    rnn,
    rnnWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | A long short-term memory. The weights' rows are the input, forget, cell and output gates, in
-- turn.
--
-- > lstm x inputWeight hiddenWeight inputBias hiddenBias hidden cell lengths
lstm ::
  Tensor -> Tensor -> Tensor -> Maybe Tensor -> Maybe Tensor -> Maybe Tensor -> Maybe Tensor ->
  Maybe Tensor -> (Tensor, Tensor, Tensor)
lstm = lstmWith False

-- | 'Tenon.lstm' is this with @reverse = False@.
--
-- > lstmWith reverse x inputWeight hiddenWeight inputBias hiddenBias hidden cell lengths
lstmWith ::
  Bool -> Tensor -> Tensor -> Tensor -> Maybe Tensor -> Maybe Tensor -> Maybe Tensor ->
  Maybe Tensor -> Maybe Tensor -> (Tensor, Tensor, Tensor)
lstmWith reverse x inputWeight hiddenWeight inputBias hiddenBias hidden cell lengths = C.purely $ do
  [output, lastHidden, lastCell] <- C.handles 3 $ \place ->
    C.unowned tn_lstm # x # inputWeight # hiddenWeight # inputBias # hiddenBias # hidden # cell
      # lengths # reverse # place 0 # place 1 # place 2
  C.pure (output, lastHidden, lastCell)

-- | A gated recurrent unit. The weights' rows are the reset, update and new gates, in turn.
--
-- > gru x inputWeight hiddenWeight inputBias hiddenBias hidden lengths
gru ::
  Tensor -> Tensor -> Tensor -> Maybe Tensor -> Maybe Tensor -> Maybe Tensor -> Maybe Tensor ->
  (Tensor, Tensor)
gru = gruWith False

-- | 'Tenon.gru' is this with @reverse = False@.
--
-- > gruWith reverse x inputWeight hiddenWeight inputBias hiddenBias hidden lengths
gruWith ::
  Bool -> Tensor -> Tensor -> Tensor -> Maybe Tensor -> Maybe Tensor -> Maybe Tensor ->
  Maybe Tensor -> (Tensor, Tensor)
gruWith reverse x inputWeight hiddenWeight inputBias hiddenBias hidden lengths = C.purely $ do
  [output, lastHidden] <- C.handles 2 $ \place ->
    C.unowned tn_gru # x # inputWeight # hiddenWeight # inputBias # hiddenBias # hidden # lengths
      # reverse # place 0 # place 1
  C.pure (output, lastHidden)

-- | A plain recurrent layer.
--
-- > rnn x inputWeight hiddenWeight inputBias hiddenBias hidden lengths
rnn ::
  Tensor -> Tensor -> Tensor -> Maybe Tensor -> Maybe Tensor -> Maybe Tensor -> Maybe Tensor ->
  (Tensor, Tensor)
rnn = rnnWith False NonlinearityTanh

-- | 'Tenon.rnn' is this with @reverse = False@ and @nonlinearity = NonlinearityTanh@.
--
-- > rnnWith reverse nonlinearity x inputWeight hiddenWeight inputBias hiddenBias hidden lengths
rnnWith ::
  Bool -> Nonlinearity -> Tensor -> Tensor -> Tensor -> Maybe Tensor -> Maybe Tensor ->
  Maybe Tensor -> Maybe Tensor -> (Tensor, Tensor)
rnnWith reverse nonlinearity x inputWeight hiddenWeight inputBias hiddenBias hidden lengths = C.purely $ do
  [output, lastHidden] <- C.handles 2 $ \place ->
    C.unowned tn_rnn # x # inputWeight # hiddenWeight # inputBias # hiddenBias # hidden # lengths
      # reverse # C.constant nonlinearity # place 0 # place 1
  C.pure (output, lastHidden)

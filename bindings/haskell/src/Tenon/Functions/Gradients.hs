-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Variables and gradients.
--
-- A variable is a tensor whose value can be replaced. A result keeps the history that
-- differentiation needs if it comes from a trainable variable or a watched tensor.
module Tenon.Functions.Gradients
  ( newVariable,
    newVariableWith,
    isTrainable,
    readVariable,
    assign,
    backward,
    gradOf,
    zeroGrad,
    watch,
    unwatch,
    gradients,
    vjp,
    jvp,
    jacobianOf,
    hessianOf,
    stopGradient,
    detach,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | A variable that starts with the value of @initial@. A trainable one has a gradient.
--
-- > newVariable initial
newVariable :: Tensor -> IO Variable
newVariable = newVariableWith True

-- | 'Tenon.newVariable' is this with @trainable = True@.
--
-- > newVariableWith trainable initial
newVariableWith :: Bool -> Tensor -> IO Variable
newVariableWith trainable initial =
  C.handle . C.reading $ C.unowned tn_variable # initial # trainable

-- | Whether a variable has a gradient.
--
-- > isTrainable variable
isTrainable :: Variable -> IO Bool
isTrainable variable = C.bool "is_trainable" (Just variable) $ C.call tn_is_trainable # variable

-- | A variable's present value, as any op would read it. Later assignments do not change it.
--
-- > readVariable variable
readVariable :: Variable -> IO Tensor
readVariable variable = C.recorded $ C.unowned tn_read # variable

-- | Computes @value@ and stores it. It has the variable's shape and type, or is a weak scalar.
--
-- > assign variable value
assign :: Variable -> Tensor -> IO ()
assign variable value = C.status . C.updating $ C.call tn_assign # variable # value

-- | Computes @loss@, and adds its gradient to that of each trainable variable beneath it.
--
-- > backward loss
backward :: Tensor -> IO ()
backward loss = C.status . C.updating $ C.call tn_backward # loss

-- | What 'Tenon.backward' has added up for a trainable variable since 'Tenon.zeroGrad'.
--
-- > gradOf variable
gradOf :: Variable -> IO Tensor
gradOf variable = C.recorded $ C.unowned tn_grad # variable

-- | Sets the variables' gradients to zero.
--
-- > zeroGrad variables
zeroGrad :: [Variable] -> IO ()
zeroGrad variables = C.status . C.updating $ C.call tn_zero_grad ## variables

-- | The same value under a new watch, so that results keep their history and can be differentiated
-- by it.
--
-- > watch x
watch :: Tensor -> IO Tensor
watch x = C.recorded $ C.unowned tn_watch # x

-- | Ends a watch. Results then keep history only for other watches and for trainable variables.
--
-- > unwatch watched
unwatch :: Tensor -> IO ()
unwatch watched = C.status $ C.call tn_unwatch # watched

-- | The gradient of @loss@, which has one element, by each of @wrt@: watched tensors, trainable
-- variables or placeholders. It only records, and its results can be differentiated again.
--
-- > gradients loss wrt
gradients :: Tensor -> [Tensor] -> IO [Tensor]
gradients loss wrt =
  C.handles (C.length wrt) $ \place -> C.reading $ C.unowned tn_gradients # loss ## wrt # place 0

-- | Reverse mode: for each of @wrt@, the gradient that it gets when each output has the matching
-- cotangent.
--
-- > vjp outputs cotangents wrt
vjp :: [Tensor] -> [Tensor] -> [Tensor] -> IO [Tensor]
vjp outputs cotangents wrt =
  C.handles (C.length wrt) $ \place -> C.reading $ C.unowned tn_vjp ## outputs ## cotangents ## wrt
    # place 0

-- | Forward mode: how each output changes when each of @wrt@ moves along the matching tangent.
--
-- > jvp outputs wrt tangents
jvp :: [Tensor] -> [Tensor] -> [Tensor] -> IO [Tensor]
jvp outputs wrt tangents =
  C.handles (C.length outputs) $ \place -> C.reading $ C.unowned tn_jvp ## outputs ## wrt
    ## tangents # place 0

-- | The derivative of each element of the real @y@ by each of @x@, with y's axes and then x's. @x@
-- is watched, a trainable variable or a placeholder.
--
-- > jacobianOf y x
jacobianOf :: Tensor -> Tensor -> IO Tensor
jacobianOf y x = C.handle . C.reading $ C.unowned tn_jacobian # y # x

-- | The second derivatives of a loss by the real @x@: the 'Tenon.jacobianOf' of its gradient.
--
-- > hessianOf loss x
hessianOf :: Tensor -> Tensor -> IO Tensor
hessianOf loss x = C.handle . C.reading $ C.unowned tn_hessian # loss # x

-- | The same value, through which no gradient passes.
--
-- > stopGradient x
stopGradient :: Tensor -> Tensor
stopGradient x = C.purely . C.recorded $ C.unowned tn_stop_gradient # x

-- | The same value, through which no gradient passes, and which programs treat as a constant.
--
-- > detach x
detach :: Tensor -> Tensor
detach x = C.purely . C.recorded $ C.unowned tn_detach # x

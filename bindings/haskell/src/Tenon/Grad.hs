-- | Derivatives of pure functions. They nest to any depth: @'grad' ('grad' f)@.
module Tenon.Grad
  ( grad,
    valueAndGrad,
    grads,
    valueAndGrads,
    pullback,
    pushforward,
    jacobian,
    hessian,
  )
where

import Control.Exception (evaluate)
import Control.Monad (when)
import Data.Foldable (toList, traverse_)
import Data.Functor.Identity (Identity (..))
import Data.Maybe (isNothing)
import Data.Traversable (mapAccumL)
import System.IO.Unsafe (unsafePerformIO)
import Tenon.Enums (Code (InvalidArgument))
import Tenon.Functions.Gradients (gradients, hessianOf, jacobianOf, jvp, unwatch, vjp, watch)
import Tenon.Functions.Tensors (isWeak)
import Tenon.Internal.Device (deviceOf)
import Tenon.Internal.Error (failWith)
import Tenon.Internal.Tensor (Tensor)

-- | The gradient of a function whose result has one element.
grad :: (Tensor -> Tensor) -> Tensor -> Tensor
grad f = snd . valueAndGrad f

-- | A function's value, and its 'grad'.
valueAndGrad :: (Tensor -> Tensor) -> Tensor -> (Tensor, Tensor)
valueAndGrad f = fmap runIdentity . valueAndGrads (f . runIdentity) . Identity

-- | The gradient by each tensor in a structure, such as a list or a record of weights.
grads :: Traversable t => (t Tensor -> Tensor) -> t Tensor -> t Tensor
grads f = snd . valueAndGrads f

-- | A function's value, and its 'grads'.
valueAndGrads :: Traversable t => (t Tensor -> Tensor) -> t Tensor -> (Tensor, t Tensor)
valueAndGrads f xs = refill xs <$> differentiate gradients f xs

-- | Reverse mode: @pullback f x cotangent@ is @f x@, and the gradient that @x@ gets when that has
-- the cotangent.
pullback :: (Tensor -> Tensor) -> Tensor -> Tensor -> (Tensor, Tensor)
pullback f x cotangent = ofOne (\y -> vjp [y] [cotangent]) f x

-- | Forward mode: @pushforward f x tangent@ is @f x@, and how it changes as @x@ moves along the
-- tangent.
pushforward :: (Tensor -> Tensor) -> Tensor -> Tensor -> (Tensor, Tensor)
pushforward f x tangent = ofOne (\y wrt -> jvp [y] wrt [tangent]) f x

-- | The derivative of each element of @f x@ by each of @x@, with the result's axes and then x's.
jacobian :: (Tensor -> Tensor) -> Tensor -> Tensor
jacobian f = snd . ofOne (traverse . jacobianOf) f

-- | The second derivatives of a function whose result has one element.
hessian :: (Tensor -> Tensor) -> Tensor -> Tensor
hessian f = snd . ofOne (traverse . hessianOf) f

-- | Gives derivatives of a result by the tensors that were watched.
type Mode = Tensor -> [Tensor] -> IO [Tensor]

ofOne :: Mode -> (Tensor -> Tensor) -> Tensor -> (Tensor, Tensor)
ofOne mode f x =
  runIdentity . refill (Identity x) <$> differentiate mode (f . runIdentity) (Identity x)

-- Watching is an effect. Were it pure, the optimiser would merge two watches of one tensor, and an
-- inner derivative would take an outer one's argument for its own.
--
-- Nothing here catches exceptions: a watch that is left active keeps only the history of results
-- that are lost, and a handler would make an interruption the value of this thunk for good.
differentiate :: Traversable t => Mode -> (t Tensor -> Tensor) -> t Tensor -> (Tensor, [Tensor])
differentiate mode f xs = unsafePerformIO $ do
  watched <- traverse (\x -> refuseLiteral x >> watch x) xs
  y <- evaluate (f watched)
  derivatives <- mode y (toList watched)
  traverse_ unwatch watched
  pure (y, derivatives)
{-# NOINLINE differentiate #-}

refuseLiteral :: Tensor -> IO ()
refuseLiteral x = do
  device <- deviceOf x
  when (isNothing device && isWeak x) . failWith InvalidArgument $
    "grad: the argument is a literal, which is on no device; make it with `full device []`"

-- | Puts the values, of which there are just enough, in the places of a structure.
refill :: Traversable t => t a -> [a] -> t a
refill structure values = snd (mapAccumL next values structure)
  where
    next (value : rest) _ = (rest, value)
    next [] old = ([], old)

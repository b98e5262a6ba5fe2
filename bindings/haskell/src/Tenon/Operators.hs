-- | Elementwise comparisons, which give tensors of bools, and the matrix product.
module Tenon.Operators ((==.), (/=.), (<.), (<=.), (>.), (>=.), (&&.), (||.), (@@)) where

import Tenon.Functions.Contractions (matmul)
import Tenon.Functions.Logic
import Tenon.Internal.Tensor (Tensor)

infixl 7 @@

infix 4 ==., /=., <., <=., >., >=.

infixr 3 &&.

infixr 2 ||.

(==.), (/=.), (<.), (<=.), (>.), (>=.), (&&.), (||.) :: Tensor -> Tensor -> Tensor
(==.) = eq
(/=.) = ne
(<.) = lt
(<=.) = le
(>.) = gt
(>=.) = ge
(&&.) = logicalAnd
(||.) = logicalOr

-- | 'matmul', which binds as tightly as '*'.
(@@) :: Tensor -> Tensor -> Tensor
(@@) = matmul

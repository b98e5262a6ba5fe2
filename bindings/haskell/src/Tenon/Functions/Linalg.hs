-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | Linear algebra.
--
-- Factorisations and solvers for f32, f64 and complex matrices, with PyTorch's conventions. The
-- last two axes of an operand are a matrix, and the others are a batch.
module Tenon.Functions.Linalg
  ( cholesky,
    choleskyWith,
    choleskyEx,
    choleskyExWith,
    choleskySolve,
    choleskySolveWith,
    solveTriangular,
    solveTriangularWith,
    lu,
    solve,
    solveEx,
    inv,
    invEx,
    det,
    slogdet,
    qr,
    qrWith,
    lstsq,
    lstsqWith,
    pinv,
    pinvWith,
    eigh,
    eighWith,
    eigvalsh,
    eigvalshWith,
    eig,
    eigvals,
    svd,
    svdWith,
    svdvals,
    matrixExp,
    matrixNorm,
    matrixNormWith,
  )
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary

-- | The lower triangle @l@ for which @a@ is @l@ times its adjoint, or with @upper@ that adjoint.
-- Only the same triangle of @a@ is read. Computing it fails unless @a@ is positive definite.
--
-- > cholesky a
cholesky :: Tensor -> Tensor
cholesky = choleskyWith False

-- | 'Tenon.cholesky' is this with @upper = False@.
--
-- > choleskyWith upper a
choleskyWith :: Bool -> Tensor -> Tensor
choleskyWith upper a = C.purely . C.recorded $ C.unowned tn_cholesky # a # upper

-- | 'Tenon.cholesky' that never fails. The i32 @info@ is 0, or else the order of the first leading
-- minor that is not positive definite, and that matrix's factor is then NaN.
--
-- > choleskyEx a
choleskyEx :: Tensor -> (Tensor, Tensor)
choleskyEx = choleskyExWith False

-- | 'Tenon.choleskyEx' is this with @upper = False@.
--
-- > choleskyExWith upper a
choleskyExWith :: Bool -> Tensor -> (Tensor, Tensor)
choleskyExWith upper a = C.purely $ do
  [factor, info] <- C.handles 2 $ \place -> C.unowned tn_cholesky_ex # a # upper # place 0 # place 1
  C.pure (factor, info)

-- | The solution of @a x = b@ for matrices @b@, given the @factor@ that 'Tenon.cholesky' made of
-- @a@.
--
-- > choleskySolve b factor
choleskySolve :: Tensor -> Tensor -> Tensor
choleskySolve = choleskySolveWith False

-- | 'Tenon.choleskySolve' is this with @upper = False@.
--
-- > choleskySolveWith upper b factor
choleskySolveWith :: Bool -> Tensor -> Tensor -> Tensor
choleskySolveWith upper b factor =
  C.purely . C.recorded $ C.unowned tn_cholesky_solve # b # factor # upper

-- | The solution of @a x = b@, or without @left@ of @x a = b@, for matrices @b@. Only one triangle
-- of @a@ is read, and with @unitriangular@ its diagonal counts as ones. Computing it fails if
-- that diagonal holds a 0.
--
-- > solveTriangular upper a b
solveTriangular :: Bool -> Tensor -> Tensor -> Tensor
solveTriangular = solveTriangularWith True False

-- | 'Tenon.solveTriangular' is this with @left = True@ and @unitriangular = False@.
--
-- > solveTriangularWith left unitriangular upper a b
solveTriangularWith :: Bool -> Bool -> Bool -> Tensor -> Tensor -> Tensor
solveTriangularWith left unitriangular upper a b =
  C.purely . C.recorded $ C.unowned tn_solve_triangular # a # b # upper # left # unitriangular

-- | A permutation matrix, a lower triangle with a diagonal of ones, and an upper triangle, whose
-- product is @a@. That may be rectangular or singular.
--
-- > lu a
lu :: Tensor -> (Tensor, Tensor, Tensor)
lu a = C.purely $ do
  [permutation, lower, upper] <- C.handles 3 $ \place ->
    C.unowned tn_lu # a # place 0 # place 1 # place 2
  C.pure (permutation, lower, upper)

-- | The solution of @a x = b@. @b@ holds vectors if it has one axis, or the shape of @a@ without
-- its last, and otherwise matrices. Batches broadcast. Computing it fails if @a@ is singular.
--
-- > solve a b
solve :: Tensor -> Tensor -> Tensor
solve a b = C.purely . C.recorded $ C.unowned tn_solve # a # b

-- | 'Tenon.solve' that never fails. The i32 @info@ is 0, or else counts from 1 to the first pivot
-- that is 0, and that matrix's solution is then not finite.
--
-- > solveEx a b
solveEx :: Tensor -> Tensor -> (Tensor, Tensor)
solveEx a b = C.purely $ do
  [solution, info] <- C.handles 2 $ \place -> C.unowned tn_solve_ex # a # b # place 0 # place 1
  C.pure (solution, info)

-- | The inverse of @a@. Computing it fails if @a@ is singular.
--
-- > inv a
inv :: Tensor -> Tensor
inv a = C.purely . C.recorded $ C.unowned tn_inv # a

-- | 'Tenon.inv' that never fails, with the @info@ of 'Tenon.solveEx'.
--
-- > invEx a
invEx :: Tensor -> (Tensor, Tensor)
invEx a = C.purely $ do
  [inverse, info] <- C.handles 2 $ \place -> C.unowned tn_inv_ex # a # place 0 # place 1
  C.pure (inverse, info)

-- | The determinant of @a@.
--
-- > det a
det :: Tensor -> Tensor
det a = C.purely . C.recorded $ C.unowned tn_det # a

-- | The sign of the determinant, and the logarithm of its magnitude. They are 0 and @-inf@ for a
-- singular matrix.
--
-- > slogdet a
slogdet :: Tensor -> (Tensor, Tensor)
slogdet a = C.purely $ do
  [sign, logabsdet] <- C.handles 2 $ \place -> C.unowned tn_slogdet # a # place 0 # place 1
  C.pure (sign, logabsdet)

-- | Orthonormal columns @q@ and an upper triangle @r@, whose product is @a@. With @complete@, @q@
-- is square even if @a@ is tall.
--
-- > qr a
qr :: Tensor -> (Tensor, Tensor)
qr = qrWith False

-- | 'Tenon.qr' is this with @complete = False@.
--
-- > qrWith complete a
qrWith :: Bool -> Tensor -> (Tensor, Tensor)
qrWith complete a = C.purely $ do
  [q, r] <- C.handles 2 $ \place -> C.unowned tn_qr # a # complete # place 0 # place 1
  C.pure (q, r)

-- | The shortest @x@ that minimises the length of @a x - b@, and the i64 rank of @a@. @b@ is as in
-- 'Tenon.solve'. Singular values up to @rcond@ times the largest count as 0. A negative @rcond@
-- means the type's epsilon times the longer side of @a@.
--
-- > lstsq a b
lstsq :: Tensor -> Tensor -> (Tensor, Tensor)
lstsq = lstsqWith (-1)

-- | 'Tenon.lstsq' is this with @rcond = -1@.
--
-- > lstsqWith rcond a b
lstsqWith :: Double -> Tensor -> Tensor -> (Tensor, Tensor)
lstsqWith rcond a b = C.purely $ do
  [solution, rank] <- C.handles 2 $ \place -> C.unowned tn_lstsq # a # b # rcond # place 0 # place 1
  C.pure (solution, rank)

-- | The pseudoinverse of @a@. Singular values up to @atol@, or up to @rtol@ times the largest,
-- count as 0. A negative @rtol@ means the default of 'Tenon.lstsq', or 0 if @atol@ is positive.
--
-- > pinv a
pinv :: Tensor -> Tensor
pinv = pinvWith 0 (-1)

-- | 'Tenon.pinv' is this with @atol = 0@ and @rtol = -1@.
--
-- > pinvWith atol rtol a
pinvWith :: Double -> Double -> Tensor -> Tensor
pinvWith atol rtol a = C.purely . C.recorded $ C.unowned tn_pinv # a # atol # rtol

-- | The real, ascending eigenvalues of a Hermitian matrix, and orthonormal eigenvectors as columns.
-- Only the lower triangle is read, or with @upper@ the upper.
--
-- > eigh a
eigh :: Tensor -> (Tensor, Tensor)
eigh = eighWith False

-- | 'Tenon.eigh' is this with @upper = False@.
--
-- > eighWith upper a
eighWith :: Bool -> Tensor -> (Tensor, Tensor)
eighWith upper a = C.purely $ do
  [values, vectors] <- C.handles 2 $ \place -> C.unowned tn_eigh # a # upper # place 0 # place 1
  C.pure (values, vectors)

-- | The values of 'Tenon.eigh', for less work.
--
-- > eigvalsh a
eigvalsh :: Tensor -> Tensor
eigvalsh = eigvalshWith False

-- | 'Tenon.eigvalsh' is this with @upper = False@.
--
-- > eigvalshWith upper a
eigvalshWith :: Bool -> Tensor -> Tensor
eigvalshWith upper a = C.purely . C.recorded $ C.unowned tn_eigvalsh # a # upper

-- | The eigenvalues of any square matrix, in no particular order, and eigenvectors of length 1 as
-- columns. Both are complex.
--
-- > eig a
eig :: Tensor -> (Tensor, Tensor)
eig a = C.purely $ do
  [values, vectors] <- C.handles 2 $ \place -> C.unowned tn_eig # a # place 0 # place 1
  C.pure (values, vectors)

-- | The values of 'Tenon.eig', for less work.
--
-- > eigvals a
eigvals :: Tensor -> Tensor
eigvals a = C.purely . C.recorded $ C.unowned tn_eigvals # a

-- | Orthonormal columns @u@, real, descending singular values @s@ and orthonormal rows @vh@, for
-- which @a@ is @u diag(s) vh@. With @fullMatrices@, more vectors make @u@ and @vh@ square.
--
-- > svd a
svd :: Tensor -> (Tensor, Tensor, Tensor)
svd = svdWith True

-- | 'Tenon.svd' is this with @fullMatrices = True@.
--
-- > svdWith fullMatrices a
svdWith :: Bool -> Tensor -> (Tensor, Tensor, Tensor)
svdWith fullMatrices a = C.purely $ do
  [u, s, vh] <- C.handles 3 $ \place ->
    C.unowned tn_svd # a # fullMatrices # place 0 # place 1 # place 2
  C.pure (u, s, vh)

-- | The values of 'Tenon.svd', for less work.
--
-- > svdvals a
svdvals :: Tensor -> Tensor
svdvals a = C.purely . C.recorded $ C.unowned tn_svdvals # a

-- | The exponential of a square matrix.
--
-- > matrixExp a
matrixExp :: Tensor -> Tensor
matrixExp a = C.purely . C.recorded $ C.unowned tn_matrix_exp # a

-- | A norm of each matrix.
--
-- > matrixNorm a
matrixNorm :: Tensor -> Tensor
matrixNorm = matrixNormWith NormOrderFrobenius False

-- | 'Tenon.matrixNorm' is this with @order = NormOrderFrobenius@ and @keepdims = False@.
--
-- > matrixNormWith order keepdims a
matrixNormWith :: NormOrder -> Bool -> Tensor -> Tensor
matrixNormWith order keepdims a =
  C.purely . C.recorded $ C.unowned tn_matrix_norm # a # C.constant order # keepdims

// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// NormOrder is a norm of matrices.
type NormOrder int32

const (
	// The root of the sum of the squared magnitudes.
	NormOrderFrobenius NormOrder = C.TN_NORM_ORDER_FROBENIUS
	// The sum of the singular values.
	NormOrderNuclear NormOrder = C.TN_NORM_ORDER_NUCLEAR
	// The largest sum of a column's magnitudes.
	NormOrderOne NormOrder = C.TN_NORM_ORDER_ONE
	// The largest singular value.
	NormOrderTwo NormOrder = C.TN_NORM_ORDER_TWO
	// The largest sum of a row's magnitudes.
	NormOrderInfinity NormOrder = C.TN_NORM_ORDER_INFINITY
	// The smallest sum of a column's magnitudes.
	NormOrderMinusOne NormOrder = C.TN_NORM_ORDER_MINUS_ONE
	// The smallest singular value.
	NormOrderMinusTwo NormOrder = C.TN_NORM_ORDER_MINUS_TWO
	// The smallest sum of a row's magnitudes.
	NormOrderMinusInfinity NormOrder = C.TN_NORM_ORDER_MINUS_INFINITY
)

var normOrderNames = []string{
	"frobenius",
	"nuclear",
	"one",
	"two",
	"infinity",
	"minus_one",
	"minus_two",
	"minus_infinity",
}

func (n NormOrder) String() string {
	return constantName("NormOrder", int(n), normOrderNames)
}

// Cholesky returns the lower triangle l for which t is l times its adjoint, or with upper that
// adjoint. Only the same triangle of t is read. Computing it fails unless t is positive definite.
//
// CholeskyWith overrides upper = false.
func (t *Tensor) Cholesky() *Tensor {
	return t.CholeskyWith(false)
}

// CholeskyWith is Cholesky without its defaults.
func (t *Tensor) CholeskyWith(upper bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_cholesky(c.owner(), c.pass(t), flag(upper)))
}

// CholeskyEx returns cholesky that never fails. The i32 info is 0, or else the order of the first
// leading minor that is not positive definite, and that matrix's factor is then NaN.
//
// CholeskyExWith overrides upper = false.
func (t *Tensor) CholeskyEx() (*Tensor, *Tensor, error) {
	return t.CholeskyExWith(false)
}

// CholeskyExWith is CholeskyEx without its defaults.
func (t *Tensor) CholeskyExWith(upper bool) (*Tensor, *Tensor, error) {
	c := begin(t)
	defer c.end()
	var factor C.tn_tensor
	var info C.tn_tensor
	outcome := C.tn_cholesky_ex(c.owner(), c.pass(t), flag(upper), &factor, &info)
	if err := status(outcome, factor, info); err != nil {
		return nil, nil, err
	}
	return c.tensor(factor), c.tensor(info), nil
}

// CholeskySolve returns the solution of a x = t for matrices t, given the factor that cholesky made
// of a.
//
// CholeskySolveWith overrides upper = false.
func (t *Tensor) CholeskySolve(factor Operand) *Tensor {
	return t.CholeskySolveWith(factor, false)
}

// CholeskySolveWith is CholeskySolve without its defaults.
func (t *Tensor) CholeskySolveWith(factor Operand, upper bool) *Tensor {
	c := begin(t, factor)
	defer c.end()
	return c.tensor(C.tn_cholesky_solve(c.owner(), c.pass(t), c.pass(factor), flag(upper)))
}

// SolveTriangular returns the solution of t x = b, or without left of x t = b, for matrices b. Only
// one triangle of t is read, and with unitriangular its diagonal counts as ones. Computing it fails
// if that diagonal holds a 0.
//
// SolveTriangularWith overrides left = true and unitriangular = false.
func (t *Tensor) SolveTriangular(b Operand, upper bool) *Tensor {
	return t.SolveTriangularWith(b, upper, true, false)
}

// SolveTriangularWith is SolveTriangular without its defaults.
func (t *Tensor) SolveTriangularWith(b Operand, upper, left, unitriangular bool) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_solve_triangular(c.owner(), c.pass(t), c.pass(b), flag(upper), flag(left),
		flag(unitriangular)))
}

// Lu returns a permutation matrix, a lower triangle with a diagonal of ones, and an upper triangle,
// whose product is t. That may be rectangular or singular.
func (t *Tensor) Lu() (*Tensor, *Tensor, *Tensor, error) {
	c := begin(t)
	defer c.end()
	var permutation C.tn_tensor
	var lower C.tn_tensor
	var upper C.tn_tensor
	outcome := C.tn_lu(c.owner(), c.pass(t), &permutation, &lower, &upper)
	if err := status(outcome, permutation, lower, upper); err != nil {
		return nil, nil, nil, err
	}
	return c.tensor(permutation), c.tensor(lower), c.tensor(upper), nil
}

// Solve returns the solution of t x = b. b holds vectors if it has one axis, or the shape of t
// without its last, and otherwise matrices. Batches broadcast. Computing it fails if t is singular.
func (t *Tensor) Solve(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_solve(c.owner(), c.pass(t), c.pass(b)))
}

// SolveEx returns solve that never fails. The i32 info is 0, or else counts from 1 to the first
// pivot that is 0, and that matrix's solution is then not finite.
func (t *Tensor) SolveEx(b Operand) (*Tensor, *Tensor, error) {
	c := begin(t, b)
	defer c.end()
	var solution C.tn_tensor
	var info C.tn_tensor
	outcome := C.tn_solve_ex(c.owner(), c.pass(t), c.pass(b), &solution, &info)
	if err := status(outcome, solution, info); err != nil {
		return nil, nil, err
	}
	return c.tensor(solution), c.tensor(info), nil
}

// Inv returns the inverse of t. Computing it fails if t is singular.
func (t *Tensor) Inv() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_inv(c.owner(), c.pass(t)))
}

// InvEx returns inv that never fails, with the info of solve_ex.
func (t *Tensor) InvEx() (*Tensor, *Tensor, error) {
	c := begin(t)
	defer c.end()
	var inverse C.tn_tensor
	var info C.tn_tensor
	outcome := C.tn_inv_ex(c.owner(), c.pass(t), &inverse, &info)
	if err := status(outcome, inverse, info); err != nil {
		return nil, nil, err
	}
	return c.tensor(inverse), c.tensor(info), nil
}

// Det returns the determinant of t.
func (t *Tensor) Det() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_det(c.owner(), c.pass(t)))
}

// Slogdet returns the sign of the determinant, and the logarithm of its magnitude. They are 0 and
// -inf for a singular matrix.
func (t *Tensor) Slogdet() (*Tensor, *Tensor, error) {
	c := begin(t)
	defer c.end()
	var sign C.tn_tensor
	var logabsdet C.tn_tensor
	outcome := C.tn_slogdet(c.owner(), c.pass(t), &sign, &logabsdet)
	if err := status(outcome, sign, logabsdet); err != nil {
		return nil, nil, err
	}
	return c.tensor(sign), c.tensor(logabsdet), nil
}

// Qr: Orthonormal columns q and an upper triangle r, whose product is t. With complete, q is square
// even if t is tall.
//
// QrWith overrides complete = false.
func (t *Tensor) Qr() (*Tensor, *Tensor, error) {
	return t.QrWith(false)
}

// QrWith is Qr without its defaults.
func (t *Tensor) QrWith(complete bool) (*Tensor, *Tensor, error) {
	c := begin(t)
	defer c.end()
	var q C.tn_tensor
	var r C.tn_tensor
	outcome := C.tn_qr(c.owner(), c.pass(t), flag(complete), &q, &r)
	if err := status(outcome, q, r); err != nil {
		return nil, nil, err
	}
	return c.tensor(q), c.tensor(r), nil
}

// Lstsq returns the shortest x that minimises the length of t x - b, and the i64 rank of t. b is as
// in solve. Singular values up to rcond times the largest count as 0. A negative rcond means the
// type's epsilon times the longer side of t.
//
// LstsqWith overrides rcond = -1.
func (t *Tensor) Lstsq(b Operand) (*Tensor, *Tensor, error) {
	return t.LstsqWith(b, -1)
}

// LstsqWith is Lstsq without its defaults.
func (t *Tensor) LstsqWith(b Operand, rcond float64) (*Tensor, *Tensor, error) {
	c := begin(t, b)
	defer c.end()
	var solution C.tn_tensor
	var rank C.tn_tensor
	outcome := C.tn_lstsq(c.owner(), c.pass(t), c.pass(b), C.double(rcond), &solution, &rank)
	if err := status(outcome, solution, rank); err != nil {
		return nil, nil, err
	}
	return c.tensor(solution), c.tensor(rank), nil
}

// Pinv returns the pseudoinverse of t. Singular values up to atol, or up to rtol times the largest,
// count as 0. A negative rtol means the default of lstsq, or 0 if atol is positive.
//
// PinvWith overrides atol = 0 and rtol = -1.
func (t *Tensor) Pinv() *Tensor {
	return t.PinvWith(0, -1)
}

// PinvWith is Pinv without its defaults.
func (t *Tensor) PinvWith(atol, rtol float64) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_pinv(c.owner(), c.pass(t), C.double(atol), C.double(rtol)))
}

// Eigh returns the real, ascending eigenvalues of a Hermitian matrix, and orthonormal eigenvectors
// as columns. Only the lower triangle is read, or with upper the upper.
//
// EighWith overrides upper = false.
func (t *Tensor) Eigh() (*Tensor, *Tensor, error) {
	return t.EighWith(false)
}

// EighWith is Eigh without its defaults.
func (t *Tensor) EighWith(upper bool) (*Tensor, *Tensor, error) {
	c := begin(t)
	defer c.end()
	var values C.tn_tensor
	var vectors C.tn_tensor
	outcome := C.tn_eigh(c.owner(), c.pass(t), flag(upper), &values, &vectors)
	if err := status(outcome, values, vectors); err != nil {
		return nil, nil, err
	}
	return c.tensor(values), c.tensor(vectors), nil
}

// Eigvalsh returns the values of eigh, for less work.
//
// EigvalshWith overrides upper = false.
func (t *Tensor) Eigvalsh() *Tensor {
	return t.EigvalshWith(false)
}

// EigvalshWith is Eigvalsh without its defaults.
func (t *Tensor) EigvalshWith(upper bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_eigvalsh(c.owner(), c.pass(t), flag(upper)))
}

// Eig returns the eigenvalues of any square matrix, in no particular order, and eigenvectors of
// length 1 as columns. Both are complex.
func (t *Tensor) Eig() (*Tensor, *Tensor, error) {
	c := begin(t)
	defer c.end()
	var values C.tn_tensor
	var vectors C.tn_tensor
	outcome := C.tn_eig(c.owner(), c.pass(t), &values, &vectors)
	if err := status(outcome, values, vectors); err != nil {
		return nil, nil, err
	}
	return c.tensor(values), c.tensor(vectors), nil
}

// Eigvals returns the values of eig, for less work.
func (t *Tensor) Eigvals() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_eigvals(c.owner(), c.pass(t)))
}

// Svd: Orthonormal columns u, real, descending singular values s and orthonormal rows vh, for which
// t is u diag(s) vh. With fullMatrices, more vectors make u and vh square.
//
// SvdWith overrides fullMatrices = true.
func (t *Tensor) Svd() (*Tensor, *Tensor, *Tensor, error) {
	return t.SvdWith(true)
}

// SvdWith is Svd without its defaults.
func (t *Tensor) SvdWith(fullMatrices bool) (*Tensor, *Tensor, *Tensor, error) {
	c := begin(t)
	defer c.end()
	var u C.tn_tensor
	var s C.tn_tensor
	var vh C.tn_tensor
	outcome := C.tn_svd(c.owner(), c.pass(t), flag(fullMatrices), &u, &s, &vh)
	if err := status(outcome, u, s, vh); err != nil {
		return nil, nil, nil, err
	}
	return c.tensor(u), c.tensor(s), c.tensor(vh), nil
}

// Svdvals returns the values of svd, for less work.
func (t *Tensor) Svdvals() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_svdvals(c.owner(), c.pass(t)))
}

// MatrixExp returns the exponential of a square matrix.
func (t *Tensor) MatrixExp() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_matrix_exp(c.owner(), c.pass(t)))
}

// MatrixNorm returns a norm of each matrix.
//
// MatrixNormWith overrides order = NormOrderFrobenius and keepdims = false.
func (t *Tensor) MatrixNorm() *Tensor {
	return t.MatrixNormWith(NormOrderFrobenius, false)
}

// MatrixNormWith is MatrixNorm without its defaults.
func (t *Tensor) MatrixNormWith(order NormOrder, keepdims bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_matrix_norm(c.owner(), c.pass(t), C.tn_norm_order(order), flag(keepdims)))
}

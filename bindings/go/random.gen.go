// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// RandomKey returns the key for a seed.
func (s *Scope) RandomKey(seed int) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_random_key(c.owner(), C.int64_t(seed)))
}

// RandomAdvance returns the next key in a sequence.
func (t *Tensor) RandomAdvance() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_random_advance(c.owner(), c.pass(t)))
}

// RandomNext returns the key that v holds. Adds the next key to updates, so that a program draws
// afresh on each run. Each further call with the same updates gives the key after.
func (v *Variable) RandomNext(updates *Updates) *Tensor {
	c := begin(v, updates)
	defer c.end()
	return c.tensor(C.tn_random_next(c.owner(), c.pass(v), c.pass(updates)))
}

// RandomSplit: count new keys, as the rows of a matrix.
func (t *Tensor) RandomSplit(count int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_random_split(c.owner(), c.pass(t), C.int64_t(count)))
}

// RandomFoldIn returns a new key for each value of data, an integer of rank 0.
func (t *Tensor) RandomFoldIn(data Operand) *Tensor {
	c := begin(t, data)
	defer c.end()
	return c.tensor(C.tn_random_fold_in(c.owner(), c.pass(t), c.pass(data)))
}

// RandomBits integers whose bits are all random.
//
// RandomBitsWith overrides dtype = U32.
func (t *Tensor) RandomBits(shape ...int) *Tensor {
	return t.RandomBitsWith(shape, U32)
}

// RandomBitsWith is RandomBits without its defaults.
func (t *Tensor) RandomBitsWith(shape []int, dtype DType) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_random_bits(c.owner(), c.pass(t), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape)), C.tn_dtype(dtype)))
}

// RandomUniform floats from 0 up to, but not including, 1.
//
// RandomUniformWith overrides dtype = F32.
func (t *Tensor) RandomUniform(shape ...int) *Tensor {
	return t.RandomUniformWith(shape, F32)
}

// RandomUniformWith is RandomUniform without its defaults.
func (t *Tensor) RandomUniformWith(shape []int, dtype DType) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_random_uniform(c.owner(), c.pass(t), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape)), C.tn_dtype(dtype)))
}

// RandomNormal: Normally distributed floats, with mean 0 and variance 1.
//
// RandomNormalWith overrides dtype = F32.
func (t *Tensor) RandomNormal(shape ...int) *Tensor {
	return t.RandomNormalWith(shape, F32)
}

// RandomNormalWith is RandomNormal without its defaults.
func (t *Tensor) RandomNormalWith(shape []int, dtype DType) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_random_normal(c.owner(), c.pass(t), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape)), C.tn_dtype(dtype)))
}

// RandomIntegers integers from low up to, but not including, high. Each is 64 random bits modulo
// the range, so no probability is off by more than 2^-64.
//
// RandomIntegersWith overrides dtype = I64.
func (t *Tensor) RandomIntegers(shape []int, low, high int) *Tensor {
	return t.RandomIntegersWith(shape, low, high, I64)
}

// RandomIntegersWith is RandomIntegers without its defaults.
func (t *Tensor) RandomIntegersWith(shape []int, low, high int, dtype DType) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_random_integers(c.owner(), c.pass(t), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape)), C.int64_t(low), C.int64_t(high), C.tn_dtype(dtype)))
}

// RandomBernoulli bools that are true with probability, which broadcasts to shape.
func (t *Tensor) RandomBernoulli(probability Operand, shape ...int) *Tensor {
	c := begin(t, probability)
	defer c.end()
	return c.tensor(C.tn_random_bernoulli(c.owner(), c.pass(t), c.pass(probability),
		(*C.int64_t)(pointer(shape)), C.size_t(len(shape))))
}

// RandomGamma floats from the gamma distribution of rate 1, in the type of concentration, which
// broadcasts to shape. Its gradient moves each draw so as to keep its quantile.
func (t *Tensor) RandomGamma(concentration Operand, shape ...int) *Tensor {
	c := begin(t, concentration)
	defer c.end()
	return c.tensor(C.tn_random_gamma(c.owner(), c.pass(t), c.pass(concentration),
		(*C.int64_t)(pointer(shape)), C.size_t(len(shape))))
}

// RandomPermutation returns the i64 numbers below count, shuffled.
func (t *Tensor) RandomPermutation(count int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_random_permutation(c.owner(), c.pass(t), C.int64_t(count)))
}

// RandomCategorical: i64 indices along axis, which the result lacks, drawn with the probabilities
// softmax(logits).
//
// RandomCategoricalWith overrides axis = -1.
func (t *Tensor) RandomCategorical(logits Operand) *Tensor {
	return t.RandomCategoricalWith(logits, -1)
}

// RandomCategoricalWith is RandomCategorical without its defaults.
func (t *Tensor) RandomCategoricalWith(logits Operand, axis int) *Tensor {
	c := begin(t, logits)
	defer c.end()
	return c.tensor(C.tn_random_categorical(c.owner(), c.pass(t), c.pass(logits), C.int64_t(axis)))
}

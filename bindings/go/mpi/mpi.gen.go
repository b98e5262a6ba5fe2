// Code generated from bindings/api. DO NOT EDIT.

// Package mpi is the optional library libtenon-mpi, for training on several machines. Its
// collectives are ordered ops: every rank records the same ones in the same order, and each runs at
// the device's next evaluation, or at every run of its program. Their gradients are those of the
// sum of all the ranks' losses. A failure on one rank, or an error given to a collective, fails
// that step on all.
package mpi

// #include <tenon_mpi.h>
import "C"

import "example.com/tenon"

// Combiner is how the ranks' elements become one.
type Combiner int32

const (
	// Of any type but bool.
	Sum Combiner = C.TN_MPI_SUM
	// Of floats and complex numbers.
	Mean Combiner = C.TN_MPI_MEAN
	// Of any type that is not complex. NaN wins.
	Max Combiner = C.TN_MPI_MAX
	// Of any type that is not complex. NaN wins.
	Min Combiner = C.TN_MPI_MIN
)

var combinerNames = []string{
	"sum",
	"mean",
	"max",
	"min",
}

func (c Combiner) String() string {
	return constantName("Combiner", int(c), combinerNames)
}

// Init starts MPI, or joins a host that already has. Calling it again does nothing.
func Init() error {
	return status(C.tn_mpi_init())
}

// Finalize runs the collectives that still wait, and waits for every rank to do the same. It ends
// MPI unless the host started that.
func Finalize() error {
	return status(C.tn_mpi_finalize())
}

// Rank returns the number of this process among the ranks, from 0. It fails until MPI has been
// joined.
func Rank() (int, error) {
	c := begin()
	defer c.end()
	return answer(&c, "rank", int(C.tn_mpi_rank()))
}

// Size returns how many ranks there are. It fails until MPI has been joined.
func Size() (int, error) {
	c := begin()
	defer c.end()
	return answer(&c, "size", int(C.tn_mpi_size()))
}

// AllReduce combines every rank's x, element by element. All ranks get the same bits.
//
// AllReduceWith overrides combiner = Sum.
func AllReduce(x tenon.Operand) *tenon.Tensor {
	return AllReduceWith(x, Sum)
}

// AllReduceWith is AllReduce without its defaults.
func AllReduceWith(x tenon.Operand, combiner Combiner) *tenon.Tensor {
	c := begin(x)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_mpi_all_reduce(c.owner(), c.pass(x), C.tn_mpi_combiner(combiner)))
}

// Broadcast returns the x of the rank root. The others give one of the same type and shape.
//
// BroadcastWith overrides root = 0.
func Broadcast(x tenon.Operand) *tenon.Tensor {
	return BroadcastWith(x, 0)
}

// BroadcastWith is Broadcast without its defaults.
func BroadcastWith(x tenon.Operand, root int) *tenon.Tensor {
	c := begin(x)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_mpi_broadcast(c.owner(), c.pass(x), C.int64_t(root)))
}

// AllGather concatenates every rank's x along axis, in the order of the ranks.
//
// AllGatherWith overrides axis = 0.
func AllGather(x tenon.Operand) *tenon.Tensor {
	return AllGatherWith(x, 0)
}

// AllGatherWith is AllGather without its defaults.
func AllGatherWith(x tenon.Operand, axis int) *tenon.Tensor {
	c := begin(x)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_mpi_all_gather(c.owner(), c.pass(x), C.int64_t(axis)))
}

// ReduceScatter combines every rank's x, and gives each rank its own equal part along axis.
//
// ReduceScatterWith overrides axis = 0 and combiner = Sum.
func ReduceScatter(x tenon.Operand) *tenon.Tensor {
	return ReduceScatterWith(x, 0, Sum)
}

// ReduceScatterWith is ReduceScatter without its defaults.
func ReduceScatterWith(x tenon.Operand, axis int, combiner Combiner) *tenon.Tensor {
	c := begin(x)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_mpi_reduce_scatter(c.owner(), c.pass(x), C.int64_t(axis),
		C.tn_mpi_combiner(combiner)))
}

// AverageGradients returns the mean of each gradient over the ranks, as one collective that sends a
// few large buckets.
func AverageGradients(gradients ...*tenon.Tensor) ([]*tenon.Tensor, error) {
	c := begin(list(gradients))
	defer c.end()
	c.computes = true
	averages, err := room(len(gradients))
	if err != nil {
		return nil, err
	}
	outcome := C.tn_mpi_average_gradients(c.owner(), handles(gradients), C.size_t(len(gradients)),
		(*C.tn_tensor)(pointer(averages)))
	if err := c.status(outcome, averages...); err != nil {
		return nil, err
	}
	return c.tensors(averages), nil
}

// BroadcastStore gives a store the tensors and metadata that it has on the rank root, at once. Its
// variables are assigned, as by a restore. If that fails on any rank, it fails on all.
//
// BroadcastStoreWith overrides root = 0.
func BroadcastStore(store *tenon.Store) error {
	return BroadcastStoreWith(store, 0)
}

// BroadcastStoreWith is BroadcastStore without its defaults.
func BroadcastStoreWith(store *tenon.Store, root int) error {
	c := begin(store)
	defer c.end()
	c.computes = true
	return c.status(C.tn_mpi_broadcast_store(c.pass(store), C.int64_t(root)))
}

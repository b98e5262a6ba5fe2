package tenon

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestA2x2F32RoundTripsAndReportsItsTypeAnd16Bytes(t *testing.T) {
	x := FromSlice(open(t), []float32{1, 2, 3, 4}, 2, 2)
	holds[float32](t, x, 1, 2, 3, 4)
	equal(t, must(x.Shape()), []int{2, 2})
	equal(t, must(x.DType()), F32)
	equal(t, must(x.DeviceBytes()), 16)
	equal(t, []int{must(x.Rank()), must(x.ElementCount())}, []int{2, 4})
}

func TestTheShapeIsGivenOrHasOneAxis(t *testing.T) {
	cpu := open(t)
	equal(t, must(FromSlice(cpu, make([]float32, 6), 2, 3).Shape()), []int{2, 3})
	equal(t, must(FromSlice(cpu, make([]float32, 6)).Shape()), []int{6})
	equal(t, must(FromSlice[float32](cpu, nil).Shape()), []int{0})
}

func roundTrips[T Element](t *testing.T, dtype DType, values ...T) {
	t.Helper()
	x := FromSlice(open(t), values)
	equal(t, must(x.DType()), dtype)
	holds(t, x, values...)
}

func TestEveryElementTypeRoundTrips(t *testing.T) {
	type celsius float32
	roundTrips(t, Bool, true, false)
	roundTrips[int8](t, I8, math.MinInt8, math.MaxInt8)
	roundTrips[int16](t, I16, math.MinInt16, math.MaxInt16)
	roundTrips[int32](t, I32, math.MinInt32, math.MaxInt32)
	roundTrips[int64](t, I64, math.MinInt64, math.MaxInt64)
	roundTrips(t, I64, math.MinInt, math.MaxInt)
	roundTrips[uint8](t, U8, 0, math.MaxUint8)
	roundTrips[uint16](t, U16, 0, math.MaxUint16)
	roundTrips[uint32](t, U32, 0, math.MaxUint32)
	roundTrips[uint64](t, U64, 0, math.MaxUint64)
	roundTrips[celsius](t, F32, -40, 36.6)
	roundTrips(t, F64, math.SmallestNonzeroFloat64, math.MaxFloat64)
	roundTrips[complex64](t, Complex64, 1-2i, 3i)
	roundTrips(t, Complex128, 1-2i, 3i)
}

func TestReadingConvertsToTheTypeAskedFor(t *testing.T) {
	holds[uint8](t, FromSlice(open(t), []float32{1.5, 200}).Cast(F16), 1, 200)
}

func TestHostSizesMustBeExact(t *testing.T) {
	cpu := open(t)
	for _, err := range []error{
		FromSlice(cpu, []int{1, 2, 3}, 2, 2).Err(),
		CopyInto(make([]float32, 3), cpu.Zeros(2)),
	} {
		equal(t, errors.As(err, new(*Error)), true)
	}
	fails(t, errorOf(Item[float32](cpu.Zeros(2))), ErrShapeMismatch)
	fails(t, errorOf(ToSlice[float32](cpu.Zeros(1<<50))), ErrOutOfMemory)
}

func TestPrintingGivesTheLibrarysText(t *testing.T) {
	x := FromSlice(open(t), []float32{0.1234, 2.5})
	equal(t, fmt.Sprint(x), must(x.ToText()))
	equal(t, strings.Contains(fmt.Sprint(must(NewVariable(x))), "0.1234"), true)
	equal(t, fmt.Sprint(BF16, DType(99)), "bf16 DType(99)")
}

func TestFillAndViewShareOnePieceOfMemory(t *testing.T) {
	var written *float32
	x := must(Fill(open(t), []int{8, 8}, func(elements []float32) error {
		elements[63], written = 7, &elements[0]
		return nil
	}))
	equal(t, must(Item[float32](x.SumAll())), 7)
	succeeds(t, View(x, func(elements []float32) error {
		equal(t, len(elements) == 64 && &elements[0] == written, true)
		return nil
	}))
}

func TestFillAndViewPassErrorsOn(t *testing.T) {
	cpu := open(t)
	mine := errors.New("mine")
	refuse := func([]float64) error { return mine }
	equal(t, errorOf(Fill(cpu, []int{2}, refuse)), mine)
	fails(t, errorOf(Fill(cpu, []int{-2}, refuse)), ErrInvalidArgument)
	equal(t, View(cpu.ZerosWith([]int{0}, F64), refuse), mine)
	fails(t, View(cpu.Zeros(2), refuse), ErrTypeMismatch)
}

func TestDLPackSharesATensorWithAnotherDeviceAfterItsOwnHasClosed(t *testing.T) {
	address := func(x Operand) (first *float32) {
		succeeds(t, View(x, func(elements []float32) error {
			first = &elements[0]
			return nil
		}))
		return first
	}
	first, second := open(t), open(t)
	x := FromSlice(first, []float32{1, 2, 3, 4}, 2, 2)
	original, managed := address(x), must(x.ToDLPack())
	first.Close()
	fails(t, errorOf(x.ToDLPack()), ErrStaleHandle)
	imported := FromDLPack(second, managed)
	equal(t, address(imported) == original, true)
	holds[float32](t, imported.Add(second.Ones(2)), 2, 3, 4, 5)
	fails(t, FromDLPack(second, nil).Err(), ErrInvalidArgument)
	unversioned := must(imported.ToDLPackUnversioned())
	fails(t, FromDLPack(second, unversioned).Err(), ErrUnsupported)
	equal(t, address(FromDLPackUnversioned(second, unversioned)) == original, true)
}

package tenon

import (
	"errors"
	"reflect"
	"runtime"
	"sync"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func succeeds(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func fails(t *testing.T, err error, code Code) {
	t.Helper()
	if !errors.Is(err, code) {
		t.Errorf("got the error %v, want %v", err, code)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func open(t testing.TB) *Device {
	cpu := must(Open("cpu"))
	t.Cleanup(cpu.Close)
	return cpu
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func holds[T Element](t *testing.T, x Operand, want ...T) {
	t.Helper()
	got, err := ToSlice[T](x)
	if err != nil {
		t.Error(err)
	}
	equal(t, got, want)
}

// collectUntil runs major collections until the finalizers have brought a condition about.
func collectUntil(t *testing.T, condition func() bool) {
	t.Helper()
	for tries := 0; !condition(); tries++ {
		if tries == 1000 {
			t.Fatal("the condition never held")
		}
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
	}
}

// unfinalized has the handles that a test waits for, until their finalizers have run.
var unfinalized sync.Map

func init() {
	release := releaseLater
	releaseLater = func(handle uint64) {
		release(handle)
		unfinalized.Delete(handle)
	}
}

// witness returns a function that says whether the object's finalizer has run.
func witness(o holder) func() bool {
	handle := uint64(o.held().handle)
	unfinalized.Store(handle, true)
	runtime.KeepAlive(o)
	return func() bool {
		_, waiting := unfinalized.Load(handle)
		return !waiting
	}
}

//go:build tenon_glibc

package tenon

import "testing"

func TestRepeatedSweepsLeaveCsHeapFlat(t *testing.T) {
	c := newChain(open(t))
	c.sweep(t, 500)
	before := allocatedBytes()
	c.sweep(t, 1000)
	// The runtime may start a thread meanwhile. A leak of malloc's least block would be 32,000.
	if grown := allocatedBytes() - before; grown > 16<<10 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}

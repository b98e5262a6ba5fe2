package tenon

// #include <tenon.h>
import "C"

import (
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	// A collection takes about a millisecond, and filling this much memory several times that.
	leastGrowth = 64 << 20
	// A look at the device costs about as much as recording an op.
	callsBetweenLooks = 16
)

// heap starts Go's collector as a device's memory grows, which the collector cannot see.
type heap struct {
	device C.tn_device
	calls  atomic.Uint32

	// The fewest live bytes since the last collection. Finalizers run some time after one, so the
	// bytes that survived it show only later.
	floor      atomic.Int64
	collecting sync.Mutex
}

func (h *heap) afterCall(computed bool) {
	if computed || h.calls.Add(1)%callsBetweenLooks == 0 {
		h.look(computed)
	}
}

func (h *heap) look(releasesAreDone bool) {
	if !releasesAreDone {
		C.tn_release(0) // Any blocking call finishes what finalizers began.
	}
	h.saw(int64(C.tn_get_stat(h.device, C.TN_STAT_LIVE_BYTES)))
}

// saw is told the device's live bytes.
func (h *heap) saw(live int64) {
	floor := h.floor.Load()
	switch {
	case live < floor:
		h.floor.CompareAndSwap(floor, live)
	case live > 2*floor && live > floor+leastGrowth:
		// Other goroutines wait here, so that they cannot outrun the collector.
		h.collecting.Lock()
		defer h.collecting.Unlock()
		if h.floor.Load() == floor {
			runtime.GC()
			h.floor.Store(live)
			runtime.Gosched()
		}
	}
}

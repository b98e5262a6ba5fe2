//go:build tenon_glibc

package tenon

// #include <malloc.h>
import "C"

// allocatedBytes is the size of C's heap. It is here because a test file cannot use cgo.
func allocatedBytes() int {
	info := C.mallinfo2()
	return int(info.uordblks + info.hblkhd)
}

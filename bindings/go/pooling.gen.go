// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// MaxPoolOptions holds the arguments of MaxPool that have defaults.
type MaxPoolOptions struct {
	// Stride is nil by default.
	Stride []int
	// Padding is []int{0} by default.
	Padding []int
	// Dilation is []int{1} by default.
	Dilation []int
	// CeilMode is false by default.
	CeilMode bool
}

// MaxPool returns the largest element of each window, or NaN. The gradient goes to the first of
// those that tie. With ceilMode, the last window may hang over the end.
func (t *Tensor) MaxPool(window []int, changes ...func(*MaxPoolOptions)) *Tensor {
	options := MaxPoolOptions{Stride: nil, Padding: []int{0}, Dilation: []int{1}, CeilMode: false}
	change(&options, changes)
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_max_pool(c.owner(), c.pass(t), (*C.int64_t)(pointer(window)),
		C.size_t(len(window)), (*C.int64_t)(pointer(options.Stride)), C.size_t(len(options.Stride)),
		(*C.int64_t)(pointer(options.Padding)), C.size_t(len(options.Padding)),
		(*C.int64_t)(pointer(options.Dilation)), C.size_t(len(options.Dilation)),
		flag(options.CeilMode)))
}

// AvgPoolOptions holds the arguments of AvgPool that have defaults.
type AvgPoolOptions struct {
	// Stride is nil by default.
	Stride []int
	// Padding is []int{0} by default.
	Padding []int
	// CeilMode is false by default.
	CeilMode bool
	// CountIncludePad is true by default.
	CountIncludePad bool
	// Divisor is 0 by default.
	Divisor int
}

// AvgPool returns the mean of each window, in which padding counts as zeros if countIncludePad is
// set. A divisor other than 0 replaces the count.
func (t *Tensor) AvgPool(window []int, changes ...func(*AvgPoolOptions)) *Tensor {
	options := AvgPoolOptions{Stride: nil, Padding: []int{0}, CeilMode: false, CountIncludePad: true, Divisor: 0}
	change(&options, changes)
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_avg_pool(c.owner(), c.pass(t), (*C.int64_t)(pointer(window)),
		C.size_t(len(window)), (*C.int64_t)(pointer(options.Stride)), C.size_t(len(options.Stride)),
		(*C.int64_t)(pointer(options.Padding)), C.size_t(len(options.Padding)),
		flag(options.CeilMode), flag(options.CountIncludePad), C.int64_t(options.Divisor)))
}

// AdaptiveMaxPool returns max_pool, with windows chosen so that the spatial axes come out with
// sizes.
func (t *Tensor) AdaptiveMaxPool(sizes ...int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_adaptive_max_pool(c.owner(), c.pass(t), (*C.int64_t)(pointer(sizes)),
		C.size_t(len(sizes))))
}

// AdaptiveAvgPool returns avg_pool, with windows chosen so that the spatial axes come out with
// sizes.
func (t *Tensor) AdaptiveAvgPool(sizes ...int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_adaptive_avg_pool(c.owner(), c.pass(t), (*C.int64_t)(pointer(sizes)),
		C.size_t(len(sizes))))
}

// ResizeNearest resamples the spatial axes to sizes. Element i comes from floor(i * scale), or with
// centered from floor((i + 0.5) * scale), which is PyTorch's nearest-exact.
//
// ResizeNearestWith overrides centered = false.
func (t *Tensor) ResizeNearest(sizes ...int) *Tensor {
	return t.ResizeNearestWith(sizes, false)
}

// ResizeNearestWith is ResizeNearest without its defaults.
func (t *Tensor) ResizeNearestWith(sizes []int, centered bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_resize_nearest(c.owner(), c.pass(t), (*C.int64_t)(pointer(sizes)),
		C.size_t(len(sizes)), flag(centered)))
}

// ResizeLinear resamples the spatial axes to sizes, linearly along each: bilinearly for images.
// With alignCorners, the first and last elements keep their places. With antialias instead,
// shrinking averages over the whole distance between results, so that no element is skipped.
//
// ResizeLinearWith overrides alignCorners = false and antialias = false.
func (t *Tensor) ResizeLinear(sizes ...int) *Tensor {
	return t.ResizeLinearWith(sizes, false, false)
}

// ResizeLinearWith is ResizeLinear without its defaults.
func (t *Tensor) ResizeLinearWith(sizes []int, alignCorners, antialias bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_resize_linear(c.owner(), c.pass(t), (*C.int64_t)(pointer(sizes)),
		C.size_t(len(sizes)), flag(alignCorners), flag(antialias)))
}

// ResizeCubic resamples the spatial axes to sizes by cubic convolution along each: bicubically for
// images. Results may overshoot the range of t. The flags are those of resize_linear. As in
// PyTorch, the cubic's coefficient is -0.75, or with antialias Pillow's -0.5.
//
// ResizeCubicWith overrides alignCorners = false and antialias = false.
func (t *Tensor) ResizeCubic(sizes ...int) *Tensor {
	return t.ResizeCubicWith(sizes, false, false)
}

// ResizeCubicWith is ResizeCubic without its defaults.
func (t *Tensor) ResizeCubicWith(sizes []int, alignCorners, antialias bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_resize_cubic(c.owner(), c.pass(t), (*C.int64_t)(pointer(sizes)),
		C.size_t(len(sizes)), flag(alignCorners), flag(antialias)))
}

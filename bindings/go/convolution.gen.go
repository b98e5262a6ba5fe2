// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// ConvOptions holds the arguments of Conv that have defaults.
type ConvOptions struct {
	// Stride is []int{1} by default.
	Stride []int
	// Padding is []int{0} by default.
	Padding []int
	// Dilation is []int{1} by default.
	Dilation []int
	// Groups is 1 by default.
	Groups int
}

// Conv returns the cross-correlation of t, padded with zeros, and weight[outputs, channels /
// groups, taps...], plus bias[outputs]. With as many groups as channels it is depthwise. Pass nil
// for no bias.
func (t *Tensor) Conv(weight, bias Operand, changes ...func(*ConvOptions)) *Tensor {
	options := ConvOptions{Stride: []int{1}, Padding: []int{0}, Dilation: []int{1}, Groups: 1}
	change(&options, changes)
	c := begin(t, weight, bias)
	defer c.end()
	return c.tensor(C.tn_conv(c.owner(), c.pass(t), c.pass(weight), c.pass(bias),
		(*C.int64_t)(pointer(options.Stride)), C.size_t(len(options.Stride)),
		(*C.int64_t)(pointer(options.Padding)), C.size_t(len(options.Padding)),
		(*C.int64_t)(pointer(options.Dilation)), C.size_t(len(options.Dilation)),
		C.int64_t(options.Groups)))
}

// ConvTransposeOptions holds the arguments of ConvTranspose that have defaults.
type ConvTransposeOptions struct {
	// Stride is []int{1} by default.
	Stride []int
	// Padding is []int{0} by default.
	Padding []int
	// Dilation is []int{1} by default.
	Dilation []int
	// Groups is 1 by default.
	Groups int
	// OutputPadding is []int{0} by default.
	OutputPadding []int
}

// ConvTranspose returns the adjoint of conv with weight[channels, outputs / groups, taps...], plus
// bias[outputs]. padding crops the result, and outputPadding lengthens its high ends. Pass nil for
// no bias.
func (t *Tensor) ConvTranspose(weight, bias Operand,
	changes ...func(*ConvTransposeOptions)) *Tensor {
	options := ConvTransposeOptions{Stride: []int{1}, Padding: []int{0}, Dilation: []int{1}, Groups: 1, OutputPadding: []int{0}}
	change(&options, changes)
	c := begin(t, weight, bias)
	defer c.end()
	return c.tensor(C.tn_conv_transpose(c.owner(), c.pass(t), c.pass(weight), c.pass(bias),
		(*C.int64_t)(pointer(options.Stride)), C.size_t(len(options.Stride)),
		(*C.int64_t)(pointer(options.Padding)), C.size_t(len(options.Padding)),
		(*C.int64_t)(pointer(options.Dilation)), C.size_t(len(options.Dilation)),
		C.int64_t(options.Groups), (*C.int64_t)(pointer(options.OutputPadding)),
		C.size_t(len(options.OutputPadding))))
}

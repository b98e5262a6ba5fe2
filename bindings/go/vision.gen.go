// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Interpolation is how a value is read between elements.
type Interpolation int32

const (
	// The nearest element. A tie goes to the even index.
	InterpolationNearest Interpolation = C.TN_INTERPOLATION_NEAREST
	// Linear along each axis: bilinear for images.
	InterpolationLinear Interpolation = C.TN_INTERPOLATION_LINEAR
	// Cubic convolution along each axis, with coefficient -0.75.
	InterpolationCubic Interpolation = C.TN_INTERPOLATION_CUBIC
)

var interpolationNames = []string{
	"nearest",
	"linear",
	"cubic",
}

func (i Interpolation) String() string {
	return constantName("Interpolation", int(i), interpolationNames)
}

// GridPadding is what lies outside an image that is sampled.
type GridPadding int32

const (
	GridPaddingZeros GridPadding = C.TN_GRID_PADDING_ZEROS
	// The nearest element of the edge.
	GridPaddingBorder GridPadding = C.TN_GRID_PADDING_BORDER
	// The image, mirrored at -1 and 1.
	GridPaddingReflection GridPadding = C.TN_GRID_PADDING_REFLECTION
)

var gridPaddingNames = []string{
	"zeros",
	"border",
	"reflection",
}

func (g GridPadding) String() string {
	return constantName("GridPadding", int(g), gridPaddingNames)
}

// GridSampleOptions holds the arguments of GridSample that have defaults.
type GridSampleOptions struct {
	// Mode is InterpolationLinear by default.
	Mode Interpolation
	// Padding is GridPaddingZeros by default.
	Padding GridPadding
	// AlignCorners is false by default.
	AlignCorners bool
}

// GridSample reads t[batch, channels, spatial...] at the points of grid[batch, sizes...,
// coordinates], and gives [batch, channels, sizes...] in the type of t. A point has a coordinate
// for each spatial axis, the last axis first. -1 and 1 are the outer edges of the end elements, or
// with alignCorners their centres. t is a float, unless the mode is nearest. A coordinate that is
// NaN gives NaN, or 0 in a type that has none, and so does an infinite one under reflection.
func (t *Tensor) GridSample(grid Operand, changes ...func(*GridSampleOptions)) *Tensor {
	options := GridSampleOptions{Mode: InterpolationLinear, Padding: GridPaddingZeros, AlignCorners: false}
	change(&options, changes)
	c := begin(t, grid)
	defer c.end()
	return c.tensor(C.tn_grid_sample(c.owner(), c.pass(t), c.pass(grid),
		C.tn_interpolation(options.Mode), C.tn_grid_padding(options.Padding),
		flag(options.AlignCorners)))
}

// RoiAlignOptions holds the arguments of RoiAlign that have defaults.
type RoiAlignOptions struct {
	// SpatialScale is 1 by default.
	SpatialScale float64
	// SamplingRatio is -1 by default.
	SamplingRatio int
	// Aligned is false by default.
	Aligned bool
}

// RoiAlign divides each box into sizes bins, and gives the means of bilinear samples of t[batch,
// channels, height, width] in each, as [boxes, channels, sizes...]. A row of boxes is an index into
// the batch and then a box, which is multiplied by spatialScale. With aligned it then moves back
// half an element; without, it is at least one element wide and high. A bin has samplingRatio
// samples along each axis. If that is 0 or -1 it has as many as the elements that it spans, rounded
// up, and the amount of work is a size from data, as in dynamic_truncate. A box that is not finite
// gives NaN. Only t has a gradient.
func (t *Tensor) RoiAlign(boxes Operand, sizes []int, changes ...func(*RoiAlignOptions)) *Tensor {
	options := RoiAlignOptions{SpatialScale: 1, SamplingRatio: -1, Aligned: false}
	change(&options, changes)
	c := begin(t, boxes)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_roi_align(c.owner(), c.pass(t), c.pass(boxes),
		(*C.int64_t)(pointer(sizes)), C.size_t(len(sizes)), C.double(options.SpatialScale),
		C.int64_t(options.SamplingRatio), flag(options.Aligned)))
}

// Nms: Non-maximum suppression. Goes through t[count, 4] by descending scores, and keeps each whose
// intersection over union with every box kept so far is at most iouThreshold. It stops at limit
// boxes, unless that is -1. The result has their i64 indices in that order, and its size comes from
// data, as in dynamic_truncate. Of equal scores the first leads, and NaN is the highest.
//
// NmsWith overrides limit = -1.
func (t *Tensor) Nms(scores Operand, iouThreshold float64) *Tensor {
	return t.NmsWith(scores, iouThreshold, -1)
}

// NmsWith is Nms without its defaults.
func (t *Tensor) NmsWith(scores Operand, iouThreshold float64, limit int) *Tensor {
	c := begin(t, scores)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_nms(c.owner(), c.pass(t), c.pass(scores), C.double(iouThreshold),
		C.int64_t(limit)))
}

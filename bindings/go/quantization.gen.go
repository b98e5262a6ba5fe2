// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// BlockFormat is how a quantised tensor is stored. The formats and their names are GGUF's.
type BlockFormat int32

const (
	// It is not quantised.
	BlockFormatNone  BlockFormat = C.TN_BLOCK_FORMAT_NONE
	BlockFormatQ8_0  BlockFormat = C.TN_BLOCK_FORMAT_Q8_0
	BlockFormatQ4_0  BlockFormat = C.TN_BLOCK_FORMAT_Q4_0
	BlockFormatQ4_1  BlockFormat = C.TN_BLOCK_FORMAT_Q4_1
	BlockFormatQ5_0  BlockFormat = C.TN_BLOCK_FORMAT_Q5_0
	BlockFormatQ5_1  BlockFormat = C.TN_BLOCK_FORMAT_Q5_1
	BlockFormatQ2K   BlockFormat = C.TN_BLOCK_FORMAT_Q2_K
	BlockFormatQ3K   BlockFormat = C.TN_BLOCK_FORMAT_Q3_K
	BlockFormatQ4K   BlockFormat = C.TN_BLOCK_FORMAT_Q4_K
	BlockFormatQ5K   BlockFormat = C.TN_BLOCK_FORMAT_Q5_K
	BlockFormatQ6K   BlockFormat = C.TN_BLOCK_FORMAT_Q6_K
	BlockFormatIq4Nl BlockFormat = C.TN_BLOCK_FORMAT_IQ4_NL
	BlockFormatIq4Xs BlockFormat = C.TN_BLOCK_FORMAT_IQ4_XS
	BlockFormatMxfp4 BlockFormat = C.TN_BLOCK_FORMAT_MXFP4
)

var blockFormatNames = []string{
	"none",
	"q8_0",
	"q4_0",
	"q4_1",
	"q5_0",
	"q5_1",
	"q2_k",
	"q3_k",
	"q4_k",
	"q5_k",
	"q6_k",
	"iq4_nl",
	"iq4_xs",
	"mxfp4",
}

func (b BlockFormat) String() string {
	return constantName("BlockFormat", int(b), blockFormatNames)
}

// Quantize computes a float tensor and stores it in blocks, with the least squared error that it
// finds. The last axis must be a multiple of 32, or of 256 for a K format. It makes Q8_0, Q4_0,
// Q5_0, Q4_K, Q5_K and Q6_K. The result has no history.
func (t *Tensor) Quantize(format BlockFormat) *Tensor {
	c := begin(t)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_quantize(c.owner(), c.pass(t), C.tn_block_format(format)))
}

// Dequantize returns the same values as a plain tensor, whose products round nothing. Any other
// tensor stays as it is.
func (t *Tensor) Dequantize() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_dequantize(c.owner(), c.pass(t)))
}

// BlockFormatOf returns how a tensor is stored. The transpose of a quantised matrix is quantised
// too.
func (t *Tensor) BlockFormatOf() (BlockFormat, error) {
	c := begin(t)
	defer c.end()
	return answer(&c, "block_format_of", BlockFormat(C.tn_block_format_of(c.pass(t))))
}

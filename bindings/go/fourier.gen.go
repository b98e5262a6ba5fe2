// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// FFTNorm is which of a transform and its inverse divides by the length.
type FFTNorm int32

const (
	// The inverse.
	FFTNormBackward FFTNorm = C.TN_FFT_NORM_BACKWARD
	// Each divides by its square root.
	FFTNormOrtho FFTNorm = C.TN_FFT_NORM_ORTHO
	// The transform.
	FFTNormForward FFTNorm = C.TN_FFT_NORM_FORWARD
)

var fftNormNames = []string{
	"backward",
	"ortho",
	"forward",
}

func (f FFTNorm) String() string {
	return constantName("FFTNorm", int(f), fftNormNames)
}

// FFTOptions holds the arguments of FFT that have defaults.
type FFTOptions struct {
	// Length is -1 by default.
	Length int
	// Axis is -1 by default.
	Axis int
	// Norm is FFTNormBackward by default.
	Norm FFTNorm
}

// FFT returns the Fourier transform along axis.
func (t *Tensor) FFT(changes ...func(*FFTOptions)) *Tensor {
	options := FFTOptions{Length: -1, Axis: -1, Norm: FFTNormBackward}
	change(&options, changes)
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_fft(c.owner(), c.pass(t), C.int64_t(options.Length),
		C.int64_t(options.Axis), C.tn_fft_norm(options.Norm)))
}

// IFFTOptions holds the arguments of IFFT that have defaults.
type IFFTOptions struct {
	// Length is -1 by default.
	Length int
	// Axis is -1 by default.
	Axis int
	// Norm is FFTNormBackward by default.
	Norm FFTNorm
}

// IFFT returns the inverse of fft.
func (t *Tensor) IFFT(changes ...func(*IFFTOptions)) *Tensor {
	options := IFFTOptions{Length: -1, Axis: -1, Norm: FFTNormBackward}
	change(&options, changes)
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_ifft(c.owner(), c.pass(t), C.int64_t(options.Length),
		C.int64_t(options.Axis), C.tn_fft_norm(options.Norm)))
}

// RFFTOptions holds the arguments of RFFT that have defaults.
type RFFTOptions struct {
	// Length is -1 by default.
	Length int
	// Axis is -1 by default.
	Axis int
	// Norm is FFTNormBackward by default.
	Norm FFTNorm
}

// RFFT returns the first length / 2 + 1 terms of the fft of a real t. The others mirror those.
func (t *Tensor) RFFT(changes ...func(*RFFTOptions)) *Tensor {
	options := RFFTOptions{Length: -1, Axis: -1, Norm: FFTNormBackward}
	change(&options, changes)
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_rfft(c.owner(), c.pass(t), C.int64_t(options.Length),
		C.int64_t(options.Axis), C.tn_fft_norm(options.Norm)))
}

// IRFFTOptions holds the arguments of IRFFT that have defaults.
type IRFFTOptions struct {
	// Length is -1 by default.
	Length int
	// Axis is -1 by default.
	Axis int
	// Norm is FFTNormBackward by default.
	Norm FFTNorm
}

// IRFFT returns the inverse of rfft: length real samples, or for -1 two for each term of t after
// the first. It ignores the imaginary parts that rfft gives as 0.
func (t *Tensor) IRFFT(changes ...func(*IRFFTOptions)) *Tensor {
	options := IRFFTOptions{Length: -1, Axis: -1, Norm: FFTNormBackward}
	change(&options, changes)
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_irfft(c.owner(), c.pass(t), C.int64_t(options.Length),
		C.int64_t(options.Axis), C.tn_fft_norm(options.Norm)))
}

// FFTN returns the fft along each of axes. lengths has an entry for each, or is empty.
//
// FFTNWith overrides lengths = nil and norm = FFTNormBackward.
func (t *Tensor) FFTN(axis int, more ...int) *Tensor {
	return t.FFTNWith(append([]int{axis}, more...), nil, FFTNormBackward)
}

// FFTNWith is FFTN without its defaults.
func (t *Tensor) FFTNWith(axes, lengths []int, norm FFTNorm) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_fftn(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes)), (*C.int64_t)(pointer(lengths)), C.size_t(len(lengths)),
		C.tn_fft_norm(norm)))
}

// IFFTN returns the inverse of fftn.
//
// IFFTNWith overrides lengths = nil and norm = FFTNormBackward.
func (t *Tensor) IFFTN(axis int, more ...int) *Tensor {
	return t.IFFTNWith(append([]int{axis}, more...), nil, FFTNormBackward)
}

// IFFTNWith is IFFTN without its defaults.
func (t *Tensor) IFFTNWith(axes, lengths []int, norm FFTNorm) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_ifftn(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes)), (*C.int64_t)(pointer(lengths)), C.size_t(len(lengths)),
		C.tn_fft_norm(norm)))
}

// RFFTN returns the rfft along the last of axes, and then the fft along the others.
//
// RFFTNWith overrides lengths = nil and norm = FFTNormBackward.
func (t *Tensor) RFFTN(axis int, more ...int) *Tensor {
	return t.RFFTNWith(append([]int{axis}, more...), nil, FFTNormBackward)
}

// RFFTNWith is RFFTN without its defaults.
func (t *Tensor) RFFTNWith(axes, lengths []int, norm FFTNorm) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_rfftn(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes)), (*C.int64_t)(pointer(lengths)), C.size_t(len(lengths)),
		C.tn_fft_norm(norm)))
}

// IRFFTN returns the inverse of rfftn.
//
// IRFFTNWith overrides lengths = nil and norm = FFTNormBackward.
func (t *Tensor) IRFFTN(axis int, more ...int) *Tensor {
	return t.IRFFTNWith(append([]int{axis}, more...), nil, FFTNormBackward)
}

// IRFFTNWith is IRFFTN without its defaults.
func (t *Tensor) IRFFTNWith(axes, lengths []int, norm FFTNorm) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_irfftn(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes)), (*C.int64_t)(pointer(lengths)), C.size_t(len(lengths)),
		C.tn_fft_norm(norm)))
}

// FFTShift rolls each of axes so that the term of frequency 0 is in the middle.
func (t *Tensor) FFTShift(axes ...int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_fftshift(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes))))
}

// IFFTShift returns the inverse of fftshift.
func (t *Tensor) IFFTShift(axes ...int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_ifftshift(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes))))
}

// FFTFreq returns the frequency of each term of an fft, for samples that lie spacing apart.
//
// FFTFreqWith overrides spacing = 1 and dtype = F32.
func (s *Scope) FFTFreq(length int) *Tensor {
	return s.FFTFreqWith(length, 1, F32)
}

// FFTFreqWith is FFTFreq without its defaults.
func (s *Scope) FFTFreqWith(length int, spacing float64, dtype DType) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_fftfreq(c.owner(), C.int64_t(length), C.double(spacing),
		C.tn_dtype(dtype)))
}

// RFFTFreq returns the same for the terms of an rfft.
//
// RFFTFreqWith overrides spacing = 1 and dtype = F32.
func (s *Scope) RFFTFreq(length int) *Tensor {
	return s.RFFTFreqWith(length, 1, F32)
}

// RFFTFreqWith is RFFTFreq without its defaults.
func (s *Scope) RFFTFreqWith(length int, spacing float64, dtype DType) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_rfftfreq(c.owner(), C.int64_t(length), C.double(spacing),
		C.tn_dtype(dtype)))
}

// STFTOptions holds the arguments of STFT that have defaults.
type STFTOptions struct {
	// Center is true by default.
	Center bool
	// Normalized is false by default.
	Normalized bool
	// Onesided is true by default.
	Onesided bool
}

// STFT returns the short-time Fourier transform of t[..., samples], as [..., terms, frames]. A
// frame has length samples, and one starts every hop. Each is multiplied by window, which zeros on
// both sides bring to that length. With center, t is first mirrored by half a frame at each end.
// normalized divides by the square root of length. With onesided, t is real and the terms are those
// of rfft. Pass nil for no window.
func (t *Tensor) STFT(window Operand, length, hop int, changes ...func(*STFTOptions)) *Tensor {
	options := STFTOptions{Center: true, Normalized: false, Onesided: true}
	change(&options, changes)
	c := begin(t, window)
	defer c.end()
	return c.tensor(C.tn_stft(c.owner(), c.pass(t), c.pass(window), C.int64_t(length),
		C.int64_t(hop), flag(options.Center), flag(options.Normalized), flag(options.Onesided)))
}

// ISTFTOptions holds the arguments of ISTFT that have defaults.
type ISTFTOptions struct {
	// Center is true by default.
	Center bool
	// Normalized is false by default.
	Normalized bool
	// Onesided is true by default.
	Onesided bool
	// Samples is -1 by default.
	Samples int
}

// ISTFT returns the inverse of stft, by least squares: a real signal if onesided, and otherwise a
// complex one. It is cropped or padded to samples, unless that is -1. A sample that no window
// reaches is 0. Pass nil for no window.
func (t *Tensor) ISTFT(window Operand, length, hop int, changes ...func(*ISTFTOptions)) *Tensor {
	options := ISTFTOptions{Center: true, Normalized: false, Onesided: true, Samples: -1}
	change(&options, changes)
	c := begin(t, window)
	defer c.end()
	return c.tensor(C.tn_istft(c.owner(), c.pass(t), c.pass(window), C.int64_t(length),
		C.int64_t(hop), flag(options.Center), flag(options.Normalized), flag(options.Onesided),
		C.int64_t(options.Samples)))
}

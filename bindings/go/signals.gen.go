// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// MelScale is how frequencies in hertz become mels.
type MelScale int32

const (
	// 2595 log10(1 + hertz / 700), as in torchaudio and Kaldi.
	MelScaleHTK MelScale = C.TN_MEL_SCALE_HTK
	// Linear up to 1 kHz, and then logarithmic, as in librosa.
	MelScaleSlaney MelScale = C.TN_MEL_SCALE_SLANEY
)

var melScaleNames = []string{
	"htk",
	"slaney",
}

func (m MelScale) String() string {
	return constantName("MelScale", int(m), melScaleNames)
}

// HannWindow returns 0.5 - 0.5 cos(2 pi t).
//
// HannWindowWith overrides periodic = true and dtype = F32.
func (s *Scope) HannWindow(length int) *Tensor {
	return s.HannWindowWith(length, true, F32)
}

// HannWindowWith is HannWindow without its defaults.
func (s *Scope) HannWindowWith(length int, periodic bool, dtype DType) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_hann_window(c.owner(), C.int64_t(length), flag(periodic),
		C.tn_dtype(dtype)))
}

// HammingWindow returns 0.54 - 0.46 cos(2 pi t).
//
// HammingWindowWith overrides periodic = true and dtype = F32.
func (s *Scope) HammingWindow(length int) *Tensor {
	return s.HammingWindowWith(length, true, F32)
}

// HammingWindowWith is HammingWindow without its defaults.
func (s *Scope) HammingWindowWith(length int, periodic bool, dtype DType) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_hamming_window(c.owner(), C.int64_t(length), flag(periodic),
		C.tn_dtype(dtype)))
}

// BlackmanWindow returns 0.42 - 0.5 cos(2 pi t) + 0.08 cos(4 pi t).
//
// BlackmanWindowWith overrides periodic = true and dtype = F32.
func (s *Scope) BlackmanWindow(length int) *Tensor {
	return s.BlackmanWindowWith(length, true, F32)
}

// BlackmanWindowWith is BlackmanWindow without its defaults.
func (s *Scope) BlackmanWindowWith(length int, periodic bool, dtype DType) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_blackman_window(c.owner(), C.int64_t(length), flag(periodic),
		C.tn_dtype(dtype)))
}

// BartlettWindow returns 1 - abs(2 t - 1).
//
// BartlettWindowWith overrides periodic = true and dtype = F32.
func (s *Scope) BartlettWindow(length int) *Tensor {
	return s.BartlettWindowWith(length, true, F32)
}

// BartlettWindowWith is BartlettWindow without its defaults.
func (s *Scope) BartlettWindowWith(length int, periodic bool, dtype DType) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_bartlett_window(c.owner(), C.int64_t(length), flag(periodic),
		C.tn_dtype(dtype)))
}

// KaiserWindowOptions holds the arguments of KaiserWindow that have defaults.
type KaiserWindowOptions struct {
	// Periodic is true by default.
	Periodic bool
	// Beta is 12 by default.
	Beta float64
	// DType is F32 by default.
	DType DType
}

// KaiserWindow returns i0(beta sqrt(1 - (2 t - 1)^2)) / i0(beta).
func (s *Scope) KaiserWindow(length int, changes ...func(*KaiserWindowOptions)) *Tensor {
	options := KaiserWindowOptions{Periodic: true, Beta: 12, DType: F32}
	change(&options, changes)
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_kaiser_window(c.owner(), C.int64_t(length), flag(options.Periodic),
		C.double(options.Beta), C.tn_dtype(options.DType)))
}

// MelFiltersOptions holds the arguments of MelFilters that have defaults.
type MelFiltersOptions struct {
	// Scale is MelScaleHTK by default.
	Scale MelScale
	// Normalized is false by default.
	Normalized bool
	// DType is F32 by default.
	DType DType
}

// MelFilters returns a matrix of count triangular filters over the terms of an rfft of length
// samples, with a filter in each row. Their corners are evenly spaced in mels, from low to high
// hertz. Each has height 1, or if normalized area 1.
func (s *Scope) MelFilters(count, length int, sampleRate, low, high float64,
	changes ...func(*MelFiltersOptions)) *Tensor {
	options := MelFiltersOptions{Scale: MelScaleHTK, Normalized: false, DType: F32}
	change(&options, changes)
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_mel_filters(c.owner(), C.int64_t(count), C.int64_t(length),
		C.double(sampleRate), C.double(low), C.double(high), C.tn_mel_scale(options.Scale),
		flag(options.Normalized), C.tn_dtype(options.DType)))
}

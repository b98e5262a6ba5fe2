// The models of spectra.py.

#include "tenon_models.h"

namespace bench {

tn_tensor fft(tn_scope s, const Arguments& in) {
  return tn_fft(s, in.inputs[0], -1, -1, TN_FFT_NORM_BACKWARD);
}

tn_tensor rfft(tn_scope s, const Arguments& in) {
  return tn_rfft(s, in.inputs[0], -1, -1, TN_FFT_NORM_BACKWARD);
}

tn_tensor fft2(tn_scope s, const Arguments& in) {
  const int64_t axes[] = {0, 1};
  return tn_fftn(s, in.inputs[0], axes, 2, nullptr, 0, TN_FFT_NORM_BACKWARD);
}

tn_tensor stft(tn_scope s, const Arguments& in) {
  return tn_stft(s, in.inputs[0], in.weights[0], in.sizes[1], in.sizes[2], /*center=*/1,
                 /*normalized=*/0, /*onesided=*/1);
}

}  // namespace bench

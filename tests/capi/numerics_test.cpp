// Transforms and factorisations against their definitions. The oracle's tests are more thorough,
// but these also run on emulated processors.
#include <numbers>

#include "support.h"

namespace tenon::testing {
namespace {

struct Numerics : OnCpu {
  tn_tensor noise(const Sizes& shape, tn_dtype dtype) {
    tn_dtype part = dtype == TN_F32 || dtype == TN_COMPLEX64 ? TN_F32 : TN_F64;
    auto draw = [&] {
      return tn_random_normal(cpu, tn_random_key(cpu, ++seed), shape.data(), shape.size(), part);
    };
    tn_tensor real = draw();
    return part == dtype ? real : tn_complex(cpu, real, draw());
  }
  tn_tensor product(tn_tensor a, tn_tensor b) const { return tn_matmul(cpu, a, b); }
  tn_tensor turned(tn_tensor a) const { return tn_transpose(cpu, a, -2, -1); }
  tn_tensor adjoint(tn_tensor a) const { return tn_conj(cpu, turned(a)); }
  tn_tensor by_columns(tn_tensor a, tn_tensor factors) const {
    return tn_mul(cpu, a, tn_unsqueeze(cpu, factors, -2));
  }

  tn_tensor fourier_matrix(int64_t length) const {
    tn_tensor steps = tn_arange(cpu, 0, length, 1, TN_F64);
    double step = -2 * std::numbers::pi / static_cast<double>(length);
    tn_tensor angles =
        tn_mul(cpu, by_columns(tn_unsqueeze(cpu, steps, 1), steps), tn_scalar(cpu, step));
    return tn_complex(cpu, tn_cos(cpu, angles), tn_sin(cpu, angles));
  }

  // As a share of the largest expected element.
  float error(tn_tensor found, tn_tensor expected) const {
    auto peak = [&](tn_tensor x) { return tn_amax_all(cpu, tn_abs(cpu, x)); };
    return values_of(tn_div(cpu, peak(tn_sub(cpu, found, expected)), peak(expected)))[0];
  }
  static float bound(tn_dtype dtype) {
    return dtype == TN_F32 || dtype == TN_COMPLEX64 ? 2e-5F : 1e-12F;
  }

  int64_t seed = 0;
};

TEST_CASE_FIXTURE(Numerics, "a Fourier transform is a product with its matrix") {
  constexpr tn_fft_norm kNorm = TN_FFT_NORM_BACKWARD;
  for (int64_t length : {33, 120, 128, 131}) {
    tn_tensor matrix = fourier_matrix(length);
    for (int64_t lines : {1, 17}) {
      for (tn_dtype dtype : {TN_F32, TN_F64, TN_COMPLEX64, TN_COMPLEX128}) {
        INFO(lines, " lines of ", length, ", type ", dtype);
        tn_tensor x = noise({lines, length}, dtype);
        tn_tensor expected = product(x, matrix);
        CHECK(error(tn_fft(cpu, x, -1, 1, kNorm), expected) < bound(dtype));
        tn_tensor columns = noise({length, lines}, dtype);
        CHECK(error(tn_fft(cpu, columns, -1, 0, kNorm), product(matrix, columns)) < bound(dtype));
        if (dtype != TN_F32 && dtype != TN_F64) continue;
        tn_tensor half = tn_rfft(cpu, x, -1, 1, kNorm);
        CHECK(error(half, tn_narrow(cpu, expected, 1, 0, length / 2 + 1)) < bound(dtype));
        CHECK(error(tn_irfft(cpu, half, length, 1, kNorm), x) < bound(dtype));
      }
    }
  }
}

TEST_CASE_FIXTURE(Numerics, "factors multiply back to their matrix") {
  for (const Sizes& shape : {Sizes{19, 5, 5}, Sizes{37, 37}}) {
    for (tn_dtype dtype : {TN_F32, TN_F64, TN_COMPLEX64, TN_COMPLEX128}) {
      INFO("side ", shape.back(), ", type ", dtype);
      tn_tensor a = noise(shape, dtype);
      tn_tensor gram =
          tn_add(cpu, product(a, adjoint(a)), tn_eye(cpu, shape.back(), shape.back(), dtype));
      tn_tensor left = tn_cholesky(cpu, gram, 0);
      CHECK(error(product(left, adjoint(left)), gram) < bound(dtype));
      CHECK(error(product(gram, tn_solve(cpu, gram, a)), a) < bound(dtype));

      tn_tensor values = 0;
      tn_tensor right = 0;
      REQUIRE(code_of(tn_qr(cpu, a, 0, &left, &right)) == TN_OK);
      CHECK(error(product(left, right), a) < bound(dtype));
      REQUIRE(code_of(tn_eigh(cpu, gram, 0, &values, &left)) == TN_OK);
      CHECK(error(product(by_columns(left, values), adjoint(left)), gram) < bound(dtype));
      REQUIRE(code_of(tn_svd(cpu, a, 0, &left, &values, &right)) == TN_OK);
      CHECK(error(product(by_columns(left, values), right), a) < bound(dtype));
    }
  }
}

}  // namespace
}  // namespace tenon::testing

// Runs NVIDIA's own device code, and compares it with the host's libraries.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "tests/rig.h"

namespace {

constexpr const char* kBlockPrimitives = R"(
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

extern "C" __global__ void primitives(int* keys, long long* sums, long long* totals) {
  using Reduce = cub::BlockReduce<long long, 96>;
  using Scan = cub::BlockScan<long long, 96>;
  using Sort = cub::BlockRadixSort<int, 96, 3>;
  __shared__ union {
    Reduce::TempStorage reduce;
    Scan::TempStorage scan;
    Sort::TempStorage sort;
  } room;
  const int first = (blockIdx.x * 96 + threadIdx.x) * 3;
  int own[3];
  long long wide[3];
  for (int i = 0; i < 3; ++i) wide[i] = own[i] = keys[first + i];
  const long long total = Reduce(room.reduce).Sum(wide);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
  __syncthreads();
  Scan(room.scan).InclusiveSum(wide, wide);
  __syncthreads();
  Sort(room.sort).Sort(own);
  for (int i = 0; i < 3; ++i) keys[first + i] = own[i], sums[first + i] = wide[i];
})";

constexpr const char* kConversions = R"(
#include <cuda_bf16.h>
#include <cuda_fp16.h>

extern "C" __global__ void convert(const float* x, unsigned short* narrow, float* wide) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const __half f16[] = {__float2half_rn(x[i]), __float2half_rz(x[i]), __float2half_rd(x[i]), __float2half_ru(x[i])};
  const __nv_bfloat16 bf16[] = {__float2bfloat16_rn(x[i]), __float2bfloat16_rz(x[i]),
                                __float2bfloat16_rd(x[i]), __float2bfloat16_ru(x[i])};
  for (int k = 0; k < 4; ++k) {
    narrow[i * 8 + k] = __half_as_ushort(f16[k]);
    narrow[i * 8 + k + 4] = __bfloat16_as_ushort(bf16[k]);
  }
  wide[i * 2] = f16[0];
  wide[i * 2 + 1] = bf16[0];
})";

struct MathFunction {
  const char* call;
  long double (*truth)(long double x, long double y);
  int most_ulps;  // The greater of the bounds that the CUDA programming guide gives for f32 and
                  // f64.
};

#define TENON_MATH(call, most_ulps)                                                           \
  {                                                                                           \
#call, [](long double x, [[maybe_unused]] long double y) { return std::call; }, most_ulps \
  }
constexpr MathFunction kMathFunctions[] = {
    TENON_MATH(sin(x), 2),     TENON_MATH(cos(x), 2),      TENON_MATH(tan(x), 4),
    TENON_MATH(asin(x), 2),    TENON_MATH(exp(x), 2),      TENON_MATH(expm1(x), 1),
    TENON_MATH(log(x), 1),     TENON_MATH(log1p(x), 1),    TENON_MATH(tanh(x), 2),
    TENON_MATH(erf(x), 2),     TENON_MATH(cbrt(x), 1),     TENON_MATH(sqrt(x), 0),
    TENON_MATH(round(x), 0),   TENON_MATH(pow(x, y), 4),   TENON_MATH(atan2(x, y), 3),
    TENON_MATH(fmod(x, y), 0), TENON_MATH(hypot(x, y), 3), TENON_MATH(tgamma(x), 10),
};
#undef TENON_MATH

uint32_t scrambled(uint64_t i) { return (i * i + 1) * 0x9E3779B97F4A7C15 >> 32; }

std::string math_source() {
  std::string source =
      "template <class T> __device__ void all(const T* in, T* out) {\n"
      "const int i = blockIdx.x * blockDim.x + threadIdx.x, n = gridDim.x * blockDim.x;\n"
      "const T x = in[i], y = in[i * 7 % n];\nout += i;\n";
  for (const MathFunction& function : kMathFunctions)
    source += std::string("*out = ") + function.call + ", out += n;\n";
  return source + R"(}
      extern "C" __global__ void math_4(const float* in, float* out) { all(in, out); }
      extern "C" __global__ void math_8(const double* in, double* out) { all(in, out); })";
}

template <class T>
bool is_within(T value, T rounded_truth, int most_ulps) {
  if (std::isnan(rounded_truth)) return std::isnan(value);
  for (int i = 0; i < most_ulps; ++i) value = std::nextafter(value, rounded_truth);
  return value == rounded_truth;
}

// The large arguments take the slow paths, with their calls, local arrays and tables.
template <class T>
void check_math(Rig& rig) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> in = {0,
                       1,
                       -1,
                       Limits::infinity(),
                       -Limits::infinity(),
                       Limits::quiet_NaN(),
                       Limits::denorm_min(),
                       Limits::max() / 3};
  while (in.size() < 256) {
    const int exponent = in.size() % 4 == 0 ? static_cast<int>(in.size()) - 160
                                            : static_cast<int>(in.size() % 11) - 37;
    in.push_back(std::ldexp(static_cast<T>(static_cast<int32_t>(scrambled(in.size()))), exponent));
  }
  const size_t count = in.size() * std::size(kMathFunctions);
  const CUdeviceptr results = rig.allocate(count * sizeof(T));
  REQUIRE(rig.run("math_" + std::to_string(sizeof(T)), {128, 2}, rig.upload(in), results) ==
          CUDA_SUCCESS);
  const std::vector<T> out = Rig::download<T>(results, count);
  for (size_t i = 0; i < count; ++i) {
    const MathFunction& function = kMathFunctions[i / in.size()];
    const T x = in[i % in.size()];
    const T y = in[i * 7 % in.size()];
    INFO(std::string(function.call), " of ", x, " and ", y, " gave ", out[i]);
    CHECK(is_within(out[i], static_cast<T>(function.truth(x, y)), function.most_ulps));
  }
}

}  // namespace

TEST_CASE_FIXTURE(Rig,
                  "CUB's block reduction, scan and radix sort agree with the standard library") {
  constexpr size_t kTile = 96 * 3;
  std::vector<int> keys(2 * kTile);
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = static_cast<int>(scrambled(i));
  const CUdeviceptr sorted = upload(keys);
  const CUdeviceptr sums = allocate(keys.size() * sizeof(int64_t));
  const CUdeviceptr totals = allocate(2 * sizeof(int64_t));
  REQUIRE(load(compile(kBlockPrimitives)) == CUDA_SUCCESS);
  REQUIRE(run("primitives", {96, 2}, sorted, sums, totals) == CUDA_SUCCESS);

  std::vector<int64_t> expected(keys.begin(), keys.end());
  for (size_t first : {size_t{0}, kTile}) {
    std::partial_sum(&expected[first], &expected[first] + kTile, &expected[first]);
    std::sort(&keys[first], &keys[first] + kTile);
  }
  CHECK(download<int>(sorted, keys.size()) == keys);
  CHECK(download<int64_t>(sums, keys.size()) == expected);
  CHECK(download<int64_t>(totals, 2) == std::vector{expected[kTile - 1], expected.back()});
}

TEST_CASE_FIXTURE(Rig, "NVIDIA's math functions keep their bounds against the host's") {
  // Devices from sm_100 on get their PTX from a newer compiler.
  for (const std::string capability : {"90", "120"}) {
    INFO("sm_", capability);
    simulator_configure(capability.c_str());
    REQUIRE(load(compile(math_source(), "sm_" + capability)) == CUDA_SUCCESS);
    check_math<float>(*this);
    check_math<double>(*this);
  }
}

TEST_CASE_FIXTURE(Rig, "16-bit conversions in each rounding mode match NVIDIA's host code") {
  // Every exponent and sign, with fractions at, beside and away from the ties of both formats.
  std::vector<float> x;
  for (uint32_t high = 0; high < 512; ++high) {
    for (uint32_t fraction : {0U, 1U, 0x1000U, 0x3000U, 0x8000U, 0x18000U, 0x400000U, 0x7FEFFFU,
                              0x7FF000U, scrambled(high) >> 9}) {
      x.push_back(std::bit_cast<float>(high << 23 | fraction));
    }
  }
  std::vector<uint16_t> narrow;
  std::vector<uint32_t> wide;
  for (float value : x) {
    for (auto round : {__float2half_rn, __float2half_rz, __float2half_rd, __float2half_ru}) {
      narrow.push_back(__half_raw(round(value)).x);
    }
    for (auto round :
         {__float2bfloat16_rn, __float2bfloat16_rz, __float2bfloat16_rd, __float2bfloat16_ru}) {
      narrow.push_back(__nv_bfloat16_raw(round(value)).x);
    }
    for (float back :
         {__half2float(__float2half_rn(value)), __bfloat162float(__float2bfloat16_rn(value))}) {
      wide.push_back(std::isnan(back) ? 0x7FFFFFFF : std::bit_cast<uint32_t>(back));
    }
  }
  const CUdeviceptr narrowed = allocate(narrow.size() * sizeof(uint16_t));
  const CUdeviceptr widened = allocate(wide.size() * sizeof(float));
  REQUIRE(load(compile(kConversions)) == CUDA_SUCCESS);
  REQUIRE(run("convert", {512, 10}, upload(x), narrowed, widened) == CUDA_SUCCESS);
  CHECK(download<uint16_t>(narrowed, narrow.size()) == narrow);
  CHECK(download<uint32_t>(widened, wide.size()) == wide);
}

#include "backend/cuda/product/cublas.h"

#include <cublasLt.h>

#include "backend/cuda/launches.h"
#include "backend/cuda/loop/stages.h"
#include "backend/cuda/runtime/shared_library.h"
#include "base/error.h"

namespace tenon::cuda {
namespace {

// NVIDIA's advice for Hopper. A kernel reserves only what its algorithm asks for.
constexpr uint64_t kMostScratchBytes = uint64_t{32} << 20;

// Descriptors are made in place, by the functions that the header's inline `Init`s call.
struct Cublas {
  Cublas() { check(cublasLtCreate(&handle), "start"); }
  Cublas(const Cublas&) = delete;
  Cublas& operator=(const Cublas&) = delete;
  ~Cublas() { cublasLtDestroy(handle); }

  void check(cublasStatus_t status, std::string_view action = "describe a product") const {
    if (status == CUBLAS_STATUS_SUCCESS) return;
    Code code =
        status == CUBLAS_STATUS_NOT_INITIALIZED ? Code::kDeviceUnavailable : Code::kInternal;
    fail(status == CUBLAS_STATUS_ALLOC_FAILED ? Code::kOutOfMemory : code, "cuBLASLt could not ",
         action, ": ", cublasLtGetStatusString(status));
  }

  SharedLibrary library{"libcublasLt.so.13", "TENON_CUBLASLT", "a large product"};
  TENON_IMPORT(cublasLtCreate);
  TENON_IMPORT(cublasLtDestroy);
  TENON_IMPORT(cublasLtGetStatusString);
  TENON_IMPORT(cublasLtMatrixLayoutInit_internal);
  TENON_IMPORT(cublasLtMatrixLayoutSetAttribute);
  TENON_IMPORT(cublasLtMatmulDescInit_internal);
  TENON_IMPORT(cublasLtMatmulDescSetAttribute);
  TENON_IMPORT(cublasLtMatmulPreferenceInit_internal);
  TENON_IMPORT(cublasLtMatmulPreferenceSetAttribute);
  TENON_IMPORT(cublasLtMatmulAlgoGetHeuristic);
  TENON_IMPORT(cublasLtMatmul);
  cublasLtHandle_t handle = nullptr;
};

// A matrix as cuBLASLt sees its memory, which is by columns. So what is stored by rows counts as
// its own transpose, and a product is given as result' = b' a'.
struct Storage {
  cublasOperation_t operation;
  int64_t rows;
  int64_t columns;
  int64_t leading;
};

std::optional<Storage> storage_of(const Operand& matrices) {
  auto stored_along = [&](size_t inner, size_t outer, cublasOperation_t operation) {
    int64_t rows = matrices.shape[inner];
    int64_t columns = matrices.shape[outer];
    int64_t leading = columns == 1 ? rows : matrices.strides[outer];
    bool fits = (rows == 1 || matrices.strides[inner] == 1) && leading >= rows;
    return fits ? std::optional(Storage{operation, rows, columns, leading}) : std::nullopt;
  };
  std::optional<Storage> by_rows = stored_along(2, 1, CUBLAS_OP_N);
  return by_rows ? by_rows : stored_along(1, 2, CUBLAS_OP_T);
}

cudaDataType_t blas_type(DType dtype) {
  if (is_half(dtype)) return dtype == DType::kF16 ? CUDA_R_16F : CUDA_R_16BF;
  return dtype == DType::kF64 ? CUDA_R_64F : CUDA_R_32F;
}

cublasComputeType_t arithmetic_of(const Gemm& gemm) {
  if (gemm.a.dtype == DType::kF64) return CUBLAS_COMPUTE_64F;
  bool rounds = gemm.a.dtype == DType::kF32 && gemm.math == Math::kTf32;
  return rounds ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
}

// A product in cuBLASLt's terms. Each launch makes its own, since it holds the bias's address.
struct Descriptors {
  Descriptors(const Cublas& cublas, const Gemm& gemm, Address bias) : cublas(cublas) {
    cublas.check(cublas.cublasLtMatmulDescInit_internal(
        &product, sizeof(product), arithmetic_of(gemm), blas_type(compute_type(gemm.a.dtype))));
    set(CUBLASLT_MATMUL_DESC_TRANSA, describe(first, gemm.b));
    set(CUBLASLT_MATMUL_DESC_TRANSB, describe(second, gemm.a));
    describe(result, gemm.result);
    if (!gemm.bias) return;
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
    set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  }

  template <class T>
  void set(cublasLtMatmulDescAttributes_t name, T value) {
    cublas.check(cublas.cublasLtMatmulDescSetAttribute(&product, name, &value, sizeof(value)));
  }

  cublasOperation_t describe(cublasLtMatrixLayoutOpaque_t& layout, const Operand& matrices) const {
    Storage storage = storage_of(matrices).value();
    cublas.check(cublas.cublasLtMatrixLayoutInit_internal(&layout, sizeof(layout),
                                                          blas_type(matrices.dtype), storage.rows,
                                                          storage.columns, storage.leading));
    auto set = [&](cublasLtMatrixLayoutAttribute_t name, auto value) {
      cublas.check(cublas.cublasLtMatrixLayoutSetAttribute(&layout, name, &value, sizeof(value)));
    };
    if (matrices.shape[0] > 1) {
      set(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, static_cast<int32_t>(matrices.shape[0]));
      set(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, matrices.strides[0]);
    }
    return storage.operation;
  }

  const Cublas& cublas;
  cublasLtMatmulDescOpaque_t product{};
  cublasLtMatrixLayoutOpaque_t first{};
  cublasLtMatrixLayoutOpaque_t second{};
  cublasLtMatrixLayoutOpaque_t result{};  // The residual's too.
};

cublasLtMatmulPreferenceOpaque_t preference_of(const Cublas& cublas, const Gemm& gemm) {
  cublasLtMatmulPreferenceOpaque_t preference{};
  cublas.check(cublas.cublasLtMatmulPreferenceInit_internal(&preference, sizeof(preference)));
  auto set = [&](cublasLtMatmulPreferenceAttributes_t name, auto value) {
    cublas.check(
        cublas.cublasLtMatmulPreferenceSetAttribute(&preference, name, &value, sizeof(value)));
  };
  auto alignment = [](const Operand& x) { return static_cast<uint32_t>(alignment_of(x)); };
  set(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, kMostScratchBytes);
  // The parts of a split sum are then added in a fixed order, and are not rounded to halves first.
  set(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, alignment(gemm.b));
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, alignment(gemm.a));
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignment(gemm.residual.value_or(gemm.result)));
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, alignment(gemm.result));
  return preference;
}

template <class Scale>
void multiply(const Cublas& cublas, const Gemm& gemm, const cublasLtMatmulHeuristicResult_t& method,
              int64_t scratch, const Launch& launch) {
  auto pointer = [&](const Operand& x) { return reinterpret_cast<void*>(address_of(launch, x)); };
  Descriptors descriptors(cublas, gemm, gemm.bias ? address_of(launch, *gemm.bias) : 0);
  Scale alpha = 1;
  Scale beta = gemm.residual ? 1 : 0;
  cublasStatus_t status = cublas.cublasLtMatmul(
      cublas.handle, &descriptors.product, &alpha, pointer(gemm.b), &descriptors.first,
      pointer(gemm.a), &descriptors.second, &beta,
      pointer(gemm.residual ? *gemm.residual : gemm.result), &descriptors.result,
      pointer(gemm.result), &descriptors.result, &method.algo,
      method.workspaceSize > 0 ? reinterpret_cast<void*>(launch.workspace() + scratch) : nullptr,
      method.workspaceSize, launch.stream());
  cublas.check(status, "launch a product");
}

}  // namespace

bool is_blas_layout(const Operand& matrices) {
  return matrices.strides[0] >= 0 && storage_of(matrices).has_value();
}

std::unique_ptr<CudaKernel> plan_gemm(const Gemm& gemm, int64_t scratch, Builder& builder) {
  if (gemm.result.shape[0] > INT32_MAX) return nullptr;
  const auto& cublas = builder.libraries.get<Cublas>();
  // Of the bias's address, the heuristics look only at how it is aligned.
  Descriptors descriptors(cublas, gemm, gemm.bias ? alignment_of(*gemm.bias) : 0);
  cublasLtMatmulPreferenceOpaque_t preference = preference_of(cublas, gemm);
  cublasLtMatmulHeuristicResult_t best{};
  int found = 0;
  cublasStatus_t status = cublas.cublasLtMatmulAlgoGetHeuristic(
      cublas.handle, &descriptors.product, &descriptors.first, &descriptors.second,
      &descriptors.result, &descriptors.result, &preference, 1, &best, &found);
  // It refuses a product with any of these statuses: the last is for sizes past its limits.
  bool is_refused = status == CUBLAS_STATUS_NOT_SUPPORTED ||
                    status == CUBLAS_STATUS_ARCH_MISMATCH || status == CUBLAS_STATUS_INVALID_VALUE;
  if (!is_refused) cublas.check(status, "choose an algorithm");
  if (is_refused || found == 0) return nullptr;
  auto run = gemm.a.dtype == DType::kF64 ? multiply<double> : multiply<float>;
  int64_t workspace = scratch + static_cast<int64_t>(best.workspaceSize);
  return kernel_from(workspace, 0, [=, &cublas](const Launch& launch) {
    run(cublas, gemm, best, scratch, launch);
  });
}

}  // namespace tenon::cuda

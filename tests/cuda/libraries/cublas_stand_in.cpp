// Stands in for the functions of cuBLASLt that need a GPU. It links the real library, where a
// lookup finds all the others, and reads that library's descriptors. Real descriptors take almost
// anything, so the rules of its manual are checked here.
#include <cublasLt.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "stand_in.h"

namespace tenon::stand_in {
namespace {

template <class T, class Get, class Descriptor, class Name>
T attribute(Get get, Descriptor descriptor, Name name) {
  T value{};
  size_t written = 0;
  require(get(descriptor, name, &value, sizeof(value), &written) == CUBLAS_STATUS_SUCCESS,
          "attribute " + std::to_string(name) + " cannot be read");
  return value;
}

Type type_of(uint32_t type) {
  if (type == CUDA_R_16F) return Type::kF16;
  if (type == CUDA_R_16BF) return Type::kBf16;
  require(type == CUDA_R_32F || type == CUDA_R_64F, "a matrix has no real floating-point type");
  return type == CUDA_R_32F ? Type::kF32 : Type::kF64;
}

// As [batch, columns, rows], once the operation has been applied.
View matrices(cublasLtMatrixLayout_t layout, int32_t operation = CUBLAS_OP_N) {
  auto* get = cublasLtMatrixLayoutGetAttribute;
  auto rows = attribute<int64_t>(get, layout, CUBLASLT_MATRIX_LAYOUT_ROWS);
  auto columns = attribute<int64_t>(get, layout, CUBLASLT_MATRIX_LAYOUT_COLS);
  auto leading = attribute<int64_t>(get, layout, CUBLASLT_MATRIX_LAYOUT_LD);
  auto batch = attribute<int32_t>(get, layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT);
  auto stride = attribute<int64_t>(get, layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET);
  require(attribute<int32_t>(get, layout, CUBLASLT_MATRIX_LAYOUT_ORDER) == CUBLASLT_ORDER_COL,
          "epilogues need matrices that are stored by columns");
  require(rows > 0 && columns > 0 && batch > 0, "a matrix is empty");
  require(leading >= rows, "a leading dimension is less than the rows");
  require(stride >= 0, "a batch stride is negative");
  Type type = type_of(attribute<uint32_t>(get, layout, CUBLASLT_MATRIX_LAYOUT_TYPE));
  if (operation == CUBLAS_OP_N) return {0, type, {batch, columns, rows}, {stride, leading, 1}};
  return {0, type, {batch, rows, columns}, {stride, 1, leading}};
}

// What the heuristics were promised, in the bytes of a cublasLtMatmulAlgo_t.
struct Algorithm {
  std::array<uint64_t, 5> alignments;  // Of A, B, C, D and the bias.
  uint64_t scratch_bytes;
  uint64_t reduction_schemes;
  uint64_t result_elements;  // To tell that it was chosen for this product.
};

// D = epilogue(alpha op(A) op(B) + beta C).
struct Product {
  Product(cublasLtMatmulDesc_t product, cublasLtMatrixLayout_t first, cublasLtMatrixLayout_t second,
          cublasLtMatrixLayout_t addend, cublasLtMatrixLayout_t result) {
    auto get = [&](cublasLtMatmulDescAttributes_t name) {
      return attribute<int32_t>(cublasLtMatmulDescGetAttribute, product, name);
    };
    a = matrices(first, get(CUBLASLT_MATMUL_DESC_TRANSA));
    b = matrices(second, get(CUBLASLT_MATMUL_DESC_TRANSB));
    c = matrices(addend);
    d = matrices(result);
    require(a.shape == Ints{d.shape[0], b.shape[2], d.shape[2]} && c.shape == d.shape &&
                b.shape == Ints{d.shape[0], d.shape[1], a.shape[1]},
            "the sizes do not fit together");
    check_types(get(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE), get(CUBLASLT_MATMUL_DESC_SCALE_TYPE));
    require(get(CUBLASLT_MATMUL_DESC_POINTER_MODE) == CUBLASLT_POINTER_MODE_HOST,
            "alpha and beta are not on the host");

    epilogue = get(CUBLASLT_MATMUL_DESC_EPILOGUE);
    require(epilogue == CUBLASLT_EPILOGUE_DEFAULT || (epilogue & ~CUBLASLT_EPILOGUE_RELU_BIAS) == 0,
            "the epilogue is more than a bias and a ReLU");
    require(get(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE) == -1, "the bias has a type of its own");
    bias = {attribute<CUdeviceptr>(cublasLtMatmulDescGetAttribute, product,
                                   CUBLASLT_MATMUL_DESC_BIAS_POINTER),
            d.type,
            {d.shape[2]},
            {1}};
  }

  void check_types(int32_t arithmetic, int32_t scale) {
    bool is_f64 = a.type == Type::kF64;
    rounds_to_tf32 = arithmetic == CUBLAS_COMPUTE_32F_FAST_TF32;
    require(a.type == b.type && c.type == d.type, "A and B, or C and D, differ in type");
    require(d.type == a.type || (d.type == Type::kF32 && !is_f64), "D's type does not suit A's");
    require(rounds_to_tf32 ? a.type == Type::kF32
                           : arithmetic == (is_f64 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F),
            "the compute type does not suit A's");
    require(scale == (is_f64 ? CUDA_R_64F : CUDA_R_32F), "the scale type does not suit A's");
  }

  bool has(cublasLtEpilogue_t part) const { return (epilogue & part) != 0; }

  void check_memory(const Algorithm& algorithm) const {
    require(algorithm.result_elements == static_cast<uint64_t>(d.count()),
            "the algorithm was chosen for another product");
    std::array views = {&a, &b, &c, &d, &bias};
    std::array names = {"A", "B", "C", "D", "the bias"};
    for (size_t i = 0; i < (has(CUBLASLT_EPILOGUE_BIAS) ? 5 : 4); ++i) {
      views[i]->require_alignment(static_cast<int64_t>(algorithm.alignments[i]), names[i]);
    }
    require(!d.overlaps(a) && !d.overlaps(b), "D overlaps A or B");
    require(!d.overlaps(c) || (c.address == d.address && c.strides == d.strides),
            "D overlaps a part of C");
  }

  // Where an algorithm may split the sum and add its parts in D's type, this one does.
  Doubles sums(const Algorithm& algorithm) const {
    Doubles left = a.read();
    Doubles right = b.read();
    if (rounds_to_tf32) {
      round_to_tf32(left);
      round_to_tf32(right);
    }
    bool splits = (algorithm.reduction_schemes & ~CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE) != 0;
    int64_t depth = a.shape[1];
    int64_t rows = d.shape[2];
    Doubles sums(d.count());
    for (int64_t column = 0; column < d.shape[0] * d.shape[1]; ++column) {
      double* sum = &sums[column * rows];
      const double* terms = &left[column / d.shape[1] * depth * rows];
      for (int64_t k = 0; k < depth; ++k) {
        double factor = right[column * depth + k];
        for (int64_t row = 0; row < rows; ++row) sum[row] += terms[k * rows + row] * factor;
        if (!splits || k != depth / 2) continue;
        for (int64_t row = 0; row < rows; ++row) sum[row] = round_to(d.type, sum[row]);
      }
    }
    return sums;
  }

  void compute(const Algorithm& algorithm, double alpha, double beta) const {
    Doubles results = sums(algorithm);
    Doubles addends = beta != 0 ? c.read() : Doubles(results.size());
    Doubles offsets = has(CUBLASLT_EPILOGUE_BIAS) ? bias.read() : Doubles(d.shape[2]);
    for (size_t i = 0; i < results.size(); ++i) {
      results[i] = alpha * results[i] + beta * addends[i] + offsets[i % offsets.size()];
      // Nothing promises that its ReLU keeps NaN.
      if (has(CUBLASLT_EPILOGUE_RELU)) results[i] = std::fmax(results[i], 0);
    }
    d.write(results);
  }

  View a, b, c, d, bias;
  int32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  bool rounds_to_tf32 = false;
};

Algorithm choose(const Product& product, cublasLtMatmulPreference_t preference) {
  auto get = [&](cublasLtMatmulPreferenceAttributes_t name) {
    return attribute<uint32_t>(cublasLtMatmulPreferenceGetAttribute, preference, name);
  };
  auto most_scratch = attribute<uint64_t>(cublasLtMatmulPreferenceGetAttribute, preference,
                                          CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES);
  auto elements = static_cast<uint64_t>(product.d.count());
  return {{get(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES),
           get(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES),
           get(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES),
           get(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES),
           uint64_t{1} << std::countr_zero(product.bias.address | 256)},
          std::min(most_scratch, elements * sizeof(float)),
          get(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK),
          elements};
}

cublasStatus_t with_handle(const char* function, cublasLtHandle_t handle,
                           const std::function<void()>& body) {
  bool succeeded = checked(function, [&] {
    reinterpret_cast<const Handle*>(handle)->require_context();
    body();
  });
  return succeeded ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

}  // namespace
}  // namespace tenon::stand_in

using namespace tenon::stand_in;

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  bool made = checked(__func__, [&] { *handle = reinterpret_cast<cublasLtHandle_t>(new Handle); });
  return made ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return with_handle(__func__, handle, [&] { delete reinterpret_cast<Handle*>(handle); });
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[],
                                              int* found) {
  return with_handle(__func__, handle, [&] {
    require(wanted > 0, "no algorithm is asked for");
    Algorithm algorithm = choose(Product(product, a, b, c, d), preference);
    results[0] = {};
    results[0].algo = std::bit_cast<cublasLtMatmulAlgo_t>(algorithm);
    results[0].workspaceSize = algorithm.scratch_bytes;
    *found = 1;
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t description,
                              const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout,
                              const void* b, cublasLtMatrixLayout_t b_layout, const void* beta,
                              const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                              cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t* chosen,
                              void* scratch, size_t scratch_bytes, cudaStream_t stream) {
  return with_handle(__func__, handle, [&] {
    require(chosen != nullptr, "with no algorithm, the alignment is assumed to be 256 bytes");
    auto algorithm = std::bit_cast<Algorithm>(*chosen);
    require(scratch_bytes >= algorithm.scratch_bytes, "the workspace is too small");
    Product product(description, a_layout, b_layout, c_layout, d_layout);
    auto address = [](const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); };
    product.a.address = address(a);
    product.b.address = address(b);
    product.c.address = address(c);
    product.d.address = address(d);
    product.check_memory(algorithm);
    auto scale = [&](const void* value) {
      return product.a.type == Type::kF64 ? *static_cast<const double*>(value)
                                          : *static_cast<const float*>(value);
    };
    enqueue(
        stream, "cublasLtMatmul", address(scratch), scratch_bytes,
        [=, alpha = scale(alpha), beta = scale(beta)] { product.compute(algorithm, alpha, beta); });
  });
}

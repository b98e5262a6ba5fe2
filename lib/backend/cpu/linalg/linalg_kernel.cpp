// Runs a method on each matrix of a batch: many small ones across the lanes, middling ones one to a
// thread, and a large one on all the threads. Only a matrix's own shape decides its bits.
#include <algorithm>
#include <array>

#include "backend/cpu/kernels.h"
#include "backend/cpu/linalg/blocks.h"
#include "plan/refusals.h"

namespace tenon::cpu::linalg {
namespace {

template <class T>
Method* method_of(Primitive primitive) {
  switch (primitive) {
    case Primitive::kCholesky:
      return cholesky<T>;
    case Primitive::kLu:
      return lu<T>;
    case Primitive::kTriangularSolve:
      return triangular_solve<T>;
    case Primitive::kQr:
      return qr<T>;
    case Primitive::kEigh:
      return eigh<T>;
    case Primitive::kSvd:
      return svd<T>;
    default:
      return eig<std::conditional_t<kIsComplex<T>, std::complex<double>, double>>;
  }
}

Method* method_of(Primitive primitive, DType dtype) {
  if (dtype == DType::kF32) return method_of<float>(primitive);
  if (dtype == DType::kF64) return method_of<double>(primitive);
  if (dtype == DType::kComplex64) return method_of<std::complex<float>>(primitive);
  return method_of<std::complex<double>>(primitive);
}

LaneKernels::Kernel lane_kernel_of(Primitive primitive, const LaneKernels& kernels) {
  if (primitive == Primitive::kCholesky) return kernels.cholesky;
  if (primitive == Primitive::kLu) return kernels.lu;
  if (primitive == Primitive::kTriangularSolve) return kernels.triangular_solve;
  return primitive == Primitive::kQr ? kernels.qr : nullptr;
}

class LinalgKernel final : public CpuKernel {
 public:
  LinalgKernel(const Group& group, Simd level);

  void launch(const Launch& launch) const override;
  size_t heap_bytes() const { return heap_bytes_of(batch_, operands_); }

 private:
  enum class Sharing : uint8_t { kLanes, kMatrixToThread, kAllThreads };

  struct Stack {
    Pointer first;
    DType dtype;
    int64_t elements;  // For each matrix.
  };

  void read_attributes(const Group& group);
  Problem problem_at(const Launch& launch, int64_t entry) const;
  template <class R>
  void run_in_lanes(const Launch& launch, int64_t first, int64_t count, std::byte* memory) const;
  void check_diagonals(const Launch& launch) const;
  void check_infos(const Launch& launch) const;

  Primitive primitive_;
  DType dtype_;
  Simd level_;
  Shape batch_;
  int64_t count_;
  SmallVector<Stack, Problem::kMostOperands> operands_;
  size_t input_count_;
  Problem problem_{};
  MatrixCheck check_ = MatrixCheck::kNone;
  Method* method_;
  LaneKernels::Kernel in_lanes_ = nullptr;
  int64_t lanes_ = 1;
  Sharing sharing_ = Sharing::kAllThreads;
  int64_t work_ = 0;  // Of each matrix, or each vector of them, in the units of kPieceWork.
  int64_t product_bytes_ = 0;
};

LinalgKernel::LinalgKernel(const Group& group, Simd level)
    : primitive_(group.primitive),
      dtype_(group.inputs[0].dtype),
      level_(level),
      input_count_(group.inputs.size()),
      method_(method_of(primitive_, dtype_)) {
  // A matrix with a longer side keeps the threads busy, and is too large for each to have its own.
  constexpr int64_t kLongestForOneThread = 128;
  constexpr int64_t kMostBytesForOneThread = int64_t{4} << 20;
  constexpr int64_t kManyMatrices = 8;
  IntSpan shape = group.inputs[0].shape;
  batch_ = shape.first(shape.size() - 2);
  count_ = element_count(batch_);
  for (const auto* operands : {&group.inputs, &group.results}) {
    for (const Operand& x : *operands) {
      operands_.push_back({x, x.dtype, element_count(IntSpan(x.shape).subspan(batch_.size()))});
    }
  }
  problem_.rows = shape[shape.size() - 2];
  problem_.columns = shape.back();
  read_attributes(group);

  int64_t side = std::max({problem_.rows, problem_.columns, problem_.sides});
  int64_t short_side = std::min(problem_.rows, problem_.columns);
  work_ = std::min((side + kLeaf) * (short_side + kLeaf), kPieceWork) * (short_side + kLeaf);
  if (!is_complex(dtype_) && short_side > 0 && side <= LaneKernels::kLongestSide) {
    in_lanes_ = lane_kernel_of(primitive_, lane_kernels(dtype_, level));
  }
  if (in_lanes_ != nullptr) {
    sharing_ = Sharing::kLanes;
    lanes_ = lane_kernels(dtype_, level).lanes;
    for (const Stack& x : operands_) {
      thread_workspace_bytes += whole_lines(x.elements * lanes_ * size_of(dtype_));
    }
    return;
  }
  Scratch counter;
  method_(problem_, counter, nullptr);
  DType multiplied = primitive_ == Primitive::kEig ? DType::kComplex128 : dtype_;
  thread_workspace_bytes = product_bytes_ = multiply_workspace_bytes(multiplied, side);
  bool is_small = side <= kLongestForOneThread ||
                  (count_ >= kManyMatrices && counter.bytes() <= kMostBytesForOneThread);
  if (count_ > 1 && is_small) sharing_ = Sharing::kMatrixToThread;
  (sharing_ == Sharing::kAllThreads ? workspace_bytes : thread_workspace_bytes) += counter.bytes();
}

void LinalgKernel::read_attributes(const Group& group) {
  if (primitive_ == Primitive::kTriangularSolve) {
    auto triangle = unpack<attr::Triangular>(group.attributes);
    check_ = triangle.unit ? MatrixCheck::kNone : triangle.check;
    problem_.sides = group.inputs[1].shape.back();
    problem_.is_upper = triangle.upper;
    problem_.is_adjoint = triangle.adjoint;
    problem_.has_unit_diagonal = triangle.unit;
  } else if (primitive_ == Primitive::kLu) {
    auto form = unpack<attr::Lu>(group.attributes);
    check_ = form.check;
    problem_.is_separate = form.separate;
  } else if (primitive_ == Primitive::kCholesky) {
    check_ = unpack<attr::Checked>(group.attributes).check;
  } else {
    Basis basis = unpack<attr::Vectors>(group.attributes).basis;
    problem_.has_vectors = basis != Basis::kNone;
    problem_.is_complete = basis == Basis::kComplete;
  }
}

Problem LinalgKernel::problem_at(const Launch& launch, int64_t entry) const {
  Problem problem = problem_;
  for (size_t i = 0; i < operands_.size(); ++i) {
    const auto& [first, dtype, elements] = operands_[i];
    if (elements > 0) problem.operands[i] = first.in(launch) + entry * elements * size_of(dtype);
  }
  return problem;
}

// Each operand is transposed, so that every element becomes a vector over `count` matrices.
template <class R>
void LinalgKernel::run_in_lanes(const Launch& launch, int64_t first, int64_t count,
                                std::byte* memory) const {
  auto transpose = row_kernels<R>(level_).transpose;
  const Problem plain = problem_at(launch, first);
  Problem across = problem_;
  auto vectors = [&](size_t i) { return across.matrix<R>(i, operands_[i].elements, lanes_); };
  Scratch scratch(memory);
  for (size_t i = 0; i < operands_.size(); ++i) {
    across.operands[i] =
        scratch.vector<std::byte>(operands_[i].elements * lanes_ * int64_t{sizeof(R)});
    if (i >= input_count_) continue;
    if (count < lanes_) fill(vectors(i), R(0));
    transpose(vectors(i), plain.matrix<R>(i, count, operands_[i].elements), 1, false);
  }
  in_lanes_(across);
  for (size_t i = input_count_; i < operands_.size(); ++i) {
    Block<R> from = vectors(i).column_range(0, count);
    auto convert = [&]<class Integer>(Integer* to) {
      for (int64_t lane = 0; lane < count; ++lane) {
        for (int64_t j = 0; j < from.rows; ++j) *to++ = static_cast<Integer>(from[j][lane]);
      }
    };
    if (operands_[i].dtype == DType::kI32) {
      convert(plain.operand<int32_t>(i));
    } else if (operands_[i].dtype == DType::kI64) {
      convert(plain.operand<int64_t>(i));
    } else {
      transpose(plain.matrix<R>(i, count, from.rows), from, 1, false);
    }
  }
}

void LinalgKernel::check_diagonals(const Launch& launch) const {
  const int64_t n = problem_.rows;
  const int64_t parts = is_complex(dtype_) ? 2 : 1;
  auto check = [&]<class R>(const R* a) {
    for (int64_t entry = 0; entry < count_; ++entry, a += parts * n * n) {
      for (int64_t i = 0; i < n; ++i) {
        const R* x = a + parts * i * (n + 1);
        if (x[0] == 0 && x[parts - 1] == 0) refuse_matrix(check_, batch_, entry, i + 1);
      }
    }
  };
  const Pointer& a = operands_[0].first;
  real_type(dtype_) == DType::kF32 ? check(a.in<float>(launch)) : check(a.in<double>(launch));
}

void LinalgKernel::check_infos(const Launch& launch) const {
  const auto* infos = operands_.back().first.in<int32_t>(launch);
  for (int64_t entry = 0; entry < count_; ++entry) {
    if (infos[entry] != 0) refuse_matrix(check_, batch_, entry, infos[entry]);
  }
}

void LinalgKernel::launch(const Launch& launch) const {
  bool is_solve = primitive_ == Primitive::kTriangularSolve;
  if (check_ != MatrixCheck::kNone && is_solve) check_diagonals(launch);
  Team team(launch, level_);
  auto run = [&](int64_t first, int64_t count, const Team& own) {
    for (int64_t entry = first; entry < first + count; ++entry) {
      if (sharing_ == Sharing::kLanes) {
        auto in_lanes = dtype_ == DType::kF32 ? &LinalgKernel::run_in_lanes<float>
                                              : &LinalgKernel::run_in_lanes<double>;
        (this->*in_lanes)(launch, entry * lanes_, std::min(lanes_, count_ - entry * lanes_),
                          own.thread_workspace());
      } else {
        Scratch scratch(own.is_alone() ? own.thread_workspace() + product_bytes_
                                       : launch.workspace);
        method_(problem_at(launch, entry), scratch, &own);
      }
    }
  };
  sharing_ == Sharing::kAllThreads ? run(0, count_, team)
                                   : team.share_range(divide_up(count_, lanes_), work_, 1, run);
  if (check_ != MatrixCheck::kNone && !is_solve) check_infos(launch);
}

}  // namespace
}  // namespace tenon::cpu::linalg

namespace tenon::cpu {

std::unique_ptr<CpuKernel> build_linalg(const Group& group, Simd simd) {
  return make_kernel<linalg::LinalgKernel>(group, simd);
}

}  // namespace tenon::cpu

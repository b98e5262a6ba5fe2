#include "plan/refusals.h"

#include <string_view>

namespace tenon {
namespace {

// The names are those of the C functions and their arguments.
[[noreturn]] void refuse_position(const IndexError& bad, std::string_view op,
                                  std::string_view indices, std::string_view indexed) {
  fail(Code::kIndexOutOfRange, op, ": bad ", indices, " for ", indexed, ": index ", bad.index,
       " is out of range for ", bad.window == 1 ? "" : concat("a window of ", bad.window, " in "),
       "axis ", bad.axis, " of size ", bad.size);
}

[[noreturn]] void refuse_fraction(ValueFault fault, std::string_view argument) {
  std::string_view found = fault == ValueFault::kTooLow ? "a value below 0" : "a value above 1";
  fail(Code::kInvalidArgument, argument, " holds ", fault == ValueFault::kNan ? "NaN" : found,
       ", but must be from 0 to 1");
}

[[noreturn]] void refuse_logits(ValueFault fault) {
  std::string_view found = fault == ValueFault::kTooLow ? "a row that is all -inf" : "+inf";
  fail(Code::kInvalidArgument, "random_categorical: logits holds ",
       fault == ValueFault::kNan ? "NaN" : found, ", which gives no probabilities");
}

[[noreturn]] void refuse_concentration(ValueFault fault) {
  std::string_view found = fault == ValueFault::kTooLow ? "a value of 0 or below" : "+inf";
  fail(Code::kInvalidArgument, "random_gamma: concentration holds ",
       fault == ValueFault::kNan ? "NaN" : found, ", but must be finite and above 0");
}

}  // namespace

void refuse_matrix(MatrixCheck check, IntSpan batch, int64_t entry, int64_t info) {
  Ints index(batch.size());
  for (size_t axis = batch.size(); axis-- > 0; entry /= batch[axis]) {
    index[axis] = entry % batch[axis];
  }
  std::string place = batch.empty() ? "" : concat(index);
  using enum MatrixCheck;
  if (check == kCholesky) {
    fail(Code::kInvalidArgument, "cholesky: a", place,
         " is not positive definite, from its leading minor of order ", info);
  }
  if (check == kSolve || check == kInv) {
    fail(Code::kInvalidArgument, check == kInv ? "inv" : "solve", ": a", place,
         " is singular: the pivot of column ", info - 1, " is 0");
  }
  fail(Code::kInvalidArgument,
       check == kCholeskySolve ? "cholesky_solve: factor" : "solve_triangular: a", place,
       " is singular: element ", info - 1, " of its diagonal is 0");
}

void refuse_index(const IndexError& bad) {
  using enum IndexLabel;
  switch (bad.label) {
    case kIndexSelect:
      refuse_position(bad, "index_select", "indices", "x");
    case kIndexAdd:
      refuse_position(bad, "index_add", "indices", "x");
    case kEmbedding:
      refuse_position(bad, "embedding", "indices", "weight");
    case kTakeAlongAxis:
      refuse_position(bad, "take_along_axis", "indices", "x");
    case kPutAlongAxis:
      refuse_position(bad, "put_along_axis", "indices", "x");
    case kOneHot:
      refuse_position(bad, "one_hot", "indices", "classes");
    case kDynamicSlice:
      refuse_position(bad, "dynamic_slice", "starts", "x");
    case kDynamicUpdateSlice:
      refuse_position(bad, "dynamic_update_slice", "starts", "x");
    case kGather:
      refuse_position(bad, "gather", "indices", "x");
    case kScatter:
      refuse_position(bad, "scatter", "indices", "x");
    case kCrossEntropy:
      refuse_position(bad, "cross_entropy", "target", "input");
    case kCrossEntropyWeight:
      refuse_position(bad, "cross_entropy", "target", "weight");
    case kNllLoss:
      refuse_position(bad, "nll_loss", "target", "input");
    case kNllLossWeight:
      refuse_position(bad, "nll_loss", "target", "weight");
    case kRoiAlign:
      refuse_position(bad, "roi_align", "batch index of a box", "x");
    case kValidLength:
      fail(Code::kIndexOutOfRange, "attention: bad valid_length for key: length ", bad.index,
           " is out of range for ", bad.size - 1, " keys");
    case kLengths:
      fail(Code::kIndexOutOfRange, "a recurrent layer: bad lengths for x: length ", bad.index,
           " is out of range for ", bad.size - 1, " steps");
    case kBernoulli:
      refuse_fraction(static_cast<ValueFault>(bad.index), "random_bernoulli: probability");
    case kCategorical:
      refuse_logits(static_cast<ValueFault>(bad.index));
    case kGamma:
      refuse_concentration(static_cast<ValueFault>(bad.index));
    case kQuantile:
      refuse_fraction(static_cast<ValueFault>(bad.index), "quantile: fraction");
    case kNarrowing:
      fail(Code::kInvalidArgument,
           "an operand of rank 0 is outside the range of its op's integer type: use a wider type");
  }
  fail(Code::kInternal, "an index error has an unknown label");
}

}  // namespace tenon

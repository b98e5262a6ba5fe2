// einsum: reads the equation, then contracts the operands two at a time.
#include <algorithm>
#include <array>
#include <limits>
#include <string>
#include <vector>

#include "graph/sizes.h"
#include "ops/contract.h"
#include "ops/elementwise.h"
#include "ops/promotion.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

// Choosing the order takes time cubic in this.
constexpr size_t kMaxOperands = 128;
// What a symbolic size counts as when choosing the order.
constexpr double kGuessedSize = 64;

// A label for each axis. Letters stand for themselves, and the axes under an ellipsis are numbered
// from its end, from 1 up to kMaxRank, which is below every letter.
using Labels = std::string;
template <class T>
using ByLabel = std::array<T, 128>;

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool has(const Labels& labels, char label) { return labels.find(label) != Labels::npos; }
int64_t axis_of(const Labels& labels, char label) {
  return static_cast<int64_t>(labels.find(label));
}

Labels ellipsis(size_t axes) {
  Labels labels;
  for (size_t label = axes; label > 0; --label) labels += static_cast<char>(label);
  return labels;
}

// One comma-separated part of an equation.
struct Subscript {
  explicit Subscript(std::string_view text) : letters(text), dots(letters.find("...")) {
    if (has_dots()) letters.erase(dots, 3);
    if (!std::ranges::all_of(letters, is_letter)) {
      fail(Code::kInvalidArgument, "the subscript \"", text,
           "\" may hold only letters and one ellipsis");
    }
  }

  bool has_dots() const { return dots != std::string::npos; }
  Labels labels(size_t hidden_axes) const {
    return has_dots() ? Labels(letters).insert(dots, ellipsis(hidden_axes)) : letters;
  }

  std::string letters;
  size_t dots;
};

struct Term {
  Tensor tensor;
  Labels labels;
};

class Einsum {
 public:
  Einsum(TensorSpan operands, std::string equation, Choices choices) : choices_(choices) {
    std::erase(equation, ' ');
    size_t arrow = equation.find("->");
    read_inputs(operands, std::string_view(equation).substr(0, arrow));
    if (arrow == std::string::npos) {
      infer_output();
    } else {
      read_output(std::string_view(equation).substr(arrow + 2));
    }
  }

  Tensor contract(DType dtype) {
    for (Term& term : terms_) simplify(term, dtype);
    for (Term& term : terms_) sum_lone_labels(term, dtype);
    while (terms_.size() > 1) {
      auto [first, second] = cheapest_pair();
      terms_[first] = multiply(terms_[first], terms_[second], dtype);
      terms_.erase(terms_.begin() + static_cast<ptrdiff_t>(second));
    }
    Axes order;
    for (char label : output_) order.push_back(axis_of(terms_[0].labels, label));
    return cast(permute(terms_[0].tensor, order), dtype);
  }

 private:
  void read_inputs(TensorSpan operands, std::string_view inputs) {
    size_t count = std::ranges::count(inputs, ',') + 1;
    if (count != operands.size()) {
      fail(Code::kInvalidArgument, "\"", inputs, "\" has ", count, " subscripts, but there are ",
           operands.size(), " operands");
    }
    sizes_.fill(1);
    for (const Tensor& operand : operands) {
      std::string_view text = inputs.substr(0, inputs.find(','));
      inputs.remove_prefix(std::min(text.size() + 1, inputs.size()));
      Subscript subscript(text);
      size_t named = subscript.letters.size();
      if (named > operand.rank() || (named < operand.rank() && !subscript.has_dots())) {
        fail(Code::kShapeMismatch, "the subscript \"", text, "\" does not fit operand ",
             terms_.size(), ", which is ", operand);
      }
      hidden_axes_ = std::max(hidden_axes_, operand.rank() - named);
      add_term({operand, subscript.labels(operand.rank() - named)});
    }
  }

  void add_term(Term term) {
    for (size_t axis = 0; axis < term.labels.size(); ++axis) {
      char label = term.labels[axis];
      std::optional<Shape> size =
          broadcast_shapes(Shape{sizes_[label]}, Shape{term.tensor.shape()[axis]});
      if (!size) {
        fail(Code::kShapeMismatch, "axis ", axis, " of operand ", terms_.size(), ", ", term.tensor,
             ", does not match the earlier size ", sizes_[label], " of ",
             is_letter(label) ? std::string(1, label) : "...");
      }
      sizes_[label] = (*size)[0];
      ++mentions_[label];
    }
    terms_.push_back(std::move(term));
  }

  // The ellipsis, then the letters that appear once, in alphabetical order.
  void infer_output() {
    output_ = ellipsis(hidden_axes_);
    for (char label = 'A'; label <= 'z'; ++label) {
      if (mentions_[label] == 1) output_ += label;
    }
  }

  void read_output(std::string_view text) {
    Subscript subscript(text);
    for (char label : subscript.letters) {
      if (mentions_[label] == 0 || std::ranges::count(subscript.letters, label) > 1) {
        fail(Code::kInvalidArgument, "the output \"", text, "\" has ", std::string(1, label),
             mentions_[label] == 0 ? ", which no operand has" : " twice");
      }
    }
    output_ = subscript.labels(hidden_axes_);
  }

  // Takes the diagonal of a repeated label, and drops an axis of size 1 that would be stretched.
  void simplify(Term& term, DType dtype) {
    // A factor of rank 0 may be wider than a half result.
    bool stays_wide = is_half(dtype) && term.tensor.rank() == 0;
    term.tensor = cast(term.tensor, stays_wide ? DType::kF32 : dtype);
    for (int64_t axis = std::ssize(term.labels); axis-- > 0;) {
      char label = term.labels[axis];
      if (int64_t first = axis_of(term.labels, label); first != axis) {
        term.tensor = extract_diag(term.tensor, first, axis);
      } else if (term.tensor.shape()[axis] == 1 && sizes_[label] != 1) {
        term.tensor = squeeze(term.tensor, Axes{axis});
      } else {
        term.tensor = require_size(term.tensor, axis, sizes_[label]);
        ++holders_[label];
        continue;
      }
      term.labels.erase(axis, 1);
    }
  }

  // Whether a label is still needed once this many of the terms that hold it have been combined.
  bool outlives(char label, int terms) const {
    return holders_[label] > terms || has(output_, label);
  }

  void sum_lone_labels(Term& term, DType dtype) const {
    auto is_lone = [&](char label) { return !outlives(label, 1); };
    Axes axes;
    for (char label : term.labels) {
      if (is_lone(label)) axes.push_back(axis_of(term.labels, label));
    }
    if (axes.empty()) return;
    term.tensor = sum(cast(term.tensor, compute_type(dtype)), axes);
    if (!is_differentiable(dtype)) term.tensor = cast(term.tensor, dtype);
    std::erase_if(term.labels, is_lone);
  }

  double elements(const Labels& labels) const {
    double count = 1;
    for (char label : labels) {
      count *= dims::is_symbolic(sizes_[label]) ? kGuessedSize : static_cast<double>(sizes_[label]);
    }
    return count;
  }

  // The labels of a product, in dot_general's order.
  Labels surviving(const Term& a, const Term& b) const {
    Labels batch;
    Labels free;
    for (char label : a.labels) {
      if (!has(b.labels, label)) free += label;
      if (has(b.labels, label) && outlives(label, 2)) batch += label;
    }
    for (char label : b.labels) {
      if (!has(a.labels, label)) free += label;
    }
    return batch + free;
  }

  // Greedy: outer products go last, and otherwise the pair that frees the most memory goes first.
  std::pair<size_t, size_t> cheapest_pair() const {
    std::pair<size_t, size_t> best = {0, 1};
    std::pair<bool, double> lowest = {true, std::numeric_limits<double>::infinity()};
    for (size_t second = 1; second < terms_.size(); ++second) {
      for (size_t first = 0; first < second; ++first) {
        const Term& a = terms_[first];
        const Term& b = terms_[second];
        std::pair cost = {a.labels.find_first_of(b.labels) == Labels::npos,
                          elements(surviving(a, b)) - elements(a.labels) - elements(b.labels)};
        if (cost < lowest) std::tie(lowest, best) = std::pair(cost, std::pair(first, second));
      }
    }
    return best;
  }

  Term multiply(const Term& a, const Term& b, DType dtype) {
    Labels labels = surviving(a, b);
    std::array<Axes, 2> batch;
    std::array<Axes, 2> inner;
    for (char label : a.labels) {
      if (!has(b.labels, label)) continue;
      std::array<Axes, 2>& role = has(labels, label) ? batch : inner;
      role[0].push_back(axis_of(a.labels, label));
      role[1].push_back(axis_of(b.labels, label));
      --holders_[label];
    }
    // A product that is not the last stays wide.
    Tensor left = is_half(dtype) && terms_.size() > 2 ? cast(a.tensor, DType::kF32) : a.tensor;
    if (inner[0].empty()) return {spread({left, a.labels}, labels) * spread(b, labels), labels};
    return {
        dot_general(left, b.tensor, inner[0], inner[1], batch[0], batch[1], false, false, choices_),
        labels};
  }

  // A view of a term with an axis for each of `labels`.
  Tensor spread(const Term& term, const Labels& labels) const {
    Axes order;
    Axes places;
    Shape shape;
    for (char label : labels) {
      shape.push_back(has(term.labels, label) ? sizes_[label] : 1);
      if (!has(term.labels, label)) continue;
      order.push_back(axis_of(term.labels, label));
      places.push_back(axis_of(labels, label));
    }
    return broadcast_in_dim(permute(term.tensor, order), shape, places);
  }

  Choices choices_;
  std::vector<Term> terms_;
  Labels output_;
  size_t hidden_axes_ = 0;
  ByLabel<int64_t> sizes_{};
  ByLabel<int> mentions_{};  // In the equation's inputs.
  ByLabel<int> holders_{};   // Among the terms that are left.
};

}  // namespace

Tensor einsum(TensorSpan operands, std::string_view equation, Choices choices) {
  if (operands.size() > kMaxOperands) {
    fail(Code::kLimitExceeded, operands.size(), " operands are past the limit of ", kMaxOperands);
  }
  Einsum problem(operands, std::string(equation), choices);
  return problem.contract(result_type(operands));
}

}  // namespace tenon::ops

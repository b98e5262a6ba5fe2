#include "ops/attention.h"

#include <algorithm>
#include <cmath>

#include "graph/sizes.h"
#include "ops/attention_definition.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/operation.h"
#include "ops/random.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

int64_t last_size(const Tensor& x) { return x.shape().back(); }
int64_t length_of(const Tensor& x) { return x.shape()[x.rank() - 2]; }
int64_t heads_of(const Tensor& x) { return x.rank() < 3 ? 1 : x.shape()[x.rank() - 3]; }
IntSpan batch_of(IntSpan shape) { return shape.first(std::max<size_t>(shape.size(), 3) - 3); }

// False only where that is evident.
bool divides(int64_t part, int64_t whole) {
  return !differ(part, whole) || (part != 0 && whole % part == 0);
}

// [batch..., heads, queries, keys], if the operands fit together.
Shape shape_of_scores(const Tensor& query, const Tensor& key, const Tensor& value) {
  auto require = [&](bool holds, std::string_view rule) {
    if (holds) return;
    fail(Code::kShapeMismatch, rule, ": query is ", query, ", key is ", key, ", value is ", value);
  };
  require(query.rank() >= 2 && key.rank() == query.rank() && value.rank() == query.rank(),
          "the ranks must be equal, and at least 2");
  require(!differ(last_size(query), last_size(key)), "query and key must end in the same size");
  require(!differ(length_of(key), length_of(value)) && !differ(heads_of(key), heads_of(value)),
          "key and value must have the same heads and length");
  require(divides(heads_of(key), heads_of(query)), "the heads of key must divide those of query");
  std::optional<Shape> batch = broadcast_shapes(batch_of(query.shape()), batch_of(key.shape()));
  if (batch) batch = broadcast_shapes(*batch, batch_of(value.shape()));
  require(batch.has_value(), "the batch axes must broadcast");

  Shape shape = batch.value_or(Shape{});
  if (query.rank() > 2) shape.push_back(heads_of(query));
  shape.push_back(length_of(query));
  shape.push_back(length_of(key));
  return shape;
}

// `x`, which must broadcast to `shape` without enlarging it.
Tensor fitted(const Tensor& x, std::string_view name, const Shape& shape, std::string_view role) {
  bool fits = x.rank() <= shape.size();
  for (size_t back = 1; fits && back <= x.rank(); ++back) {
    int64_t size = x.shape()[x.rank() - back];
    fits = size == 1 || !differ(size, shape[shape.size() - back]);
  }
  if (!fits) fail(Code::kShapeMismatch, name, " is ", x, ", but must broadcast to ", role, shape);
  return conform(x, shape);
}

// `x`, which broadcasts to [batch..., heads, rows, columns], with its batch axes stretched to
// `batch` and made one.
Tensor with_one_batch_axis(Tensor x, IntSpan batch) {
  while (x.rank() < 3) x = unsqueeze(x, 0);
  Shape stretched(batch);
  stretched.append(IntSpan(x.shape()).last(3));
  x = broadcast_to(x, stretched);
  return batch.empty() ? unsqueeze(x, 0) : flatten(x, 0, -4);
}

// Halves are read as they are, which saves converting a whole cache.
Tensor cache_operand(const Tensor& x, DType dtype) {
  return dtype == DType::kF32 && is_half(x.dtype()) ? x : cast(x, dtype);
}

Tensor scale_operand(double scale, int64_t size) {
  if (scale != 0) return scale;
  if (dims::is_symbolic(size)) return 1 / sqrt(maximum(dim_value(size), 1));
  return 1 / std::sqrt(static_cast<double>(std::max<int64_t>(size, 1)));
}

// It is stretched over the heads and queries last, so that no step above can copy it at that size.
Tensor mask_operand(const Tensor& mask, const Shape& scores, DType dtype) {
  Tensor checked = fitted(mask, "mask", scores, "the scores, ");
  if (is_float(mask.dtype())) {
    checked = cast(checked, dtype);
  } else if (mask.dtype() != DType::kBool) {
    fail(Code::kTypeMismatch, "mask is ", mask, ", but must be bool or a float");
  }
  checked = with_one_batch_axis(checked, batch_of(scores));
  size_t rank = scores.size();
  return broadcast_to(checked, {checked.shape()[0], rank > 2 ? scores[rank - 3] : 1,
                                scores[rank - 2], scores[rank - 1]});
}

Tensor counts_operand(const Tensor& valid_length, const Shape& scores) {
  if (!is_integer(valid_length.dtype())) {
    fail(Code::kTypeMismatch, "valid_length is ", valid_length, ", but must hold integers");
  }
  Shape batch(batch_of(scores));
  Tensor counts = fitted(valid_length, "valid_length", batch, "the batch axes, ");
  // Looking it up among the possible counts makes any other an error at run time.
  counts =
      index_select(arange(0, dims::add(scores.back(), 1)), counts, 0, IndexLabel::kValidLength);
  return flatten(broadcast_to(counts, batch));
}

// The first three inputs of kAttention. What could not be compared yet is required of them.
Tensors main_operands(const Tensor& query, Tensor key, Tensor value, IntSpan batch, DType dtype) {
  key = with_one_batch_axis(cache_operand(key, dtype), batch);
  value = with_one_batch_axis(cache_operand(value, dtype), batch);
  int64_t heads = heads_of(query);
  int64_t groups = heads_of(key);
  key = require_size(key, 3, last_size(query));
  if (groups != heads) {
    key = require_equal(key, dims::mul(dims::floor_divide(heads, groups), groups), heads);
  }
  value = require_size(require_size(value, 2, length_of(key)), 1, groups);
  return {with_one_batch_axis(cast(query, dtype), batch), key, value};
}

// The batch axes along which only the queries vary. Folded into the heads, they share the keys and
// values as a group of heads does, so those have no gradient for each member of the batch.
class SharedAxes {
 public:
  SharedAxes(const Shape& scores, const Tensor& key, const Tensor& value, const Tensor& counts)
      : rank_(scores.size()), batch_(batch_of(scores)) {
    for (size_t axis = 0; axis < batch_.size(); ++axis) {
      size_t back = batch_.size() - axis;
      bool has_counts =
          counts && counts.rank() >= back && counts.shape()[counts.rank() - back] != 1;
      bool is_shared = key.shape()[axis] == 1 && value.shape()[axis] == 1 && !has_counts &&
                       batch_[axis] != 1 && batch_[axis] != 0;
      (is_shared ? shared_ : order_).push_back(static_cast<int64_t>(axis));
    }
    kept_ = order_.size();
    if (shared_.empty()) return;
    auto heads = std::ssize(batch_);
    heads_ = scores[heads];
    order_.push_back(heads);
    order_.append(shared_);
    order_.append(Axes{heads + 1, heads + 2});
  }

  bool any() const { return !shared_.empty(); }

  // For a tensor that broadcasts to `rank` axes, and has one element along the shared ones.
  Tensor drop(Tensor x, size_t rank) const {
    while (x.rank() < rank) x = unsqueeze(x, 0);
    Shape shape = x.shape();
    for (size_t i = shared_.size(); i-- > 0;) shape.erase(shared_[i]);
    return reshape(x, shape);
  }

  // For the queries or the mask.
  Tensor fold(Tensor x) const {
    while (x.rank() < rank_) x = unsqueeze(x, 0);
    Shape stretched = x.shape();
    bool varies = std::exchange(stretched[batch_.size()], heads_) != 1;
    for (int64_t axis : shared_) varies |= std::exchange(stretched[axis], batch_[axis]) != 1;
    if (!varies) return drop(x, rank_);
    return flatten(permute(broadcast_to(x, stretched), order_), static_cast<int64_t>(kept_), -3);
  }

  Tensor unfold(const Tensor& result) const {
    Shape shape(IntSpan(result.shape()).first(kept_));
    shape.push_back(heads_);
    for (int64_t axis : shared_) shape.push_back(batch_[axis]);
    shape.append(IntSpan(result.shape()).last(2));
    return permute(reshape(result, shape), inverse(order_));
  }

 private:
  size_t rank_;
  Shape batch_;
  int64_t heads_ = 1;
  size_t kept_ = 0;
  Axes shared_;
  Axes order_;  // The other batch axes, the heads, the shared axes, and the last two.
};

void check_settings(const Tensor& dropout_key, double scale, double dropout_probability) {
  if (!std::isfinite(scale)) fail(Code::kInvalidArgument, "scale is ", scale, ", not finite");
  if (dropout_key) {
    checked_key(dropout_key);
  } else if (dropout_probability != 0) {
    fail(Code::kInvalidArgument, "dropout_probability is ", dropout_probability,
         ", but there is no dropout_key");
  }
}

}  // namespace

Tensor attention(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& mask,
                 const Tensor& valid_length, const Tensor& dropout_key, bool causal, double scale,
                 double dropout_probability, Choices choices) {
  require_float(query, "query");
  require_float(key, "key");
  require_float(value, "value");
  check_settings(dropout_key, scale, dropout_probability);
  Shape shape = shape_of_scores(query, key, value);
  // Dropout numbers its draws by the axes as they are given.
  if (SharedAxes shared(shape, key, value, valid_length);
      shared.any() && dropout_probability == 0) {
    Shape batch(batch_of(shape));
    Tensor own_mask = mask ? shared.fold(fitted(mask, "mask", shape, "the scores, ")) : mask;
    Tensor counts = valid_length;
    if (counts)
      counts = shared.drop(fitted(counts, "valid_length", batch, "the batch axes, "), batch.size());
    return shared.unfold(attention(shared.fold(query), shared.drop(key, shape.size()),
                                   shared.drop(value, shape.size()), own_mask, counts, dropout_key,
                                   causal, scale, 0, choices));
  }
  DType dtype = promote(promote(query.dtype(), key.dtype()), value.dtype());

  Tensors inputs = main_operands(query, key, value, batch_of(shape), compute_type(dtype));
  inputs.push_back(scale_operand(scale, last_size(query)));
  if (mask) inputs.push_back(mask_operand(mask, shape, compute_type(dtype)));
  if (valid_length) inputs.push_back(counts_operand(valid_length, shape));
  attr::Attention attributes{causal, static_cast<bool>(mask), static_cast<bool>(valid_length),
                             choices.math};
  Tensor result = dropout_probability == 0
                      ? record(Primitive::kAttention, std::move(inputs), pack(attributes))
                      : spell_attention({inputs, attributes}, dropout_key, dropout_probability)[0];
  shape.back() = last_size(value);
  return reshape(transpose(cast(result, dtype), 1, 2), shape);
}

}  // namespace tenon::ops

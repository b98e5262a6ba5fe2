#include "random_graphs.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <random>

#include "graph/history.h"
#include "ops/assemble.h"
#include "ops/contract.h"
#include "ops/index.h"

namespace tenon::testing {
namespace {

constexpr std::array kTypes = {DType::kF32, DType::kF32, DType::kF64, DType::kF16, DType::kBf16,
                               DType::kI32, DType::kI64, DType::kU8,  DType::kI8,  DType::kBool};

// Its choices depend only on the seed, so it builds the same graph over any leaves.
class Generator {
 public:
  using Settle = std::function<Tensor(const Tensor&)>;

  explicit Generator(int seed) : random_(seed) {}

  Type leaf_type() {
    Shape shape(below(4));
    for (int64_t& size : shape) size = std::array{1, 2, 3, 4, 6, 6, 17, 70}[below(8)];
    if (element_count(shape) > 3000) shape[0] = 1;
    if (!shape.empty() && below(40) == 0) shape[0] = 0;
    return {any_type(), shape};
  }

  // Returns the leaves, and then every op's result.
  Tensors grow(const Tensors& leaves, const Settle& settle) {
    nodes_ = leaves;
    settle_ = settle;
    for (int64_t left = 5 + below(30); left > 0; --left) nodes_.push_back(settle(step(pick())));
    return nodes_;
  }

  int64_t below(size_t bound) { return static_cast<int64_t>(random_() % bound); }

 private:
  DType any_type() { return kTypes[below(kTypes.size())]; }
  // Mostly a recent node, which makes chains, and sometimes any, which makes sharing.
  Tensor pick() {
    size_t among = below(3) == 0 ? nodes_.size() : std::min<size_t>(nodes_.size(), 2);
    return nodes_[nodes_.size() - 1 - below(among)];
  }
  Tensor numeric(const Tensor& x) {
    return x.dtype() == DType::kBool ? settle_(ops::cast(x, DType::kI32)) : x;
  }

  // Another node, viewed so that it broadcasts to `shape`.
  Tensor partner(const Shape& shape) {
    Tensor other = pick();
    int64_t count = element_count(other.shape());
    if (other.shape() == shape) return other;
    Shape wanted = shape;
    for (size_t axis = 0; element_count(wanted) > count && axis < 2 * wanted.size(); ++axis) {
      wanted[below(wanted.size())] = 1;
    }
    if (element_count(wanted) > count) return static_cast<double>(below(7)) / 2 - 1;
    Tensor flat = settle_(ops::reshape(other, {count}));
    int64_t start = below(count - element_count(wanted) + 1);
    return settle_(
        ops::reshape(settle_(ops::narrow(flat, 0, start, element_count(wanted))), wanted));
  }

  Tensor step(const Tensor& x) {
    int64_t kind = below(10);
    if (kind < 2) return unary(numeric(x));
    if (kind < 6 || x.rank() == 0) return binary(numeric(x));
    return kind < 8 ? view(x, below(x.rank())) : kernel(x, below(x.rank()));
  }

  Tensor unary(const Tensor& x) {
    constexpr std::array kOps = {ops::tanh, ops::neg,    ops::abs,
                                 ops::sin,  ops::square, stop_gradient};
    return below(4) == 0 ? ops::cast(x, any_type()) : kOps[below(kOps.size())](x);
  }

  Tensor binary(const Tensor& x) {
    constexpr std::array kOps = {ops::add, ops::add, ops::sub,     ops::mul,
                                 ops::mul, ops::div, ops::maximum, ops::lt};
    Tensor y = numeric(partner(x.shape()));
    if (below(6) == 0) return ops::where(settle_(ops::gt(x, y)), x, partner(x.shape()));
    auto* op = kOps[below(kOps.size())];
    return below(2) == 0 ? op(x, y) : op(y, x);
  }

  Tensor view(const Tensor& x, int64_t axis) {
    Shape shape = x.shape();
    int64_t other = below(x.rank());
    switch (below(5)) {
      case 0:
        return ops::transpose(x, axis, other);
      case 1:
        std::swap(shape[axis], shape[other]);
        return ops::reshape(x, shape);
      case 2:
        return ops::slice_axis(x, axis, other % 2, shape[axis], 1 + below(2));
      case 3:
        return ops::reverse(x, {axis});
      default:
        shape.insert(0, x.rank() < 4 && element_count(shape) < 1000 ? 3 : 1);
        return x.rank() < 5 ? ops::broadcast_to(x, shape) : ops::flatten(x);
    }
  }

  Tensor kernel(const Tensor& x, int64_t axis) {
    int64_t size = x.shape()[axis];
    bool keepdims = below(2) == 0;
    switch (size == 0 || element_count(x.shape()) > 5000 ? 0 : below(6)) {
      case 0:
        return ops::sum(x, {axis}, keepdims);
      case 1:
        return ops::amax(x, {axis}, keepdims);
      case 2:
        return ops::concatenate(Tensors{x, settle_(ops::reverse(x, {axis}))}, axis);
      case 3:
        return ops::index_select(x, settle_(ops::arange(size - 1, -1, -2)), axis);
      case 4:
        return ops::dynamic_update_slice(x, settle_(ops::narrow(x, axis, size - 1, 1)),
                                         ops::zeros({static_cast<int64_t>(x.rank())}, DType::kI64));
      default:
        return product(x, axis);
    }
  }

  // Small whole numbers multiply and add exactly, in whatever order a kernel takes them.
  Tensor product(const Tensor& x, int64_t axis) {
    auto whole = [&](const Tensor& y) {
      return settle_(ops::cast(settle_(ops::cast(y, DType::kI8)), DType::kF32));
    };
    Shape shape = {std::min<int64_t>(x.shape()[axis], 100), 1 + below(5)};
    Tensor a = whole(settle_(ops::narrow(x, axis, 0, shape[0])));
    Tensor b = whole(settle_(ops::broadcast_to(partner(shape), shape)));
    return settle_(ops::dot_general(a, b, {axis}, {0})) + 0.0;  // The sum's zero has either sign.
  }

  std::mt19937 random_;
  Tensors nodes_;
  Settle settle_;
};

bool same_bits(const Doubles& a, const Doubles& b) {
  return std::ranges::equal(a, b, [](double x, double y) {
    return std::bit_cast<uint64_t>(x) == std::bit_cast<uint64_t>(y) ||
           (std::isnan(x) && std::isnan(y));
  });
}

struct Comparison {
  explicit Comparison(int seed, OnDevice& plain, OnDevice& tuned)
      : seed(seed), plain(plain), tuned(tuned), start(seed) {
    for (int64_t count = 1 + start.below(3); count > 0; --count) types.push_back(start.leaf_type());
  }

  Tensor leaf(OnDevice& on, size_t i) const {
    Tensor scaled = on.varied(types[i].shape, seed + static_cast<int>(i)) * 3.0;
    return constant(types[i], buffer_of(on.device, ops::cast(scaled, types[i].dtype)));
  }

  // The ops' results, and then the gradients of the last one's sum.
  Tensors build(OnDevice& on, Tensors leaves, const Generator::Settle& settle) const {
    Tensors sources;
    for (Tensor& each : leaves) {
      if (is_float(each.dtype())) sources.push_back(each = watch(each));
    }
    Tensors nodes = Generator(start).grow(leaves, settle);
    nodes.append(gradients(on.device, ops::sum_all(ops::cast(nodes.back(), DType::kF64)), sources));
    for (const Tensor& source : sources) unwatch(source);
    return nodes;
  }

  Tensors leaves_on(OnDevice& on) const {
    Tensors leaves;
    for (size_t i = 0; i < types.size(); ++i) leaves.push_back(leaf(on, i));
    return leaves;
  }

  void compute_plainly() {
    for (const Tensor& node : build(plain, leaves_on(plain), [&](const Tensor& x) {
           plain.compute({x});
           return x;
         })) {
      expected.push_back(plain.values_of(node));
    }
    order.resize(expected.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, std::mt19937(seed));
  }

  void check(const Tensor& x, size_t number) {
    INFO("seed ", seed, ", node ", number);
    REQUIRE(same_bits(tuned.values_of(x), expected[number]));
  }

  void read_in_random_order(size_t one_at_a_time) {
    Tensors nodes = build(tuned, leaves_on(tuned), std::identity());
    tuned.compute({nodes.back(), nodes[order[0]]});
    for (size_t read = 0; read < order.size(); ++read) {
      if (read == one_at_a_time) tuned.compute(nodes);
      check(nodes[order[read]], order[read]);
    }
  }

  // The first leaf is a variable, which the last result of its type replaces.
  void run_as_program() {
    Ref<Variable> variable = tuned.variable(leaf(tuned, 0), false);
    Tensors leaves = {variable->read()};
    for (size_t i = 1; i < types.size(); ++i) leaves.push_back(placeholder(types[i]));
    Tensors nodes = build(tuned, leaves, std::identity());
    size_t stored = nodes.size() - 1;
    while (nodes[stored].type() != types[0]) --stored;
    std::vector<Update> updates = {{variable, nodes[stored]}};
    Program program(tuned.device, TensorSpan(leaves).subspan(1),
                    Tensors{nodes.back(), nodes[order[0]]}, updates);
    leaves.clear();
    nodes.clear();
    updates.clear();
    Tensors inputs = leaves_on(tuned);
    inputs.erase(0);
    Tensors outputs = tuned.run(program, inputs);
    check(outputs[0], expected.size() - 1);
    check(outputs[1], order[0]);
    check(variable->read(), stored);
  }

  int seed;
  OnDevice& plain;
  OnDevice& tuned;
  Generator start;
  std::vector<Type> types;
  std::vector<Doubles> expected;
  std::vector<size_t> order;
};

}  // namespace

void compare_random_graphs(OnDevice& plain, OnDevice& tuned, int usual_count,
                           size_t one_at_a_time) {
  const char* wanted = std::getenv("TENON_RANDOM_GRAPHS");
  plain.device.set_option(Option::kFusion, 0);
  plain.device.set_option(Option::kThreads, 1);
  for (int seed = 0; seed < (wanted != nullptr ? std::stoi(wanted) : usual_count); ++seed) {
    CAPTURE(seed);
    Comparison comparison(seed, plain, tuned);
    comparison.compute_plainly();
    comparison.read_in_random_order(one_at_a_time);
    comparison.run_as_program();
  }
  CHECK(tuned.stat(Stat::kLiveBytes) == 0);
}

}  // namespace tenon::testing

// The recorded graph: nodes, and tensors, which name one output of a node.
#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>

#include "base/error.h"
#include "base/opcode.h"
#include "base/ref.h"
#include "base/relaxed.h"
#include "base/scalar.h"
#include "base/shape.h"
#include "graph/attributes.h"
#include "graph/primitive.h"
#include "memory/buffer.h"

namespace tenon {

struct Node;
class Variable;
class WeakNode;

struct Type {
  DType dtype;
  Shape shape;

  bool operator==(const Type&) const = default;
};

using Types = SmallVector<Type, 1>;

class Tensor {
 public:
  Tensor() = default;  // None.
  explicit Tensor(Ref<Node> node, uint32_t index = 0) : node_(std::move(node)), index_(index) {}

  // Numbers become weak scalars, so that formulas can say `1 - y * y`.
  Tensor(Scalar value);
  template <std::floating_point T>
  Tensor(T value) : Tensor(Scalar(static_cast<double>(value))) {}
  template <std::signed_integral T>
  Tensor(T value) : Tensor(Scalar(static_cast<int64_t>(value))) {}

  explicit operator bool() const { return static_cast<bool>(node_); }
  bool is(const Tensor& other) const { return node_ == other.node_ && index_ == other.index_; }

  Node& node() const { return *node_; }
  uint32_t index() const { return index_; }
  const Type& type() const;
  DType dtype() const { return type().dtype; }
  const Shape& shape() const { return type().shape; }
  size_t rank() const { return shape().size(); }
  // Weak tensors have rank 0, and take the other operand's type within their category.
  bool is_weak() const;
  // Of a computed tensor: its elements, contiguous and row-major.
  const Ref<Buffer>& buffer() const;

 private:
  friend struct Node;

  Ref<Node> node_;
  uint32_t index_ = 0;
};

using Tensors = SmallVector<Tensor, 3>;
using TensorSpan = std::span<const Tensor>;

// One call to tn_watch.
struct Watch {
  static void destroy(Watch* watch) noexcept { delete watch; }

  RefCount references;
  std::atomic<bool> active{true};
};

// What a node inherits from its operands.
struct Lineage {
  // Whether the node's value can differ from one run of a program to the next.
  bool varies() const { return unbound || from_variable; }

  bool trainable : 1 = false;        // Tracked through a trainable variable.
  bool from_variable : 1 = false;    // Computed from a variable, with no detach between.
  bool detached : 1 = false;         // Computed from a result of `detach`.
  bool unbound : 1 = false;          // Needs a placeholder or a symbol, so only a program has it.
  bool joint : 1 = false;            // Computed from an op that other processes take part in.
  bool recomputed : 1 = false;       // Computed from a kBarrier, so history keeps no buffer for it.
  bool drawn : 1 = false;            // Computed from random bits.
  bool absent_gradient : 1 = false;  // See runtime/gradients.h.
};

// The variables' values, and the history, that a chain keeps alive. They cost nothing while they
// are current. Meeting a later version of the same variable shows that they no longer are.
struct Storage {
  const Variable* variable = nullptr;  // The most often stored of them. Only ever compared.
  uint64_t version = 0;
  int64_t bytes = 0;
};

// Rises whenever the recording of a function begins. Each node notes it, which tells a function's
// own nodes from the older ones that it captures.
inline constinit std::atomic<uint64_t> current_epoch{0};
inline uint64_t begin_epoch() { return current_epoch.fetch_add(1, std::memory_order_relaxed) + 1; }

// A node's meaning never changes. Evaluation gives it buffers, once, and may then drop its inputs;
// both happen under the device's graph lock, which whoever walks `inputs` must hold.
struct Node {
  Node() = default;
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  ~Node();

  // Frees any depth of graph with constant stack, and allocates nothing.
  static void destroy(Node* node) noexcept;
  static void* operator new(size_t bytes);
  static void operator delete(void* memory) noexcept;

  bool is_ordered() const { return primitive == Primitive::kCustom && attributes[0] != 0; }
  bool is_joint() const { return primitive == Primitive::kCustom && attributes[1] != 0; }
  // Whether computing it may run the user's code.
  bool calls_back() const {
    return has_bodies(primitive) ? get<attr::Contents>().calls_back
                                 : primitive == Primitive::kCustom;
  }
  // Whether it draws random numbers, from a key among its inputs.
  bool draws() const {
    return has_bodies(primitive) ? get<attr::Contents>().draws
                                 : primitive == Primitive::kRandomBits;
  }
  bool is_computed() const { return computed.load(std::memory_order_acquire); }
  // Of a kRead, if it has just that many references: it lets go of the variable's buffer, and can
  // never be computed. It still stands for the variable in a program. Needs the graph lock.
  void give_up_value(uint32_t known_references) noexcept;
  bool has_given_up_value() const { return primitive == Primitive::kRead && !is_computed(); }
  Tensor output(uint32_t index = 0) { return Tensor(Ref<Node>::share(this), index); }
  size_t output_count() const { return 1 + further_types.size(); }
  const Type& type_of(size_t index) const { return index == 0 ? type : further_types[index - 1]; }
  template <class T>
  T get() const {
    return unpack<T>(attributes);
  }

  // Meaning.
  RefCount references;
  Primitive primitive = Primitive::kConstant;
  Opcode opcode = Opcode::kCast;  // Of kElementwise.
  bool weak = false;
  Lineage lineage;
  DType operand_dtype = DType::kBool;  // What kElementwise converts its operands to.
  uint64_t epoch = current_epoch.load(std::memory_order_relaxed);
  Type type{};
  Tensors inputs;
  Attributes attributes;
  std::span<Type> further_types;  // Owned. Empty for all but a few primitives.
  Scalar scalar;                  // Of kScalar; an ordered kCustom's place in recording order.
  Variable* variable = nullptr;   // Of kRead, which holds a reference to it.
  int32_t number = -1;            // Only in the compiler's private graph: see compile/request.h.

  // See history.h.
  std::atomic<bool> watched{false};  // A watch tracks it, or did when it was last looked at.
  bool stepped_from = false;         // See nn/used_loss.h. Under the graph lock.
  Ref<Watch> watch;  // A kWatch node's own; for others, the last one found beneath them.

  // Evaluation.
  std::atomic<bool> computed{false};
  std::atomic<bool> unlimited{false};  // Exempt from the pending limit, as are its readers.
  std::atomic<bool> abandoned{false};  // An ordered op whose step has failed, and that never runs.
  uint8_t times_dropped = 0;           // How often it was computed and given no buffer.
  bool holds_draw = false;             // Compiling computed it, from a draw with a constant key.
  bool failed = false;  // Computing it early did, so it is unlimited. Under the graph lock.
  Relaxed<uint32_t> pending_depth = 0;  // The longest chain of nodes still to compute.
  Relaxed<int64_t> pending_bytes = 0;   // The most buffer bytes that such a chain keeps alive.
  Storage storage;                      // Not among those bytes.
  SmallVector<Ref<Buffer>, 1> buffers;  // One for each output.
  WeakNode* weak_reference = nullptr;   // If it has one, it holds a reference to that.
  Node* next_to_destroy = nullptr;
};

inline const Type& Tensor::type() const { return node_->type_of(index_); }
inline bool Tensor::is_weak() const { return node_->weak; }
inline const Ref<Buffer>& Tensor::buffer() const { return node_->buffers[index_]; }

// Adds a node, and gives its first output. The op has checked the operands. This infers the types,
// and checks them against the limits.
Tensor record(Primitive primitive, Tensors inputs, Attributes attributes = {});
// The same, giving every output.
Tensors record_outputs(Primitive primitive, Tensors inputs, Attributes attributes = {});

// Each operand is first converted to `operand_dtype`, with no node of its own; kSelect's condition
// is converted to bool. A weak operand of an f16 or bf16 op goes to f32, as in PyTorch. kCast has
// its result's type as `operand_dtype`.
Tensor record_elementwise(Opcode opcode, Tensors operands, DType operand_dtype, bool weak = false);

// The same op as `model`, over other inputs. A watch is not repeated.
Tensors record_again(const Node& model, Tensors inputs);

Tensor constant(Type type, Ref<Buffer> buffer);
Tensor placeholder(Type type);
// A placeholder that begins an epoch, and so may be a function's.
Tensor parameter(Type type, bool weak = false);
// One node that stands for several values.
Tensor placeholder(Types types);
// A dimension as a weak i64: a scalar, or kDimValue if it is symbolic.
Tensor dim_value(int64_t dim);
// The same, but always part of the key, so that the compiler can use its value.
Tensor literal(int64_t dim);
Tensor stop_gradient(const Tensor& x);
Tensor detach(const Tensor& x);

// Whether a gradient can flow from a node to its operands.
bool passes_gradients(const Node& node);

// "f32[2,3]"
void append(std::string& text, const Type& type);
inline void append(std::string& text, const Tensor& tensor) { append(text, tensor.type()); }

}  // namespace tenon

// A node's memory and its end.
#include "base/spin_lock.h"
#include "graph/spare_nodes.h"
#include "graph/tensor.h"
#include "graph/variable.h"
#include "graph/weak_node.h"

namespace tenon {
namespace {

// The memory of dead nodes.
class Spares {
 public:
  int count() const { return count_; }

  void push(void* memory) {
    first_ = new (memory) Spare{first_};
    if (count_++ == 0) last_ = first_;
  }
  // Null if there is none.
  void* pop() {
    if (count_ == 0) return nullptr;
    --count_;
    return std::exchange(first_, first_->next);
  }
  // Moves all of `other`, which has some, to the front.
  void splice(Spares& other) {
    other.last_->next = std::exchange(first_, other.first_);
    if (count_ == 0) last_ = other.last_;
    count_ += std::exchange(other, {}).count_;
  }

 private:
  struct Spare {
    Spare* next;
  };

  Spare* first_ = nullptr;
  Spare* last_ = nullptr;
  int count_ = 0;
};

// Keeps the memory of dead nodes for the next ones, so that a warm run calls no allocator. Nobody
// waits for it: a thread that finds it busy, or a forked child that finds it stuck, uses the heap.
class Recycler {
 public:
  // The most that are given at once, which spreads the cost of the lock thin.
  static constexpr int kBatch = 64;

  void* take() {
    if (!lock_.try_lock()) return nullptr;
    void* memory = spares_.pop();
    lock_.unlock();
    return memory;
  }

  void empty() noexcept {
    if (!lock_.try_lock()) return;
    Spares all = std::exchange(spares_, {});
    lock_.unlock();
    while (void* memory = all.pop()) ::operator delete(memory);
  }

  // Keeps or frees all of `dead`.
  void give(Spares& dead) noexcept {
    if (lock_.try_lock()) {
      if (spares_.count() + dead.count() <= kCapacity) spares_.splice(dead);
      lock_.unlock();
    }
    while (void* memory = dead.pop()) ::operator delete(memory);
  }

 private:
#if defined(__SANITIZE_ADDRESS__)
  static constexpr int kCapacity = 0;  // Recycling would hide a use after free.
#else
  static constexpr int kCapacity = 4096;  // About 1 MB: a training step's worth.
#endif

  SpinLock lock_;
  Spares spares_;
};

constinit Recycler recycler;

// Gives up a dying reader's reference, and says whether it was the last. If it is the only one, no
// other thread can reach the node to add another, except through a variable to its read, or through
// a weak reference.
bool let_go(Node& operand) {
  return (operand.references.count() == 1 && operand.variable == nullptr &&
          operand.weak_reference == nullptr) ||
         operand.references.remove();
}

}  // namespace

void free_spare_nodes() noexcept { recycler.empty(); }

void* Node::operator new(size_t bytes) {
  void* memory = recycler.take();
  return memory != nullptr ? memory : ::operator new(bytes);
}

void Node::operator delete(void* memory) noexcept { ::operator delete(memory); }

Node::~Node() {
  delete[] further_types.data();
  if (weak_reference != nullptr) Ref<WeakNode>::adopt(weak_reference)->expire();
  if (variable != nullptr) Ref<Variable>::adopt(variable)->forget(*this);
}

void Node::give_up_value(uint32_t known_references) noexcept {
  std::unique_lock guard(variable->read_lock_);
  if (references.count() != known_references) return;
  if (variable->read_.load(std::memory_order_relaxed) == this) {
    variable->read_.store(nullptr, std::memory_order_relaxed);
  }
  guard.unlock();
  computed.store(false, std::memory_order_relaxed);
  buffers.clear();
}

void Node::destroy(Node* node) noexcept {
  Spares dead;
  while (node != nullptr) {
    Node* next = node->next_to_destroy;
    for (Tensor& input : node->inputs) {
      Node* operand = input.node_.leak();
      if (let_go(*operand)) operand->next_to_destroy = std::exchange(next, operand);
    }
    node->~Node();
    dead.push(std::exchange(node, next));
    if (node == nullptr || dead.count() == Recycler::kBatch) recycler.give(dead);
  }
}

}  // namespace tenon

// A node's memory and its end.
#include "base/spin_lock.h"
#include "graph/tensor.h"
#include "graph/variable.h"

namespace tenon {
namespace {

// Keeps the memory of dead nodes for the next ones, so that a warm run calls no allocator. Nobody
// waits for it: a thread that finds it busy, or a forked child that finds it stuck, uses the heap.
class Recycler {
 public:
  void* take() {
    if (!lock_.try_lock()) return nullptr;
    Spare* spare = first_;
    if (spare != nullptr) {
      first_ = spare->next;
      --count_;
    }
    lock_.unlock();
    return spare;
  }

  bool keep(void* memory) {
    if (!lock_.try_lock()) return false;
    bool has_room = count_ < kCapacity;
    if (has_room) {
      first_ = new (memory) Spare{first_};
      ++count_;
    }
    lock_.unlock();
    return has_room;
  }

 private:
  struct Spare {
    Spare* next;
  };

#if defined(__SANITIZE_ADDRESS__)
  static constexpr int kCapacity = 0;  // Recycling would hide a use after free.
#else
  static constexpr int kCapacity = 4096;  // About 1 MB: a training step's worth.
#endif

  SpinLock lock_;
  Spare* first_ = nullptr;
  int count_ = 0;
};

constinit Recycler recycler;

}  // namespace

void* Node::operator new(size_t bytes) {
  void* memory = recycler.take();
  return memory != nullptr ? memory : ::operator new(bytes);
}

void Node::operator delete(void* memory) noexcept {
  if (!recycler.keep(memory)) ::operator delete(memory);
}

Node::~Node() {
  delete[] further_types.data();
  if (variable != nullptr) Ref<Variable>::adopt(variable)->forget(*this);
}

void Node::destroy(Node* node) noexcept {
  while (node != nullptr) {
    Node* next = node->next_to_destroy;
    for (Tensor& input : node->inputs) {
      Node* operand = input.node_.leak();
      if (operand->references.remove()) operand->next_to_destroy = std::exchange(next, operand);
    }
    delete std::exchange(node, next);
  }
}

}  // namespace tenon

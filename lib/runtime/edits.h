// Scatters into variables outside a program, made in place.
#pragma once

#include "runtime/transaction.h"

namespace tenon {

// The new values that are pending scatters or slice updates of their own large variables. Such a
// node holds a read of the variable, which promises never to change. But if only the node holds it,
// nobody can tell that it has, once the node is computed.
class Edits {
 public:
  // Value i is that of variable i. Both must outlast this, and this the transaction it is given.
  Edits(Device& device, std::span<const Ref<Variable>> variables, TensorSpan values);

  bool empty() const { return edits_.empty(); }
  // All that must be computed first: the other values, and the edits' indices and updates.
  Tensors prerequisites() const;
  // Computes the edits in their variables' buffers, and commits every value. Returns false, with
  // nothing changed, if something else can still see one of those buffers.
  bool commit(const Work& work, Transaction& transaction);

 private:
  struct Edit {
    size_t position;
    Tensors operands;  // After the first.
  };

  class Overwriting;

  Device& device_;
  std::span<const Ref<Variable>> variables_;
  TensorSpan values_;
  std::vector<Edit> edits_;
  std::vector<Transaction::Read> reads_;  // One for each edit.
};

}  // namespace tenon

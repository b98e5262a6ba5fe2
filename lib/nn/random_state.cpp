#include "nn/random_state.h"

#include "ops/random.h"

namespace tenon::nn {

Tensor random_next(const Ref<Variable>& state, Updates& updates) {
  Tensor key = state->read();
  Update advance{state, ops::random_advance(key)};
  updates.add({&advance, 1});
  return key;
}

}  // namespace tenon::nn

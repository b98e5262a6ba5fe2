#include "nn/random_state.h"

#include "ops/random.h"

namespace tenon::nn {

Tensor random_next(const Ref<Variable>& state, Updates& updates) {
  return updates.advance([state](const State& before) {
    return std::vector<Update>{{state, ops::random_advance(before(state))}};
  })[0];
}

}  // namespace tenon::nn

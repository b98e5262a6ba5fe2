// A key: a graph written out as words, with no tensor data and no scalar values. The compiler is
// given the key and nothing else, so a plan cannot depend on anything that its key leaves out.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/function.h"
#include "graph/node_index.h"

namespace tenon {

using KeyView = IntSpan;

// The options that affect planning.
struct PlanSettings {
  bool fusion = true;
  int64_t variant = 0;  // The back end's.

  bool operator==(const PlanSettings&) const = default;
};

// The first word of each record that is not a node.
enum KeyRecord : int64_t {
  kSettingsRecord = -5,
  kSizeRecord,
  kResultRecord,
  kLossRecord,
  kGradientRecord
};

// The records of settings and sizes with which a key begins. Each has this many words.
KeyView key_head(KeyView key);
inline constexpr size_t kHeadRecordWords = 3;
PlanSettings settings_of(KeyView key);

// Nodes are numbered as they are added, and so are the plan's inputs and scalars.
class KeyWriter {
 public:
  void begin(PlanSettings settings);
  // Before any node that mentions the symbol.
  void bind(int64_t symbol, int64_t size);

  // The outputs of a `given` node are the plan's next inputs. A kScalar is the plan's next scalar.
  void add_node(const Node& node, std::span<const int32_t> inputs, bool given) {
    encode_node(words_, node, inputs, given);
  }
  // Asks for a `value_word`, as the new value of input `replaces` if that is not -1.
  void add_result(int64_t value, int32_t replaces = -1);
  // All of its nodes and results, in place of those two. The last results replace those inputs.
  void add_function(const Function& function, std::span<const int32_t> replaced = {});

  // Asks for the gradient of `loss`, a `value_word`, by each set of nodes that `add_gradient`
  // then names: the reads of one variable. If `accumulates`, the plan's next input is added to it.
  void differentiate(int64_t loss);
  void add_gradient(std::span<const int32_t> reads, bool accumulates);

  void clear() { words_.clear(); }
  KeyView words() const { return words_; }

 private:
  std::vector<int64_t> words_;
};

}  // namespace tenon

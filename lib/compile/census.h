// The nodes that a request needs, in the order that they are lowered, and who reads each.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "compile/request.h"

namespace tenon {

class Census {
 public:
  // About how many a Dataflow will need, if nothing is decomposed.
  struct Totals {
    size_t operations = 0;
    size_t reads = 0;
  };

  // Makes no node. If not `edits_chain`, only the last edit of each variable is noted.
  Census(Request& request, bool edits_chain);
  // For the same graph at other sizes. It has no order.
  Census(Request& request, const Census& like);

  // Operands first: what the ordered ops need, and then what each result does.
  std::span<const int32_t> order() const { return order_; }
  Totals totals() const { return totals_; }

  // Both are false for a node that `add` brought, whose readers are not known.
  bool has_one_reader(const Node& node) const { return states_[node.number].readers == 1; }
  // Whether all that it reaches, through elementwise work, is results and reshapes.
  bool needs_row_major(int32_t number) const {
    return states_[number].readers > 0 && !states_[number].takes_any_order;
  }
  // The outputs of a kScanLoop that are read.
  std::vector<bool> wanted(const Node& loop) const;
  // The input to whose new value an edit leads, or kNone.
  int32_t edited_input(const Node& edit) const;
  // Adds all that it knows of a node of the key.
  void add_facts(int32_t number, std::vector<int64_t>& words) const;
  // The inputs of the plan that are edited.
  std::set<int32_t> edited_inputs() const;
  size_t heap_bytes() const;

  // Releases the nodes of which this one was the last reader, and itself if it has none.
  void finish(const Node& node);

  // Gives the order of a graph that a rule has made over earlier nodes. Some roots may be none.
  std::vector<int32_t> add(TensorSpan roots);
  // Forgets such nodes, from number `count` on.
  void truncate(int32_t count);

 private:
  struct State {
    uint32_t readers_left = 0;
    uint8_t readers = 0;  // Results included, and counted only as far as 2.
    bool is_seen : 1 = false;
    bool is_scan : 1 = false;
    bool has_inputs : 1 = false;
    bool takes_any_order : 1 = false;
  };

  void walk(int32_t root, std::vector<int32_t>& order);
  void note_wanted(int64_t value);
  void count_reader(int64_t value);
  void count_readers();
  void find_edits(bool edits_chain);

  Request& request_;
  std::vector<State> states_;  // By number.
  std::vector<int32_t> order_;
  Totals totals_;
  std::map<int32_t, std::vector<bool>> wanted_;
  std::map<int32_t, int32_t> edits_;
};

}  // namespace tenon

#include "compile/census.h"

#include "base/heap.h"

namespace tenon {

Census::Census(Request& request, bool edits_chain)
    : request_(request), states_(request.node_count()) {
  order_.reserve(states_.size());
  for (int32_t ordered : request.ordered) walk(ordered, order_);
  for (const Request::Result& result : request.results) walk(node_of(result.value), order_);
  count_readers();
  find_edits(edits_chain);
}

Census::Census(Request& request, const Census& like)
    : request_(request), states_(like.states_), wanted_(like.wanted_), edits_(like.edits_) {}

void Census::walk(int32_t root, std::vector<int32_t>& order) {
  SmallVector<int32_t, 64> pending = {
      root};  // A complement stands for a node whose inputs are done.
  while (!pending.empty()) {
    int32_t number = pending.back();
    pending.pop_back();
    if (number < 0) {
      order.push_back(~number);
      continue;
    }
    if (number >= std::ssize(states_)) states_.resize(request_.node_count());
    State& state = states_[number];
    if (state.is_seen) continue;
    Request::Values inputs = request_.inputs(number);
    state.is_seen = true;
    state.is_scan = request_.primitive(number) == Primitive::kScanLoop;
    state.has_inputs = !inputs.empty();
    pending.push_back(~number);
    for (size_t i = inputs.size(); i-- > 0;) pending.push_back(node_of(inputs[i]));
  }
}

void Census::note_wanted(int64_t value) {
  if (!states_[node_of(value)].is_scan) return;
  std::vector<bool>& outputs = wanted_[node_of(value)];
  if (output_of(value) >= outputs.size()) outputs.resize(output_of(value) + 1);
  outputs[output_of(value)] = true;
}

void Census::count_reader(int64_t value) {
  note_wanted(value);
  if (uint8_t& readers = states_[node_of(value)].readers; readers < 2) ++readers;
}

void Census::count_readers() {
  for (const Request::Result& result : request_.results) count_reader(result.value);
  for (size_t i = order_.size(); i-- > 0;) {
    int32_t number = order_[i];
    if (!states_[number].has_inputs) continue;
    Primitive primitive = request_.primitive(number);
    bool passes_order_on = primitive == Primitive::kElementwise || is_identity(primitive);
    bool takes_any_order =
        passes_order_on ? states_[number].takes_any_order : primitive != Primitive::kReshape;
    Request::Values inputs = request_.inputs(number);
    for (int64_t input : inputs) {
      count_reader(input);
      ++states_[node_of(input)].readers_left;
      states_[node_of(input)].takes_any_order |= takes_any_order;
    }
    if (is_view(primitive) || is_identity(primitive)) continue;
    totals_.operations += 1;
    totals_.reads += inputs.size();
  }
}

void Census::find_edits(bool edits_chain) {
  for (const auto& [value, replaces] : request_.results) {
    if (replaces == kNone) continue;
    for (int32_t number = node_of(value); states_[number].has_inputs;
         number = node_of(request_.inputs(number)[0])) {
      Primitive primitive = request_.primitive(number);
      if (is_identity(primitive) || primitive == Primitive::kReshape) continue;
      if (!has_traits(primitive, trait::kEditsInput)) break;
      if (!edits_.try_emplace(number, replaces).second || !edits_chain) break;
    }
  }
}

std::vector<bool> Census::wanted(const Node& loop) const {
  std::vector<bool> outputs = wanted_.at(loop.number);
  outputs.resize(loop.output_count());
  return outputs;
}

int32_t Census::edited_input(const Node& edit) const {
  auto found = edits_.find(edit.number);
  return found == edits_.end() ? kNone : found->second;
}

void Census::add_facts(int32_t number, std::vector<int64_t>& words) const {
  auto edit = edits_.find(number);
  words.insert(words.end(), {states_[number].readers == 1, needs_row_major(number),
                             edit == edits_.end() ? kNone : edit->second});
  if (auto outputs = wanted_.find(number); outputs != wanted_.end()) {
    words.insert(words.end(), outputs->second.begin(), outputs->second.end());
  }
}

std::set<int32_t> Census::edited_inputs() const {
  std::set<int32_t> inputs;
  for (const auto& [edit, input] : edits_) inputs.insert(input);
  return inputs;
}

size_t Census::heap_bytes() const {
  constexpr size_t kMapEntryBytes = 112;
  return tenon::heap_bytes(states_) + tenon::heap_bytes(order_) +
         kMapEntryBytes * (wanted_.size() + edits_.size());
}

void Census::finish(const Node& node) {
  const State& state = states_[node.number];
  for (size_t i = 0; state.has_inputs && i < node.inputs.size(); ++i) {
    int32_t input = node.inputs[i].node().number;
    if (--states_[input].readers_left == 0) request_.release(input);
  }
  if (state.readers_left == 0) request_.release(node.number);
}

std::vector<int32_t> Census::add(TensorSpan roots) {
  std::vector<int32_t> order;
  for (const Tensor& root : roots) {
    if (!root) continue;
    int64_t value = request_.value_of(root);
    walk(node_of(value), order);
    note_wanted(value);
  }
  for (int32_t number : order) {
    for (int64_t input : request_.inputs(number)) note_wanted(input);
  }
  return order;
}

void Census::truncate(int32_t count) {
  request_.truncate(count);
  states_.resize(count);
  wanted_.erase(wanted_.lower_bound(count), wanted_.end());
}

}  // namespace tenon

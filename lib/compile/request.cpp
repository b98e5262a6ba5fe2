#include "compile/request.h"

#include "autodiff/transform.h"
#include "base/heap.h"
#include "ops/elementwise.h"

namespace tenon {

Request::Request(KeyView key) : key_(key) {
  constexpr size_t kMostWords = size_t{1} << 30;  // So that every count fits an Entry.
  if (key.size() >= kMostWords) fail(Code::kLimitExceeded, "the graph takes 8 GiB or more");
  while (position_ < key_.size()) {
    key_[position_] >= 0 ? read_node() : read_record(static_cast<KeyRecord>(take_word()));
  }
}

Request::Request(const Request& like, KeyView key)
    : input_count(like.input_count),
      scalar_count(like.scalar_count),
      key_(key),
      entries_(like.entries_) {
  for (size_t end = key_head(key).size(); position_ < end;) {
    read_record(static_cast<KeyRecord>(take_word()));
  }
}

size_t Request::heap_bytes() const {
  return tenon::heap_bytes(entries_) + tenon::heap_bytes(results) + tenon::heap_bytes(ordered);
}

int64_t Request::take_word() {
  if (position_ == key_.size()) fail(Code::kInternal, "a key is cut short");
  return key_[position_++];
}

void Request::read_node() {
  int32_t number = node_count();
  Entry& entry = entries_.emplace_back();
  entry.position = position_;
  EncodedNode node = encoded(number);
  position_ += node.word_count();
  node.check(&sizes_);
  if (node.is_given()) {
    bool has_history = node.input_count() > 0;  // Its types then have to be inferred.
    if (has_history) make_all();
    add_input(entry, has_history ? entry.node->output_count() : node.output_count());
  } else if (node.is_scalar()) {
    entry.role = Role::kScalar;
    entry.index = scalar_count++;
  } else if (node.is_ordered()) {
    ordered.push_back(number);
  }
}

void Request::add_input(Entry& entry, size_t output_count) {
  entry.role = Role::kGiven;
  entry.index = input_count;
  input_count += output_count;
}

void Request::read_record(KeyRecord record) {
  switch (record) {
    case kSettingsRecord:
      settings = settings_of(key_);
      position_ = kHeadRecordWords;
      return;
    case kSizeRecord: {
      int64_t symbol = take_word();
      return sizes_.bind(symbol, take_word());
    }
    case kResultRecord: {
      int64_t value = take_word();
      return results.push_back({value, static_cast<int32_t>(take_word())});
    }
    case kLossRecord:
      return read_gradients();
    default:
      fail(Code::kInternal, "a key asks for a gradient of no loss");
  }
}

void Request::read_gradients() {
  struct Gradient {
    int64_t read_count;
    Tensor total;  // So far, if anything is to be added to.
    int32_t replaces;
  };

  make_all();
  Tensor loss = tensor_of(take_word());
  Tensors reads;
  std::vector<Gradient> gradients;
  while (position_ < key_.size() && key_[position_] == kGradientRecord) {
    ++position_;
    Gradient& gradient = gradients.emplace_back(Gradient{take_word(), {}, kNone});
    for (int64_t i = 0; i < gradient.read_count; ++i) reads.push_back(tensor_of(take_word()));
    if (take_word() == 0) continue;
    gradient.replaces = static_cast<int32_t>(input_count);
    gradient.total = placeholder(reads.back().type());
    int32_t number = node_of(value_of(gradient.total));
    add_input(entries_[number], 1);
  }

  Tensors parts = Tape({&loss, 1}, reads).pull_back(Tensors{seed_for(loss)});
  const Tensor* part = parts.begin();
  for (Gradient& gradient : gradients) {
    for (int64_t i = 0; i < gradient.read_count; ++i, ++part) {
      gradient.total = gradient.total ? ops::add(gradient.total, *part) : *part;
    }
    results.push_back({value_of(gradient.total), gradient.replaces});
  }
}

bool Request::needs_inputs(const Node& node) const {
  if (first_input(node.number) != kNone) return false;
  if (node.is_ordered()) return true;  // It runs for its effect.
  for (size_t index = 0; index < node.output_count(); ++index) {
    if (std::ranges::count(node.type_of(index).shape, 0) == 0) return true;
  }
  return false;
}

Primitive Request::primitive(int32_t number) const {
  const Ref<Node>& node = entries_[number].node;
  return node ? node->primitive : encoded(number).primitive();
}

Request::Values Request::inputs(int32_t number) {
  Values values;
  if (const Node* node = entries_[number].node.get()) {
    if (!needs_inputs(*node)) return values;
    for (const Tensor& input : node->inputs) values.push_back(value_of(input));
  } else {
    EncodedNode words = encoded(number);
    for (size_t i = 0; i < words.input_count(); ++i) values.push_back(words.input(i));
  }
  return values;
}

Tensor Request::tensor_of(int64_t value) const {
  Node* node = entries_.at(node_of(value)).node.get();
  if (node == nullptr || output_of(value) >= node->output_count()) {
    fail(Code::kInternal, "node ", node_of(value), " of a key has no output ", output_of(value));
  }
  return node->output(output_of(value));
}

Node& Request::record(int32_t number, const EncodedNode& words, Tensors inputs) {
  Ref<Node>& node = entries_[number].node;
  node = Ref<Node>::share(&words.record(std::move(inputs), &sizes_).node());
  node->number = number;
  return *node;
}

Node& Request::make(int32_t number) {
  if (const Ref<Node>& node = entries_[number].node) return *node;
  EncodedNode words = encoded(number);
  Tensors inputs;
  for (size_t i = 0; i < words.input_count(); ++i) inputs.push_back(tensor_of(words.input(i)));
  return record(number, words, std::move(inputs));
}

Node& Request::make_over(int32_t number, std::span<const int64_t> inputs) {
  EncodedNode words = encoded(number);
  words.check(&sizes_);
  Tensors tensors;
  for (int64_t input : inputs) tensors.push_back(tensor_of(input));
  return record(number, words, std::move(tensors));
}

void Request::make_all() {
  while (made_ < node_count()) make(made_++);
}

void Request::release(int32_t number) {
  Ref<Node> node = std::move(entries_[number].node);
  // The simplifier looks through a cast, from its reader's reader.
  bool is_cast = node->primitive == Primitive::kElementwise && node->opcode == Opcode::kCast;
  if (!is_cast) node->inputs.clear();
}

int64_t Request::value_of(const Tensor& tensor) {
  Node& node = tensor.node();
  if (node.number == kNone) {
    entries_.emplace_back().node = Ref<Node>::share(&node);
    node.number = node_count() - 1;
  }
  return value_word(node.number, tensor.index());
}

void Request::truncate(int32_t count) {
  for (; node_count() > count; entries_.pop_back()) entries_.back().node->number = kNone;
}

}  // namespace tenon

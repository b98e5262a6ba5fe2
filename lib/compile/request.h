// What a key asks for, as a private graph with its sizes bound and its gradients recorded. A node
// takes twenty times the memory of its words, so it is made only for as long as it is being read.
#pragma once

#include <cstdint>
#include <vector>

#include "compile/key.h"

namespace tenon {

inline constexpr int32_t kNone = -1;

// Nodes have the key's numbers, and those that rules make come after. Values are `value_word`s.
class Request {
 public:
  struct Result {
    int64_t value;
    int32_t replaces;
  };
  using Values = SmallVector<int64_t, 4>;

  // The key must outlive it. Throws if the sizes break a requirement.
  explicit Request(KeyView key);
  // For a key that differs only in its sizes from that of `like`, which has made no node. It checks
  // only the requirements that `make_over` comes to.
  Request(const Request& like, KeyView key);

  int32_t node_count() const { return static_cast<int32_t>(entries_.size()); }
  // Of the plan, if the node is given. Otherwise kNone.
  int32_t first_input(int32_t number) const { return index_as(Role::kGiven, number); }
  // Of the run, for the weak placeholder that stands for one, so that no op takes its value for
  // known. Otherwise kNone.
  int32_t scalar_index(const Node& node) const { return index_as(Role::kScalar, node.number); }
  // False if it is given, or has no elements.
  bool needs_inputs(const Node& node) const;

  size_t heap_bytes() const;

  EncodedNode encoded(int32_t number) const {
    return EncodedNode(key_.subspan(entries_[number].position));
  }
  // Of a node that has been made, and not released.
  Tensor tensor_of(int64_t value) const;

  // These two make no node. `inputs` leaves out those that are known not to be needed.
  Primitive primitive(int32_t number) const;
  Values inputs(int32_t number);

  // The nodes of its inputs must have been made, and not released.
  Node& make(int32_t number);
  // The same, over other values than its inputs.
  Node& make_over(int32_t number, std::span<const int64_t> inputs);
  void make_all();
  // Nothing will be recorded over it again, and only its readers may look at it.
  void release(int32_t number);

  // Numbers a node that a rule has made, if it has no number yet.
  int64_t value_of(const Tensor& tensor);
  // Takes those numbers back, from `count` on.
  void truncate(int32_t count);

  PlanSettings settings;
  std::vector<Result> results;
  std::vector<int32_t> ordered;  // Custom ops that must run in this order, whatever needs them.
  uint32_t input_count = 0;
  uint32_t scalar_count = 0;

 private:
  enum class Role : uint32_t { kComputed, kGiven, kScalar };

  struct Entry {
    Ref<Node> node;
    uint32_t position = 0;  // In the key.
    Role role : 2 = Role::kComputed;
    uint32_t index : 30 = 0;  // Of its first input, or of its scalar.
  };

  int32_t index_as(Role role, int32_t number) const {
    bool has_role = number != kNone && entries_[number].role == role;
    return has_role ? static_cast<int32_t>(entries_[number].index) : kNone;
  }
  Node& record(int32_t number, const EncodedNode& words, Tensors inputs);

  int64_t take_word();
  void read_node();
  void read_record(KeyRecord record);
  void add_input(Entry& entry, size_t output_count);
  void read_gradients();

  KeyView key_;
  size_t position_ = 0;  // Of the next word to read.
  dims::Sizes sizes_;
  std::vector<Entry> entries_;
  int32_t made_ = 0;  // By `make_all`.
};

}  // namespace tenon

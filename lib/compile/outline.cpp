#include "compile/outline.h"

#include "base/heap.h"
#include "base/interner.h"

namespace tenon {
namespace {

using Words = Interner::Words;

template <class... Numbers>
void add_words(Words& words, Numbers... numbers) {
  (words.push_back(static_cast<int64_t>(numbers)), ...);
}

void add_work(Words& words, const Operation& operation) {
  const auto& via = operation.via;
  add_words(words, operation.primitive, operation.opcode, operation.operand_dtype, via[0], via[1],
            via[2], operation.takes_epilogue, operation.read_count, operation.value_count);
}

// All of a flow that is not a size.
Words wiring_of(const Dataflow& flow) {
  Words words;
  words.reserve(11 * flow.operations.size() + 2 * flow.reads.size() + 3 * flow.values.size());
  for (const Operation& operation : flow.operations) {
    add_work(words, operation);
    add_words(words, operation.after, operation.gate);
  }
  for (const Read& read : flow.reads) add_words(words, read.value, flow.is_straight(read));
  for (const Value& value : flow.values)
    add_words(words, value.kind, value.dtype, value.count == 0);
  for (const Dataflow::Result& result : flow.results) add_words(words, result.value);
  return words;
}

// Numbers for a flow's views and details. If there are none, the flow's own serve.
struct Numbering {
  std::vector<int32_t> views;
  std::vector<int32_t> details;
};

// Flows that go through one interner get the same numbers for the same things.
Numbering number_parts(const Dataflow& flow, Interner& interner, int32_t& next) {
  Numbering numbers;
  Words words;
  for (const View& view : flow.views) {
    words.assign({static_cast<int64_t>(view.dtype)});
    words.insert(words.end(), view.shape.begin(), view.shape.end());
    words.insert(words.end(), view.strides.begin(), view.strides.end());
    numbers.views.push_back(interner.first(words, next++));
  }
  for (const auto& [attributes, results, cuts] : flow.details) {
    words.assign({kNone, std::ssize(results), std::ssize(cuts)});
    for (uint32_t view : results) words.push_back(numbers.views[view]);
    words.insert(words.end(), cuts.begin(), cuts.end());
    words.insert(words.end(), attributes.begin(), attributes.end());
    numbers.details.push_back(interner.first(words, next++));
  }
  return numbers;
}

// All of an operation but its wiring.
const Words& looks_of(const Dataflow& flow, const Operation& operation, const Numbering& numbers,
                      Words& words) {
  auto number = [](const std::vector<int32_t>& all, int64_t own) {
    return all.empty() || own == kNone ? own : all[own];
  };
  words.clear();
  add_work(words, operation);
  const Value& result = flow.values[operation.first_value];
  add_words(words, number(numbers.details, operation.details), result.dtype, result.count);
  for (const Read& read : flow.inputs_of(operation)) {
    const Value& value = flow.values[read.value];
    add_words(words, number(numbers.views, read.view), read.offset, value.kind, value.count);
    if (value.kind != Value::Kind::kLiteral) continue;
    add_words(words, flow.literals[value.source].dtype(), flow.literals[value.source].bits());
  }
  return words;
}

void take_sizes(Dataflow& flow, Operation& operation, const Dataflow& from, const Operation& twin) {
  operation.details = twin.details;
  for (uint32_t i = 0; i < operation.value_count; ++i) {
    flow.values[operation.first_value + i].count = from.values[twin.first_value + i].count;
  }
  for (uint32_t i = 0; i < operation.read_count; ++i) {
    Read& read = flow.reads[operation.first_read + i];
    const Read& twins = from.reads[twin.first_read + i];
    read.view = twins.view;
    read.offset = twins.offset;
    Value& value = flow.values[read.value];
    value.count = from.values[twins.value].count;
    if (value.kind == Value::Kind::kLiteral) value.source = from.values[twins.value].source;
  }
}

}  // namespace

Outline::Outline(KeyView key, Dataflow flow, const Backend& backend)
    : sample_(key, backend), flow_(std::move(flow)) {
  std::optional<Dataflow> sampled = sample_.simplify(key, backend);
  is_usable_ = sampled && find_twins(*sampled);
  if (is_usable_) wiring_ = wiring_of(*sampled);
  // Each plan has the sample's.
  flow_.views = std::vector<View>();
  flow_.details = std::vector<Details>();
  flow_.literals = std::vector<Scalar>();
}

bool Outline::find_twins(const Dataflow& sampled) {
  Interner parts;
  Interner operations;
  Words words;
  int32_t next = 0;
  Numbering numbers = number_parts(sampled, parts, next);
  for (const Operation& operation : sampled.operations) {
    auto own = static_cast<int32_t>(sample_twins_.size());
    sample_twins_.push_back(operations.first(looks_of(sampled, operation, numbers, words), own));
  }
  numbers = number_parts(flow_, parts, next);
  twins_.reserve(flow_.operations.size());
  for (const Operation& operation : flow_.operations) {
    twins_.push_back(operations.first(looks_of(flow_, operation, numbers, words), kNone));
  }
  return std::ranges::count(twins_, kNone) == 0;
}

// Operations may have looked alike only because two sizes happened to be equal.
bool Outline::has_same_twins(const Dataflow& sampled) const {
  Words own;
  Words other;
  for (int32_t i = 0; i < std::ssize(sample_twins_); ++i) {
    if (sample_twins_[i] == i) continue;
    if (looks_of(sampled, sampled.operations[i], {}, own) !=
        looks_of(sampled, sampled.operations[sample_twins_[i]], {}, other)) {
      return false;
    }
  }
  return true;
}

std::optional<Dataflow> Outline::resize(KeyView key, const Backend& backend) const {
  if (!is_usable_) return std::nullopt;
  std::optional<Dataflow> sampled = sample_.simplify(key, backend);
  if (!sampled || wiring_of(*sampled) != wiring_ || !has_same_twins(*sampled)) return std::nullopt;
  Dataflow flow = flow_;
  for (size_t i = 0; i < twins_.size(); ++i) {
    take_sizes(flow, flow.operations[i], *sampled, sampled->operations[twins_[i]]);
  }
  flow.views = std::move(sampled->views);
  flow.details = std::move(sampled->details);
  flow.literals = std::move(sampled->literals);
  for (Cluster& cluster : flow.clusters) {
    if (!refit(flow, cluster)) return std::nullopt;
  }
  return flow;
}

size_t Outline::retained_bytes() const {
  size_t bytes = heap_block(sizeof(Outline)) + sample_.heap_bytes() + heap_bytes(wiring_) +
                 heap_bytes(twins_) + heap_bytes(sample_twins_) + heap_bytes(flow_.values) +
                 heap_bytes(flow_.operations) + heap_bytes(flow_.reads) +
                 heap_bytes(flow_.results) + heap_bytes(flow_.clusters) + heap_bytes(flow_.order);
  for (const Cluster& cluster : flow_.clusters) bytes += cluster.operations.heap_bytes();
  return bytes;
}

}  // namespace tenon

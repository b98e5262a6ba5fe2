// What the plans of one function share across sizes: its operations, their fusion and their order.
//
// At new sizes only a sample of the graph is simplified. If that gives the operations and the
// wiring that it gave before, the whole graph would too, and each operation takes its new shapes,
// strides and attributes from its twin in the sample. Fusion and order change no bit of a result,
// so a plan from an outline computes the bits that a plan from nothing does.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "compile/sample.h"

namespace tenon {

class Outline {
 public:
  // `flow` is the key's, fused and scheduled. The key has no gradients to find.
  Outline(KeyView key, Dataflow flow, const Backend& backend);

  // The fused and scheduled flow of a key that differs only in its sizes. None if those call for
  // other operations, or for other loops. Throws if they break a requirement.
  std::optional<Dataflow> resize(KeyView key, const Backend& backend) const;
  size_t retained_bytes() const;

 private:
  bool find_twins(const Dataflow& sampled);
  bool has_same_twins(const Dataflow& sampled) const;

  Sample sample_;
  Dataflow flow_;
  std::vector<int64_t> wiring_;  // Of the sample.
  // Operations of the sample: the first that looked like each of `flow_`, and like each of its own.
  std::vector<int32_t> twins_;
  std::vector<int32_t> sample_twins_;
  bool is_usable_ = false;
};

}  // namespace tenon

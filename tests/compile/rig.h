// Takes a tiny graph through the compiler, one pass at a time.
#pragma once

#include "../runtime/support.h"
#include "compile/passes.h"
#include "compile/verify.h"
#include "ops/activation.h"
#include "ops/contract.h"
#include "ops/index.h"

namespace tenon::testing {

struct Passes {
  // The plan's inputs are numbered in the order that the results first read them.
  Tensor input(const Shape& shape, DType dtype = DType::kF32) {
    parameters.push_back(placeholder({dtype, shape}));
    return parameters.back();
  }

  std::vector<int64_t> key_of(const Tensors& results) const {
    KeyWriter key;
    key.begin({fusion, backend->variant()});
    key.add_function(Function::trace(parameters, results), replaced);
    return {key.words().begin(), key.words().end()};
  }

  void through_simplify(const Tensors& results) {
    std::vector<int64_t> key = key_of(results);
    Request request(key);
    flow = simplify(request, *backend);
    verify_simplified(flow);
  }
  void through_fuse(const Tensors& results) {
    through_simplify(results);
    fuse(flow, fusion);
    verify_fused(flow);
  }
  void through_schedule(const Tensors& results) {
    through_fuse(results);
    schedule(flow);
    verify_scheduled(flow);
  }
  void through_slots(const Tensors& results) {
    through_schedule(results);
    assign_slots(flow, plan);
    verify_slots(flow, plan);
  }

  static std::string_view name_of(const Operation& operation) {
    bool has_opcode = operation.primitive == Primitive::kElementwise;
    return has_opcode ? name(operation.opcode) : name(operation.primitive);
  }
  // Such as "dot add relu".
  std::string operations() const {
    std::string text;
    for (const Operation& each : flow.operations)
      text += concat(text.empty() ? "" : " ", name_of(each));
    return text;
  }
  // Such as "[dot add][softmax]", in the order of the schedule if there is one.
  std::string clusters() const {
    std::string text;
    for (size_t i = 0; i < flow.clusters.size(); ++i) {
      text += "[";
      for (int32_t index : flow.clusters[flow.order.empty() ? i : flow.order[i]].operations) {
        text += concat(text.back() == '[' ? "" : " ", name_of(flow.operations[index]));
      }
      text += "]";
    }
    return text;
  }

  std::unique_ptr<Backend> backend = cpu::open_backend();
  bool fusion = true;
  std::vector<int32_t> replaced;  // The inputs of which the last results are new values.
  Tensors parameters;
  Dataflow flow;
  Plan plan;
};

}  // namespace tenon::testing

#include "cudnn_plan.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

namespace tenon::stand_in {
namespace {

using Json = nlohmann::json;
using Owned = std::unique_ptr<void, decltype(&cudnnBackendDestroyDescriptor)>;

template <class T>
std::vector<T> attribute(cudnnBackendDescriptor_t descriptor, cudnnBackendAttributeName_t name,
                         cudnnBackendAttributeType_t type, std::vector<T> values) {
  int64_t count = 0;
  require(cudnnBackendGetAttribute(descriptor, name, type, std::ssize(values), &count,
                                   values.data()) == CUDNN_STATUS_SUCCESS,
          "attribute " + std::to_string(name) + " cannot be read");
  values.resize(count);
  return values;
}

Owned part(cudnnBackendDescriptor_t whole, cudnnBackendAttributeName_t name,
           cudnnBackendDescriptorType_t kind) {
  cudnnBackendDescriptor_t made = nullptr;
  cudnnBackendCreateDescriptor(kind, &made);
  Owned owned(made, cudnnBackendDestroyDescriptor);
  attribute(whole, name, CUDNN_TYPE_BACKEND_DESCRIPTOR, std::vector{made});
  return owned;
}

Type type_of(const std::string& name) {
  if (name == "CUDNN_DATA_HALF") return Type::kF16;
  if (name == "CUDNN_DATA_BFLOAT16") return Type::kBf16;
  require(name == "CUDNN_DATA_FLOAT" || name == "CUDNN_DATA_DOUBLE", "a tensor is " + name);
  return name == "CUDNN_DATA_FLOAT" ? Type::kF32 : Type::kF64;
}

}  // namespace

Plan::Plan(cudnnBackendDescriptor_t plan) {
  // A finished graph does not give its operations back, but a plan prints them.
  constexpr size_t kMostCharacters = 1 << 16;
  std::vector<char> json = attribute(plan, CUDNN_ATTR_EXECUTION_PLAN_JSON_REPRESENTATION,
                                     CUDNN_TYPE_CHAR, std::vector<char>(kMostCharacters));
  read_graph({json.begin(), std::ranges::find(json, '\0')});
  scratch_bytes_ =
      attribute(plan, CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, Ints(1)).at(0);

  Owned configuration =
      part(plan, CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
  Owned engine =
      part(configuration.get(), CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR);
  auto notes = attribute(engine.get(), CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE,
                         std::vector<cudnnBackendNumericalNote_t>(CUDNN_NUMERICAL_NOTE_TYPE_COUNT));
  auto is_noted = [&](auto note) { return std::ranges::count(notes, note) > 0; };
  uses_tensor_cores_ = is_noted(CUDNN_NUMERICAL_NOTE_TENSOR_CORE);
  keeps_nan_ = is_noted(CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP);
  if (uses_tensor_cores_) name_ += " tensor_core";
  if (is_noted(CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC)) name_ += " nondeterministic";
}

void Plan::read_graph(const std::string& json) {
  const Json graph = Json::parse(json).at("operationGraph");
  for (const Json& tensor : graph.at("tensors")) {
    tensors_[tensor.at("name")] = {
        {0, type_of(tensor.at("dataType")), tensor.at("dim"), tensor.at("stride")},
        tensor.at("ptrAlignment"),
        tensor.at("isVirtual")};
  }

  const Json& nodes = graph.at("nodes");
  const Json& first = nodes.at(0);
  require(first.at("mode") == "CUDNN_CROSS_CORRELATION", "the weight is flipped");
  require(first.at("alpha") == 1 && first.at("beta") == 0, "the result is scaled");
  require(size_of(type_of(first.at("mathPrec"))) >= 4, "sums are in halves");
  auto either = [&](const char* name, const char* other) {
    return first.at(first.contains(name) ? name : other);
  };
  x_ = either("X", "dX");
  w_ = either("W", "dW");
  y_ = either("Y", "dY");
  convolution_ = {tensors_.at(x_).view.shape, tensors_.at(w_).view.shape,
                  tensors_.at(y_).view.shape, first.at("stride"),
                  first.at("dilation"),       either("pad", "pad_lower")};
  if (first.contains("dX")) wanted_ = Convolution::Wanted::kX;
  if (first.contains("dW")) wanted_ = Convolution::Wanted::kW;
  result_ = first.contains("dX") ? x_ : first.contains("dW") ? w_ : y_;
  name_ += result_ == x_ ? " data" : result_ == w_ ? " weight" : " forward";

  for (size_t i = 1; i < nodes.size(); ++i) {
    const Json& node = nodes[i];
    bool adds = node.at("pointwiseMode") == "CUDNN_POINTWISE_ADD";
    require(node.at("X") == result_ && node.at("alpha1") == 1 && node.at("alpha2") == 1 &&
                (adds || node.at("pointwiseMode") == "CUDNN_POINTWISE_RELU_FWD"),
            "the epilogue is more than a chain of sums and ReLUs");
    epilogue_.push_back({adds ? node.at("B").get<std::string>() : ""});
    result_ = node.at("Y");
    name_ += adds ? " add" : " relu";
  }
}

void Plan::execute(const Pack& pack, CUstream stream) {
  require(pack.numbers.size() == pack.addresses.size(), "the pack's lists differ in length");
  for (size_t i = 0; i < pack.numbers.size(); ++i) {
    auto tensor = tensors_.find(std::to_string(pack.numbers[i]));
    require(tensor != tensors_.end(), "the pack has a tensor that the graph lacks");
    tensor->second.view.address = pack.addresses[i];
  }
  const View& result = tensors_.at(result_).view;
  for (const auto& [number, tensor] : tensors_) {
    if (tensor.is_virtual) continue;
    tensor.view.require_alignment(tensor.alignment, "tensor " + number);
    // Only what is added may be overwritten, and only element for element.
    bool in_place = number != x_ && number != w_ && number != y_ &&
                    tensor.view.address == result.address && tensor.view.shape == result.shape;
    require(number == result_ || in_place || !tensor.view.overlaps(result),
            "the result overlaps tensor " + number);
  }
  CUdeviceptr scratch = attribute(pack.descriptor, CUDNN_ATTR_VARIANT_PACK_WORKSPACE,
                                  CUDNN_TYPE_VOID_PTR, std::vector<CUdeviceptr>(1))
                            .at(0);
  enqueue(stream, name_, scratch, scratch_bytes_, [plan = *this] { plan.compute(); });
}

void Plan::compute() const {
  auto operand = [&](const std::string& number, Convolution::Wanted role) {
    const View& view = tensors_.at(number).view;
    Doubles values = role == wanted_ ? Doubles(view.count()) : view.read();
    if (uses_tensor_cores_ && view.type == Type::kF32) round_to_tf32(values);
    return values;
  };
  Doubles x = operand(x_, Convolution::Wanted::kX);
  Doubles w = operand(w_, Convolution::Wanted::kW);
  Doubles y = operand(y_, Convolution::Wanted::kY);
  convolution_.accumulate(wanted_, x, w, y);

  const View& result = tensors_.at(result_).view;
  Doubles& values = result_ == x_ ? x : result_ == w_ ? w : y;
  for (const Pointwise& operation : epilogue_) {
    if (operation.term.empty()) {
      for (double& value : values)
        value = keeps_nan_ && std::isnan(value) ? value : std::fmax(value, 0);
      continue;
    }
    View term = tensors_.at(operation.term).view;
    for (size_t axis = 0; axis < term.shape.size(); ++axis) {
      if (std::exchange(term.shape[axis], result.shape[axis]) == 1) term.strides[axis] = 0;
    }
    std::ranges::transform(values, term.read(), values.begin(), std::plus());
  }
  result.write(values);
}

}  // namespace tenon::stand_in

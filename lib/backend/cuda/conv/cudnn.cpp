#include "backend/cuda/conv/cudnn.h"

#include <algorithm>
#include <array>

#include "backend/cuda/conv/cudnn_descriptor.h"
#include "backend/cuda/launches.h"
#include "backend/cuda/loop/stages.h"
#include "base/error.h"

namespace tenon::cuda {
namespace {

// The most that any engine makes use of, and all that older versions accept.
constexpr int64_t kMostAlignment = 16;
// An engine may want copies of its operands in another layout, and partial sums.
constexpr int64_t kScratchPerOperandByte = 4;
constexpr int64_t kSpareScratchBytes = int64_t{64} << 20;
// A guess at what cuDNN keeps on the heap for a plan, which it does not tell.
constexpr size_t kPlanBytes = size_t{16} << 10;

// What the three passes call the same things.
struct Vocabulary {
  cudnnBackendDescriptorType_t operation;
  Descriptor::Name alpha, beta, geometry, x, weight, y;
};

// In the order of Pass.
constexpr std::array<Vocabulary, 3> kVocabularies = {{
    {CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR,
     CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA,
     CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X,
     CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y},
    {CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_ALPHA,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_BETA,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_CONV_DESC,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DX, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_W,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DY},
    {CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_ALPHA,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_BETA,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_CONV_DESC,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_X, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DW,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DY},
}};

cudnnDataType_t type_of(DType dtype) {
  if (is_half(dtype)) return dtype == DType::kF16 ? CUDNN_DATA_HALF : CUDNN_DATA_BFLOAT16;
  return dtype == DType::kF64 ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT;
}

// Any padding from the least that gives y its size, up to a stride more, is the same layer. More
// engines take one that is the same at both ends.
Ints high_padding(const ConvLayer& layer) {
  Ints high;
  for (size_t axis = 0; axis < layer.axes(); ++axis) {
    int64_t stride = layer.geometry.strides[axis];
    int64_t low = layer.geometry.low[axis];
    int64_t least = (layer.y.shape[axis + 2] - 1) * stride - low - layer.x.shape[axis + 2] +
                    (layer.weight.shape[axis + 2] - 1) * layer.geometry.dilations[axis] + 1;
    high.push_back(std::clamp(low, least, least + stride - 1));
  }
  return high;
}

// Writes a ConvGraph as descriptors. Tensors that are in memory are numbered as they are in
// `operands`, from 1.
class GraphWriter {
 public:
  GraphWriter(const Cudnn& cudnn, const ConvGraph& graph)
      : cudnn_(cudnn),
        layer_(graph.layer),
        arithmetic_(type_of(compute_type(layer_.x.dtype))),
        prefers_channels_last_(!is_contiguous(layer_.x) || !is_contiguous(layer_.y)) {
    // cuDNN knows this order, and has no engine for a bias before a residual.
    int remaining = (graph.residual ? 1 : 0) + (graph.bias ? 1 : 0) + (graph.relu ? 1 : 0);
    auto next_y = [&] { return tensor(layer_.y, remaining-- > 0); };
    auto y = next_y();
    convolve(y);
    auto follow_with = [&](cudnnPointwiseMode_t mode, cudnnBackendDescriptor_t term) {
      auto before = std::exchange(y, next_y());
      pointwise(mode, before, term, y);
    };
    if (graph.residual) follow_with(CUDNN_POINTWISE_ADD, tensor(*graph.residual));
    if (graph.bias) follow_with(CUDNN_POINTWISE_ADD, tensor(along_channels(*graph.bias)));
    if (graph.relu) follow_with(CUDNN_POINTWISE_RELU_FWD, nullptr);
  }

  // Nothing if cuDNN has refused some part. The writer must outlive it.
  std::optional<Descriptor> graph() {
    if (refused_) return std::nullopt;
    Descriptor graph(cudnn_, CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
    graph.set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, cudnn_.handle);
    graph.set(CUDNN_ATTR_OPERATIONGRAPH_OPS, CUDNN_TYPE_BACKEND_DESCRIPTOR, operations_.size(),
              operations_.data());
    return graph.finalize() ? std::optional(std::move(graph)) : std::nullopt;
  }

  std::vector<Operand> operands;

 private:
  using Part = cudnnBackendDescriptor_t;
  static constexpr int64_t kFirstVirtualNumber = 100;

  Part finish(Descriptor part) {
    refused_ = refused_ || !part.finalize();
    return parts_.emplace_back(std::move(part)).get();
  }

  void link(Descriptor& whole, Descriptor::Name name, Part part) const {
    if (!refused_) whole.set(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, part);
  }

  Operand along_channels(Operand bias) const {
    int64_t channels = bias.shape[0];
    bias.shape = Shape(layer_.y.shape.size(), 1);
    bias.shape[1] = channels;
    bias.strides = contiguous_strides(bias.shape);
    return bias;
  }

  // cuDNN tells a layout from all the strides, even those of axes of size 1. An operand that fits
  // both layouts takes that of the others.
  Part tensor(const Operand& x, bool is_virtual = false) {
    bool channels_last = is_channels_last(x) && (prefers_channels_last_ || !is_contiguous(x));
    if (!is_virtual) operands.push_back(x);
    Descriptor tensor(cudnn_, CUDNN_BACKEND_TENSOR_DESCRIPTOR);
    tensor.set(CUDNN_ATTR_TENSOR_UNIQUE_ID,
               is_virtual ? kFirstVirtualNumber + std::ssize(parts_) : std::ssize(operands));
    tensor.set(CUDNN_ATTR_TENSOR_IS_VIRTUAL, CUDNN_TYPE_BOOLEAN, is_virtual);
    tensor.set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE,
               is_virtual ? arithmetic_ : type_of(x.dtype));
    tensor.set(CUDNN_ATTR_TENSOR_DIMENSIONS, x.shape);
    tensor.set(CUDNN_ATTR_TENSOR_STRIDES,
               channels_last ? channels_last_strides(x.shape) : contiguous_strides(x.shape));
    tensor.set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, std::min(alignment_of(x), kMostAlignment));
    return finish(std::move(tensor));
  }

  // cuDNN tells the groups from the channels of x and of the weight.
  Part geometry() {
    Descriptor geometry(cudnn_, CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR);
    geometry.set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, arithmetic_);
    geometry.set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE,
                 CUDNN_CROSS_CORRELATION);
    geometry.set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, static_cast<int64_t>(layer_.axes()));
    geometry.set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, layer_.geometry.strides);
    geometry.set(CUDNN_ATTR_CONVOLUTION_DILATIONS, layer_.geometry.dilations);
    geometry.set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, layer_.geometry.low);
    geometry.set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, high_padding(layer_));
    return finish(std::move(geometry));
  }

  void convolve(Part y) {
    const Vocabulary& names = kVocabularies[static_cast<size_t>(layer_.pass)];
    Descriptor operation(cudnn_, names.operation);
    link(operation, names.x, tensor(layer_.x));
    link(operation, names.weight, tensor(layer_.weight));
    link(operation, names.y, y);
    link(operation, names.geometry, geometry());
    if (arithmetic_ == CUDNN_DATA_DOUBLE) {
      operation.set(names.alpha, CUDNN_TYPE_DOUBLE, 1.0);
      operation.set(names.beta, CUDNN_TYPE_DOUBLE, 0.0);
    } else {
      operation.set(names.alpha, CUDNN_TYPE_FLOAT, 1.0F);
      operation.set(names.beta, CUDNN_TYPE_FLOAT, 0.0F);
    }
    operations_.push_back(finish(std::move(operation)));
  }

  void pointwise(cudnnPointwiseMode_t mode, Part before, Part term, Part after) {
    Descriptor function(cudnn_, CUDNN_BACKEND_POINTWISE_DESCRIPTOR);
    function.set(CUDNN_ATTR_POINTWISE_MODE, CUDNN_TYPE_POINTWISE_MODE, mode);
    function.set(CUDNN_ATTR_POINTWISE_MATH_PREC, CUDNN_TYPE_DATA_TYPE, arithmetic_);
    function.set(CUDNN_ATTR_POINTWISE_NAN_PROPAGATION, CUDNN_TYPE_NAN_PROPOGATION,
                 CUDNN_PROPAGATE_NAN);
    Descriptor operation(cudnn_, CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR);
    link(operation, CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, finish(std::move(function)));
    link(operation, CUDNN_ATTR_OPERATION_POINTWISE_XDESC, before);
    if (term != nullptr) link(operation, CUDNN_ATTR_OPERATION_POINTWISE_BDESC, term);
    link(operation, CUDNN_ATTR_OPERATION_POINTWISE_YDESC, after);
    operations_.push_back(finish(std::move(operation)));
  }

  const Cudnn& cudnn_;
  const ConvLayer& layer_;
  cudnnDataType_t arithmetic_;
  bool prefers_channels_last_;
  bool refused_ = false;
  std::vector<Descriptor> parts_;
  std::vector<Part> operations_;
};

// What cuDNN says of an engine.
class Notes {
 public:
  explicit Notes(const Descriptor& configuration) {
    std::vector<Descriptor> engines =
        configuration.parts(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR, 1);
    numerical_ = read(engines.at(0), CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE);
    behavior_ = read(engines.at(0), CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE, CUDNN_TYPE_BEHAVIOR_NOTE);
  }

  bool keeps_nan() const { return has(CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP); }

  bool suits(const ConvLayer& layer) const {
    bool is_true_fp32 = layer.x.dtype == DType::kF32 && layer.geometry.math == Math::kFp32;
    if (is_true_fp32 && has(CUDNN_NUMERICAL_NOTE_TENSOR_CORE)) return false;
    bool is_direct = layer.geometry.algorithm == ConvKernel::kDirect;
    if (is_direct && has(CUDNN_NUMERICAL_NOTE_WINOGRAD)) return false;
    // Transforms of large tiles lose digits, and carry a NaN to outputs that never read it.
    for (auto note :
         {CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC, CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS,
          CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION, CUDNN_NUMERICAL_NOTE_FFT,
          CUDNN_NUMERICAL_NOTE_WINOGRAD_TILE_4x4, CUDNN_NUMERICAL_NOTE_WINOGRAD_TILE_6x6,
          CUDNN_NUMERICAL_NOTE_WINOGRAD_TILE_13x13}) {
      if (has(note)) return false;
    }
    // One kind compiles when it is planned, and owns code that a launch may outlive. The other
    // opens cuBLASLt behind our back, whatever TENON_CUBLASLT says.
    return !has(CUDNN_BEHAVIOR_NOTE_RUNTIME_COMPILATION) &&
           !has(CUDNN_BEHAVIOR_NOTE_CUBLASLT_DEPENDENCY);
  }

 private:
  // A bit for each note. A later version may have more of them than this header.
  static uint64_t read(const Descriptor& engine, Descriptor::Name name, Descriptor::Type type) {
    std::array<uint32_t, 64> notes{};
    size_t count = std::min(engine.read(name, type, notes.size(), notes.data()), notes.size());
    uint64_t bits = 0;
    for (size_t i = 0; i < count; ++i) bits |= notes[i] < 64 ? uint64_t{1} << notes[i] : 0;
    return bits;
  }
  bool has(cudnnBackendNumericalNote_t note) const { return (numerical_ >> note & 1) != 0; }
  bool has(cudnnBackendBehaviorNote_t note) const { return (behavior_ >> note & 1) != 0; }

  uint64_t numerical_;
  uint64_t behavior_;
};

// Best first.
std::vector<Descriptor> configurations(const Cudnn& cudnn, const Descriptor& graph,
                                       cudnnBackendHeurMode_t mode) {
  Descriptor heuristics(cudnn, CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
  heuristics.set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph);
  heuristics.set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, mode);
  if (!heuristics.finalize()) return {};
  size_t count =
      heuristics.read(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_TYPE_BACKEND_DESCRIPTOR, 0, nullptr);
  return heuristics.parts(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, count);
}

void execute(Cudnn& cudnn, const Descriptor& plan, std::span<const Operand> operands,
             Address scratch, const Launch& launch) {
  Ints numbers;
  SmallVector<Address, 5> addresses;
  for (const Operand& operand : operands) {
    addresses.push_back(address_of(launch, operand));
    numbers.push_back(std::ssize(addresses));
  }
  Descriptor pack(cudnn, CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
  pack.set(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, numbers);
  pack.set(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, addresses.size(),
           addresses.data());
  pack.set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, scratch);
  cudnn.check(cudnn.cudnnBackendFinalize(pack.get()), "take a convolution's operands");

  std::lock_guard guard(cudnn.mutex);
  cudnn.check(cudnn.cudnnSetStream(cudnn.handle, launch.stream()), "take a stream");
  cudnn.check(cudnn.cudnnBackendExecute(cudnn.handle, plan.get(), pack.get()),
              "launch a convolution");
}

int64_t most_scratch_bytes(std::span<const Operand> operands) {
  int64_t bytes = 0;
  for (const Operand& operand : operands) bytes += byte_count(operand.dtype, operand.shape);
  return kScratchPerOperandByte * bytes + kSpareScratchBytes;
}

}  // namespace

ConvEngine plan_conv_graph(const ConvGraph& graph, int64_t scratch, Builder& builder) {
  auto& cudnn = builder.libraries.get<Cudnn>();
  std::lock_guard guard(cudnn.mutex);
  GraphWriter writer(cudnn, graph);
  std::optional<Descriptor> operations = writer.graph();
  if (!operations) return {};
  for (auto mode : {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK}) {
    for (const Descriptor& configuration : configurations(cudnn, *operations, mode)) {
      Notes notes(configuration);
      if (!notes.suits(graph.layer)) continue;
      Descriptor plan(cudnn, CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
      plan.set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, cudnn.handle);
      plan.set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, configuration);
      if (!plan.finalize()) continue;
      int64_t bytes = 0;
      plan.read(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1, &bytes);
      if (bytes > most_scratch_bytes(writer.operands)) continue;
      size_t heap = heap_bytes(writer.operands) + kPlanBytes;
      auto run = [=, &cudnn, plan = std::move(plan),
                  operands = std::move(writer.operands)](const Launch& launch) {
        execute(cudnn, plan, operands, bytes > 0 ? launch.workspace() + scratch : 0, launch);
      };
      return {kernel_from(scratch + bytes, heap, std::move(run)), notes.keeps_nan()};
    }
  }
  return {};
}

}  // namespace tenon::cuda

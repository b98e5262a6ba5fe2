// Convolutions of any shape, and their gradients: by cuDNN, or by a general kernel of our own where
// it has no fit engine.
#include "backend/cuda/conv/conv_choice.h"
#include "backend/cuda/conv/cudnn.h"
#include "backend/cuda/kernels.h"
#include "backend/cuda/loop/simple_epilogue.h"
#include "backend/cuda/loop/stages.h"
#include "backend/cuda/product/direct_sums.h"

namespace tenon::cuda {
namespace {

// cuDNN has its best engines for two axes, so a layer of one axis is given to it as two.
constexpr size_t kLeastAxes = 2;

bool is_dense(Pass pass, size_t input, const Operand& x) {
  bool is_image = input == 0 || pass == Pass::kWeightGradient;
  return is_contiguous(x) || (is_image && is_contiguous(with_channels_second(x)));
}

// cuDNN takes no empty tensor, and its kernels count positions in 32 bits.
bool is_within_limits(const ConvLayer& layer) {
  if (element_count(layer.x.shape) == 0 || element_count(layer.y.shape) == 0) return false;
  for (size_t axis = 0; axis < layer.axes(); ++axis) {
    int64_t reach = layer.y.shape[axis + 2] * layer.geometry.strides[axis] +
                    layer.weight.shape[axis + 2] * layer.geometry.dilations[axis];
    if (reach > INT32_MAX) return false;
  }
  return true;
}

// The layer, with its result in the memory of `result`.
ConvGraph writing_to(const Operand& result, ConvLayer layer) {
  layer.result().slot = result.slot;
  layer.result().offset = result.offset;
  layer.result().dtype = result.dtype;
  return {std::move(layer)};
}

// With its inputs dense, and of one type.
ConvLayer prepared(Group group, Pass pass, DType dtype, Stages& stages) {
  bool are_halves = is_half(group.inputs[0].dtype) && is_half(group.inputs[1].dtype);
  for (size_t i = 0; i < group.inputs.size(); ++i) {
    Operand& x = group.inputs[i];
    if (x.dtype != dtype || !is_dense(pass, i, x)) x = stages.copy(x, dtype);
  }
  ConvLayer layer(group, pass, kLeastAxes);
  // TF32 holds every f16 and bf16 exactly.
  if (are_halves) layer.geometry.math = Math::kTf32;
  return layer;
}

// cuDNN gives halves for halves, so it can take them only where nothing needs the wider sums.
std::unique_ptr<CudaKernel> build_in_halves(const Group& group, Pass pass,
                                            const SimpleEpilogue& epilogue, Builder& builder) {
  DType dtype = epilogue.output.dtype;
  if (!is_half(dtype) || !epilogue.is_only_a_store() || group.inputs[0].dtype != dtype ||
      group.inputs[1].dtype != dtype) {
    return nullptr;
  }
  Stages stages(group, builder);
  ConvGraph graph = writing_to(epilogue.output, prepared(group, pass, dtype, stages));
  ConvEngine engine = plan_conv_graph(graph, stages.scratch(), builder);
  return engine.kernel ? std::move(stages).finish(std::move(engine.kernel)) : nullptr;
}

// cuDNN's fused graphs are forward ones with a bias.
std::optional<ConvGraph> fused_graph(const ConvLayer& layer, const SimpleEpilogue& epilogue) {
  const auto& [bias, residual, relu, output] = epilogue;
  DType dtype = layer.x.dtype;
  if (layer.pass != Pass::kForward || output.dtype != dtype || !bias || bias->dtype != dtype ||
      (residual && residual->dtype != dtype)) {
    return std::nullopt;
  }
  ConvGraph graph = writing_to(output, layer);
  if (residual) graph.residual = writing_to(*residual, layer).layer.y;
  graph.bias = bias;
  graph.relu = relu;
  return graph;
}

std::unique_ptr<CudaKernel> build_by_cudnn(const Group& group, Pass pass, Builder& builder) {
  std::optional<SimpleEpilogue> epilogue =
      match_simple_epilogue(group, channel_extent(group, pass));
  if (auto kernel = epilogue ? build_in_halves(group, pass, *epilogue, builder) : nullptr)
    return kernel;

  Stages stages(group, builder);
  ConvLayer layer = prepared(group, pass, group.results[0].dtype, stages);
  int64_t fused_scratch = stages.scratch();
  Operand anchor = stages.place_anchor();
  ConvEngine plain = plan_conv_graph(writing_to(anchor, layer), stages.scratch(), builder);
  if (!plain.kernel) return nullptr;

  // Some engine keeps NaN in nearly every fused graph, but it is seldom a fast one. A second pass
  // over the result costs less than giving up the best engine.
  if (auto graph = plain.keeps_nan && epilogue ? fused_graph(layer, *epilogue) : std::nullopt) {
    ConvEngine fused = plan_conv_graph(*graph, fused_scratch, builder);
    if (fused.keeps_nan) return std::move(stages).finish(std::move(fused.kernel));
  }
  return std::move(stages).finish(std::move(plain.kernel), anchor);
}

}  // namespace

std::unique_ptr<CudaKernel> build_library_conv(const Group& group, Builder& builder, Pass pass) {
  ConvLayer layer(group, pass, kLeastAxes);
  if (auto kernel = is_within_limits(layer) ? build_by_cudnn(group, pass, builder) : nullptr)
    return kernel;
  if (layer.geometry.algorithm == ConvKernel::kCudnn) {
    refuse_algorithm(Code::kPinGeometry, group, builder.properties,
                     "has no deterministic engine that is accurate enough for this layer");
  }
  return build_direct_conv(group, builder, pass);
}

bool conv_accepts_strides(const Node& conv, size_t input, IntSpan strides, Pass pass) {
  const Type& type = conv.inputs[input].type();
  return is_dense(pass, input, {0, 0, type.dtype, type.shape, strides});
}

}  // namespace tenon::cuda

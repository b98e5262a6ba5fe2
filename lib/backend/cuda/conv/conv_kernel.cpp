// A forward convolution: by our fused kernel where that is chosen, and otherwise by cuDNN.
#include "backend/cuda/conv/conv_choice.h"
#include "backend/cuda/conv/conv_layer.h"
#include "backend/cuda/kernels.h"
#include "backend/cuda/loop/simple_epilogue.h"
#include "backend/cuda/loop/stages.h"
#include "plan/packed_cache.h"

namespace tenon::cuda {
namespace {

// Every packed panel is a multiple of this.
constexpr int kPackingThreads = kPackedInputs * kWarpOutputs;
constexpr int kPackingKind = 2;

template <class First, class... Rest>
std::string listed(const First& first, const Rest&... rest) {
  return concat(first, concat(", ", rest)...);
}

std::string source_of(ConvMethod method) {
  return concat("ConvMethod(", static_cast<int>(method), ")");
}

Function conv_function(const ConvTile& tile, const ConvChannels& channels, Builder& builder) {
  std::string name = tile.slices == 1 ? "tenon_conv_fp32" : "tenon_conv_fp32_small";
  if (tile.method == ConvMethod::kTensorCore) name = "tenon_conv_tensor_core";
  std::string shape = listed(source_of(tile.method), tile.stride, tile.lines, tile.columns,
                             tile.outputs, tile.slices, tile.chunk);
  std::string layer =
      listed(channels.inputs, channels.outputs, channels.planar_x, channels.planar_y);
  // Where shared memory holds fewer blocks, each may have more registers.
  std::string bounds = listed(tile.threads(), resident_blocks(tile, builder.properties));
  // It takes most of a second. Including a .h keeps it out of batches, so several compile at once.
  std::string source = "#include \"conv.cuh\"\n#include \"conv_tile.h\"\n";
  source += "using namespace tenon::cuda;\n";
  source += concat("extern \"C\" __global__ __launch_bounds__(", bounds, ")\n");
  source += concat("void ", name, "(ConvTensors tensors, ConvSizes sizes, ConvWeights layout) {\n");
  source += concat("  fused_conv<ConvTile{", shape, "}, ConvChannels{", layer, "}>");
  source += "(tensors, sizes, layout);\n}\n";
  return builder.function(std::move(source), std::move(name));
}

Function packing_function(ConvMethod method, Builder& builder) {
  std::string name = "tenon_pack_conv_weights";
  std::string source = "#include \"conv_sums.cuh\"\nusing namespace tenon::cuda;\n";
  source += concat("extern \"C\" __global__ void ", name);
  source += "(const float* weights, ConvWeights layout, float* packed) {\n";
  source += concat("  pack_conv_weights<", source_of(method), ">(weights, layout, packed);\n}\n");
  return builder.function(std::move(source), std::move(name));
}

ConvWeights layout_of(const Operand& weights) {
  auto size = [&](size_t axis) { return static_cast<int>(weights.shape[axis]); };
  auto stride = [&](size_t axis) { return static_cast<int>(weights.strides[axis]); };
  return {size(0), size(1), stride(0), stride(1), stride(2), stride(3)};
}

// The workspace is free from `scratch` on.
std::unique_ptr<CudaKernel> build_fused_conv(const Group& group, const ConvTile& tile,
                                             const SimpleEpilogue& epilogue, int64_t scratch,
                                             Builder& builder) {
  FusedLayer layer(group);
  layer.sizes.relu = epilogue.relu;
  Function conv = conv_function(tile, layer.channels, builder);
  Function packing = packing_function(tile.method, builder);
  Pointer x = group.inputs[0];
  Pointer weights = group.inputs[1];
  Pointer bias = epilogue.bias ? Pointer(*epilogue.bias) : Pointer();
  Pointer residual = epilogue.residual ? Pointer(*epilogue.residual) : Pointer();
  Pointer y = epilogue.output;
  ConvWeights layout = layout_of(group.inputs[1]);
  int64_t floats =
      int64_t{tiles_of(layout.outputs, kWarpOutputs)} * packed_panel(tile.method, layout.inputs);
  int64_t bytes = floats * size_of(DType::kF32);
  // A packing depends on the method and not on the tile, so batches of every size share it.
  PackingKey key = {{static_cast<int64_t>(tile.method), weights.offset, layout.outputs,
                     layout.inputs, layout.output, layout.input, layout.row, layout.column},
                    kPackingKind};
  auto pack = [=](const Launch& launch, Address to) {
    launch.run(packing, {{floats / kPackingThreads}, {kPackingThreads}},
               address_of(launch, weights), layout, to);
  };
  return kernel_from(scratch + bytes, 0, [=](const Launch& launch) {
    Address packed =
        launch.packed(weights.slot, key, bytes, launch.workspace() + scratch, std::cref(pack));
    std::array tensors = {
        address_of(launch, x),    address_of(launch, weights),  packed,
        address_of(launch, bias), address_of(launch, residual), address_of(launch, y)};
    launch.run(conv, {{layer.blocks(tile)}, {tile.threads()}, tile.shared_bytes()}, tensors,
               layer.sizes, layout);
  });
}

bool is_all_f32(const SimpleEpilogue& epilogue) {
  auto suits = [](const std::optional<Operand>& x) { return !x || x->dtype == DType::kF32; };
  return suits(epilogue.bias) && suits(epilogue.residual) && suits(epilogue.output);
}

}  // namespace

std::unique_ptr<CudaKernel> build_conv(const Group& group, Builder& builder) {
  std::optional<ConvTile> tile = choose_conv_tile(group, builder.properties);
  if (!tile) return build_library_conv(group, builder, Pass::kForward);
  auto epilogue = match_simple_epilogue(group, channel_extent(group, Pass::kForward));
  if (epilogue && is_all_f32(*epilogue)) {
    return build_fused_conv(group, *tile, *epilogue, 0, builder);
  }
  Stages stages(group, builder);
  SimpleEpilogue store;
  store.output = stages.place_anchor();
  auto kernel = build_fused_conv(group, *tile, store, stages.scratch(), builder);
  return std::move(stages).finish(std::move(kernel), store.output);
}

}  // namespace tenon::cuda

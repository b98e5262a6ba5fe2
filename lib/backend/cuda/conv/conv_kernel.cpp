#include "backend/cuda/conv/conv_kernel.h"

#include "backend/cuda/conv/conv_choice.h"
#include "backend/cuda/conv/library_conv.h"
#include "backend/cuda/launches.h"
#include "backend/cuda/loop/simple_epilogue.h"
#include "backend/cuda/loop/stages.h"
#include "base/heap.h"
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
  source += concat("void ", name, "(ConvTensors tensors, ConvSizes sizes) {\n");
  source += concat("  fused_conv<ConvTile{", shape, "}, ConvChannels{", layer, "}>");
  source += "(tensors, sizes);\n}\n";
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

class FusedConv final : public CudaKernel {
 public:
  // The workspace is free from `scratch` on.
  FusedConv(const Group& group, const ConvTile& tile, const SimpleEpilogue& epilogue,
            int64_t scratch, Builder& builder)
      : layer_(group),
        tile_(tile),
        conv_(conv_function(tile, layer_.channels, builder)),
        packing_(packing_function(tile.method, builder)),
        x_(group.inputs[0]),
        weights_(group.inputs[1]),
        bias_(epilogue.bias ? Pointer(*epilogue.bias) : Pointer()),
        residual_(epilogue.residual ? Pointer(*epilogue.residual) : Pointer()),
        y_(epilogue.output),
        layout_(layout_of(group.inputs[1])),
        scratch_(scratch) {
    layer_.sizes.relu = epilogue.relu;
    workspace_bytes = scratch + packed_bytes();
  }

  void launch(const Launch& launch) const override {
    std::array tensors = {address_of(launch, x_), packed_weights(launch), address_of(launch, bias_),
                          address_of(launch, residual_), address_of(launch, y_)};
    launch.run(conv_, {{layer_.blocks(tile_)}, {tile_.threads()}, tile_.shared_bytes()}, tensors,
               layer_.sizes);
  }

  size_t retained_bytes() const override { return heap_block(sizeof(*this)); }

 private:
  int64_t packed_floats() const {
    return tiles_of(layout_.outputs, kWarpOutputs) * packed_panel(tile_.method, layout_.inputs);
  }
  int64_t packed_bytes() const { return packed_floats() * size_of(DType::kF32); }

  // A packing depends on the method and not on the tile, so batches of every size share it.
  Address packed_weights(const Launch& launch) const {
    PackingKey key = {{static_cast<int64_t>(tile_.method), weights_.offset, layout_.outputs,
                       layout_.inputs, layout_.output, layout_.input, layout_.row, layout_.column},
                      kPackingKind};
    return launch.packed(weights_.slot, key, packed_bytes(), launch.workspace() + scratch_,
                         [this](const Launch& packer, Address to) {
                           Grid grid = {{packed_floats() / kPackingThreads}, {kPackingThreads}};
                           packer.run(packing_, grid, address_of(packer, weights_), layout_, to);
                         });
  }

  FusedLayer layer_;
  ConvTile tile_;
  Function conv_;
  Function packing_;
  Pointer x_;
  Pointer weights_;
  Pointer bias_;
  Pointer residual_;
  Pointer y_;
  ConvWeights layout_;
  int64_t scratch_;
};

bool is_all_f32(const SimpleEpilogue& epilogue) {
  auto suits = [](const std::optional<Operand>& x) { return !x || x->dtype == DType::kF32; };
  return suits(epilogue.bias) && suits(epilogue.residual) && suits(epilogue.output);
}

}  // namespace

std::unique_ptr<CudaKernel> build_conv(const Group& group, Builder& builder) {
  std::optional<ConvTile> tile = choose_conv_tile(group, builder.properties);
  if (!tile) return build_library_conv(group, builder);
  if (auto epilogue = match_simple_epilogue(group); epilogue && is_all_f32(*epilogue)) {
    return std::make_unique<FusedConv>(group, *tile, *epilogue, 0, builder);
  }
  Stages stages(group, builder);
  SimpleEpilogue store;
  store.output = stages.place_anchor();
  auto kernel = std::make_unique<FusedConv>(group, *tile, store, stages.scratch(), builder);
  return std::move(stages).finish(std::move(kernel), store.output);
}

}  // namespace tenon::cuda

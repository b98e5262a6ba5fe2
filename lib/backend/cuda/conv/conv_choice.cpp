#include "backend/cuda/conv/conv_choice.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/error.h"

namespace tenon::cuda {
namespace {

// The costs are estimates, from the instructions that staging adds and the sectors that narrow rows
// waste. `./dev bench cuda_conv_tiles` measures them.
// clang-format off
constexpr std::array<ConvTuning, 16> kTunings = {{
    {ConvKernel::kFp32,       1,  8, 32, 32, 1, 100, 100},
    {ConvKernel::kFp32,       1, 16, 16, 32, 1, 100, 102},
    {ConvKernel::kFp32,       1, 32,  8, 32, 1, 101, 108},
    {ConvKernel::kFp32,       2,  8, 16, 64, 1, 100, 100},
    {ConvKernel::kFp32,       2, 16,  8, 64, 1, 100, 104},
    {ConvKernel::kFp32,       2, 16, 16, 32, 1, 106, 106},
    {ConvKernel::kFp32Small,  1,  8,  8, 32, 4, 100, 100},
    {ConvKernel::kFp32Small,  2,  8,  8, 32, 4, 100, 100},
    {ConvKernel::kTensorCore, 1,  8, 16, 64, 1, 100, 100},
    {ConvKernel::kTensorCore, 1, 16,  8, 64, 1, 102, 120},
    {ConvKernel::kTensorCore, 1,  8, 32, 32, 1, 108, 100},
    {ConvKernel::kTensorCore, 1, 16, 16, 32, 1, 108, 108},
    {ConvKernel::kTensorCore, 1, 32,  8, 32, 1, 112, 130},
    {ConvKernel::kTensorCore, 2,  8, 16, 64, 1, 100, 100},
    {ConvKernel::kTensorCore, 2, 16,  8, 64, 1, 102, 115},
    {ConvKernel::kTensorCore, 2,  8, 16, 32, 1, 150, 150},
}};
// clang-format on

constexpr int kFirstTuningAlgorithm = 256;

// With more inputs, or tensor cores, cuDNN has products large enough to run near its best. With few
// channels, most of a tile is padding.
bool prefers_ours(const ConvChannels& channels, Math math) {
  return math == Math::kFp32 && channels.inputs >= 16 && channels.inputs <= 64 &&
         channels.outputs >= 16;
}

// As on the CPU, so that both give NaN for an infinite input in much the same layers.
constexpr int kFewestWinogradInputs = 16;

// Offsets are 32-bit, with room for the padding of tiles and of packed weights.
constexpr int64_t kMostElements = int64_t{1} << 30;
constexpr int64_t kMostChannels = 8192;

struct Obstacle {
  Code code;
  std::string_view reason;
};

bool is_within_reach(const Operand& x) {
  int64_t last = 0;
  for (size_t axis = 0; axis < x.shape.size(); ++axis) {
    if (x.shape[axis] == 0 || x.strides[axis] < 0) return false;
    last += (x.shape[axis] - 1) * x.strides[axis];
  }
  return last < kMostElements && element_count(x.shape) <= kMostElements;
}

bool has_padding_of_one(const Group& group, const attr::Conv& conv) {
  IntSpan x = group.inputs[0].shape;
  IntSpan y = IntSpan(group.results[0].shape).subspan(conv.planar ? 2 : 1);
  return conv.low == Ints{1, 1} && y[0] == (x[1] - 1) / conv.strides[0] + 1 &&
         y[1] == (x[2] - 1) / conv.strides[1] + 1;
}

std::optional<Obstacle> find_obstacle(const Group& group, const attr::Conv& conv,
                                      const Properties& properties) {
  const Operand& x = group.inputs[0];
  const Operand& weight = group.inputs[1];
  auto geometry = [](std::string_view reason) { return Obstacle{Code::kPinGeometry, reason}; };
  if (conv.algorithm == ConvKernel::kTensorCore && properties.capability < 80) {
    return Obstacle{Code::kPinDevice, "needs sm_80 or later"};
  }
  if (weight.dtype != DType::kF32 || weight.shape != Shape{weight.shape[0], x.shape.back(), 3, 3}) {
    return Obstacle{Code::kPinWeights, "needs a weight of f32[outputs,inputs,3,3]"};
  }
  if (x.dtype != DType::kF32) return geometry("needs an x of f32");
  if (conv.strides != Ints{1, 1} && conv.strides != Ints{2, 2}) {
    return geometry("needs a stride of 1 or of 2 along both axes");
  }
  if (conv.dilations != Ints{1, 1}) return geometry("needs a dilation of 1");
  if (!has_padding_of_one(group, conv)) return geometry("needs a padding of 1");
  if (!is_within_reach(x) || !is_within_reach(group.results[0]) ||
      std::max(weight.shape[0], weight.shape[1]) > kMostChannels) {
    return geometry("needs 1 to 8192 channels, and at most 2^30 elements in x and in the result");
  }
  return std::nullopt;
}

// Nothing if the tuning does not suit the layer or the device.
std::optional<ConvTile> tile_of(const ConvTuning& tuning, const FusedLayer& layer,
                                const Properties& properties) {
  if (!suits(tuning, layer.stride, layer.channels.outputs)) return std::nullopt;
  ConvMethod method = layer.takes_winograd ? ConvMethod::kWinograd : ConvMethod::kDirect;
  if (tuning.kernel == ConvKernel::kTensorCore) method = ConvMethod::kTensorCore;
  ConvTile tile = {method,         tuning.stride, tuning.lines, tuning.columns,
                   tuning.outputs, tuning.slices, kPackedInputs};
  // Half chunks take twice the barriers, but may let a second block be resident, which hides the
  // first one's waits.
  ConvTile lean = tile;
  lean.chunk /= 2;
  int64_t resident = resident_blocks(tile, properties);
  bool is_cramped = resident < 2 && resident_blocks(lean, properties) > resident;
  if (method != ConvMethod::kTensorCore && (is_cramped || layer.channels.inputs <= lean.chunk)) {
    tile = lean;
  }
  return resident_blocks(tile, properties) > 0 ? std::optional(tile) : std::nullopt;
}

ConvTile cheapest_tile(ConvKernel kernel, const FusedLayer& layer, const Properties& properties) {
  bool is_planar = layer.channels.planar_x || layer.channels.planar_y;
  std::optional<ConvTile> best;
  int64_t least = INT64_MAX;
  for (const ConvTuning& tuning : kTunings) {
    std::optional<ConvTile> tile = tile_of(tuning, layer, properties);
    if (!tile || (kernel != tuning.kernel && kernel != algorithm_of(tuning))) continue;
    int64_t cost = layer.blocks(*tile) * tile->lines * tile->columns * tile->outputs *
                   (is_planar ? tuning.planar_cost : tuning.channels_last_cost);
    if (cost < least) best = tile;
    least = std::min(least, cost);
  }
  if (!best) fail(Code::kPinGeometry, "no such tile suits the layer and ", properties.name);
  return *best;
}

}  // namespace

FusedLayer::FusedLayer(const Group& group) {
  auto conv = unpack<attr::Conv>(group.attributes);
  auto narrow = [](IntSpan sizes, size_t axis) { return static_cast<int>(sizes[axis]); };
  const Operand& x = group.inputs[0];
  IntSpan y = IntSpan(group.results[0].shape).subspan(conv.planar ? 2 : 1);
  stride = narrow(conv.strides, 0);
  channels = {.inputs = narrow(x.shape, 3),
              .outputs = narrow(group.inputs[1].shape, 0),
              .planar_x = x.strides[3] != 1 || x.shape[3] == 1,
              .planar_y = conv.planar};
  sizes = {.lines = narrow(x.shape, 0) * narrow(y, 0),
           .x_height = narrow(x.shape, 1),
           .x_width = narrow(x.shape, 2),
           .y_height = narrow(y, 0),
           .y_width = narrow(y, 1),
           .x_image = narrow(x.strides, 0),
           .x_row = narrow(x.strides, 1),
           .x_column = narrow(x.strides, 2),
           .x_channel = narrow(x.strides, 3),
           .relu = 0};
  takes_winograd = stride == 1 && channels.inputs >= kFewestWinogradInputs &&
                   conv.algorithm != ConvKernel::kDirect;
}

int64_t FusedLayer::blocks(const ConvTile& tile) const {
  return int64_t{tiles_of(sizes.lines, tile.lines)} * tiles_of(sizes.y_width, tile.columns) *
         tiles_of(channels.outputs, tile.outputs);
}

int64_t resident_blocks(const ConvTile& tile, const Properties& properties) {
  if (tile.shared_bytes() > properties.shared_bytes_per_block) return 0;
  int64_t reserved = properties.capability >= 80 ? 1024 : 0;  // By the driver, for each block.
  return std::min<int64_t>(tile.most_blocks(), properties.shared_bytes_per_multiprocessor /
                                                   (tile.shared_bytes() + reserved));
}

std::span<const ConvTuning> conv_tunings() { return kTunings; }

bool suits(const ConvTuning& tuning, int stride, int outputs) {
  return tuning.stride == stride &&
         tiles_of(outputs, kWarpOutputs) % (tuning.outputs / kWarpOutputs) == 0;
}

ConvKernel algorithm_of(const ConvTuning& tuning) {
  return static_cast<ConvKernel>(kFirstTuningAlgorithm + (&tuning - kTunings.data()));
}

void refuse_algorithm(Code code, const Group& group, const Properties& properties,
                      std::string_view reason) {
  constexpr std::array kNames = {"auto", "cudnn", "fp32", "fp32_small", "tensor_core"};
  auto algorithm = static_cast<size_t>(unpack<attr::Conv>(group.attributes).algorithm);
  fail(code, "the pinned conv_kernel ", kNames.at(algorithm), " ", reason, ": ",
       describe_conv(group), ", on ", properties.description());
}

std::optional<ConvTile> choose_conv_tile(const Group& group, const Properties& properties) {
  auto conv = unpack<attr::Conv>(group.attributes);
  if (conv.algorithm == ConvKernel::kCudnn) return std::nullopt;
  if (std::optional<Obstacle> obstacle = find_obstacle(group, conv, properties)) {
    if (!conv.names_kernel()) return std::nullopt;
    refuse_algorithm(obstacle->code, group, properties, obstacle->reason);
  }
  FusedLayer layer(group);
  if (conv.names_kernel()) return cheapest_tile(conv.algorithm, layer, properties);
  if (!prefers_ours(layer.channels, conv.math)) return std::nullopt;
  ConvTile large = cheapest_tile(ConvKernel::kFp32, layer, properties);
  bool fills_the_device = layer.blocks(large) >= 2 * properties.multiprocessors;
  return fills_the_device ? large : cheapest_tile(ConvKernel::kFp32Small, layer, properties);
}

}  // namespace tenon::cuda
